"""The claims: one folder for each paper."""
