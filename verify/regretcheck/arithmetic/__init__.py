"""Mathematics that runs alike on floats, for the search, and on certified numbers, for the judgement.

A certified matrix is a NumPy array of `Real` objects, so `@`, `+`, `.T` and `np.outer` serve both.
"""

from regretcheck.arithmetic.functions import (
    Number,
    approximate,
    ceil,
    exp,
    gauss_tail,
    log,
    log1p,
    log_gamma,
    maximum,
    minimum,
    number,
    pi,
    sqrt,
    upper_gamma,
)
from regretcheck.arithmetic.matrices import (
    Array,
    eigenvalues,
    identity,
    inverse,
    logdet,
    norm,
    positive_part,
    rank,
    solve,
    zeros,
)
from regretcheck.arithmetic.real import Real, Undecidable, certifying

__all__ = [
    "Array",
    "Number",
    "Real",
    "Undecidable",
    "approximate",
    "ceil",
    "certifying",
    "eigenvalues",
    "exp",
    "gauss_tail",
    "identity",
    "inverse",
    "log",
    "log1p",
    "log_gamma",
    "logdet",
    "maximum",
    "minimum",
    "norm",
    "number",
    "pi",
    "positive_part",
    "rank",
    "solve",
    "sqrt",
    "upper_gamma",
    "zeros",
]
