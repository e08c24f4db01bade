"""The `regretcheck` command. Each command imports its heavy modules when it runs."""

import os
import sys

import typer

from regretcheck.cli import audit, claims, conform, fuzz, report, reproduce, simulate
from regretcheck.cli.common import console
from regretcheck.errors import InputError
from regretlab.datasets import DatasetError

app = typer.Typer(
    help="Check the statements of the SCFD and LMC-TS papers, and your own.\n\nExample: regretcheck run",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(claims.list_claims)
app.command()(claims.show)
app.command()(claims.run)
app.command()(report.report)
app.command()(fuzz.fuzz)
app.command()(claims.replay)
app.command()(conform.conform)
app.command()(audit.audit)
app.command()(reproduce.reproduce)
app.command()(simulate.simulate)


def main() -> None:
    """Bad input, and a file that cannot be read or written, exit 2 with a message and no traceback."""
    try:
        app(prog_name="regretcheck")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (InputError, DatasetError, OSError) as error:
        console(stderr=True).print(f"Error: {error}")
        sys.exit(2)
