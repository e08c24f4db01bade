"""Cases → run → claim → result. The engine knows no paper; this is what a claims module imports."""

from regretcheck.engine.choices import Choices
from regretcheck.engine.declaration import (
    Claim,
    Inequality,
    Paper,
    Procedure,
    Trial,
    claim,
    inequality,
    no_finite_check,
    procedure,
)
from regretcheck.engine.fields import Case, Grid, Option, Scalar, Whole
from regretcheck.engine.relations import Below, Equal, Statement
from regretcheck.engine.results import Curve, Finding, Plot, Result, Verdict
from regretcheck.engine.subject import Inputs, Subject, formula

__all__ = [
    "Below",
    "Case",
    "Choices",
    "Claim",
    "Curve",
    "Equal",
    "Finding",
    "Grid",
    "Inequality",
    "Inputs",
    "Option",
    "Paper",
    "Plot",
    "Procedure",
    "Result",
    "Scalar",
    "Statement",
    "Subject",
    "Trial",
    "Verdict",
    "Whole",
    "claim",
    "formula",
    "inequality",
    "no_finite_check",
    "procedure",
]
