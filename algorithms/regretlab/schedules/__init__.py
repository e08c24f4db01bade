"""Parameters that change with a policy's state, those of the theorems among them."""

from regretlab.schedules.view import Parameter, View

__all__ = ["Parameter", "View"]
