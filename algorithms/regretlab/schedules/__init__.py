"""Parameters that change with a policy's state, those of the theorems among them."""

from regretlab.schedules.langevin import (
    CorrectedSteps,
    CorrectedTemperature,
    DecayingStep,
    PrintedSteps,
    PrintedTemperature,
)
from regretlab.schedules.radii import CorrectedRadius, InverseRoot, PrintedRadius, RootLog
from regretlab.schedules.view import Parameter, View

__all__ = [
    "CorrectedRadius",
    "CorrectedSteps",
    "CorrectedTemperature",
    "DecayingStep",
    "InverseRoot",
    "Parameter",
    "PrintedRadius",
    "PrintedSteps",
    "PrintedTemperature",
    "RootLog",
    "View",
]
