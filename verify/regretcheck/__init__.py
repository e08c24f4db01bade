"""An executable check of the statements of two bandit papers, and of your own."""

from regretcheck.conjectures import conjecture

__all__ = ["conjecture"]
