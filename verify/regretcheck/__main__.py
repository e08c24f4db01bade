from regretcheck.cli import main

main()
