"""Checks someone's implementation of FD, SCFD, CBSCFD or LMC-TS."""

from regretcheck.conform.pytest_cases import checks

__all__ = ["checks"]
