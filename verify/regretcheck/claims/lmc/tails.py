"""Tail bounds, against exact probabilities: (B.6), (B.22) and appendix C."""

import math
import sys
from collections.abc import Iterator

from regretcheck.arithmetic import (
    Number,
    exp,
    gauss_tail,
    log,
    log_gamma,
    number,
    pi,
    sqrt,
    upper_gamma,
)
from regretcheck.claims.lmc.problem import DIM
from regretcheck.engine import Inputs, Scalar, Statement, Whole, claim, formula, inequality
from regretcheck.engine.relations import Relation

GAUSSIAN = formula("gaussian-tail", z=Scalar(-2, 12, "real"))
_UNDERFLOW = sys.float_info.min / sys.float_info.epsilon  # smaller tails lose digits


def chi_square_tail(dim: int, x: Number) -> Number:
    return upper_gamma(number(dim) / 2, x / 2)


def bell(z: Number) -> Number:
    return exp(-z * z / 2)


@claim(
    "lmc.eq-b.6",
    "(B.6), (B.13)",
    r"$P(\chi^2_d\ge 4d\log t)\le 1/t^2$ for $t\ge 2$. (B.6) prints $\ge$.",
    note="lemma-a.4",
    defect="typo",
)
@inequality(
    formula("chi-square", dim=DIM, t=Whole(2, 10**4, limit=10**12)), sabotage=0.35, tight=[{"dim": 1, "t": 2}]
)
def eq_b_6(case: Inputs) -> Statement:
    return chi_square_tail(case.dim, 4 * case.dim * log(case.t)), 1 / number(case.t**2)


@claim(
    "lmc.eq-b.22",
    "(B.22)",
    r"$Q(z)\ge e^{-z^2/2}/\sqrt{8\pi}$ for $|z|\le 1$, where $Q$ is the upper tail of $N(0,1)$.",
    note="lemma-a.5",
    uses=["lmc.lemma-c.1.lower"],
)
@inequality(GAUSSIAN, sabotage=0.75, tight=[{"z": 1.0}])
def eq_b_22(case: Inputs) -> Statement:
    return (bell(case.z) / sqrt(8 * pi()), gauss_tail(case.z)) if abs(case.z) <= 1 else None


@claim(
    "lmc.lemma-c.1",
    "Lemma C.1",
    r"$2Q(z)\le e^{-z^2/2}/(z\sqrt{\pi})$ for $z\ge 1$.",
    note="appendix-c",
    expected="refuted",
    defect="false",
)
@inequality(GAUSSIAN)
def lemma_c_1(case: Inputs) -> Statement:
    return (2 * gauss_tail(case.z), bell(case.z) / (case.z * sqrt(pi()))) if case.z >= 1 else None


@claim(
    "lmc.lemma-c.1.lower",
    "Lemma C.1",
    r"$Q(z)\ge e^{-z^2/2}/\sqrt{8\pi}$ for $0\le z\le 1$, and $2Q(z)\ge e^{-z^2/2}/(2z\sqrt{\pi})$ for "
    r"$z\ge 1$.",
    note="appendix-c",
)
@inequality(GAUSSIAN, sabotage=0.75, tight=[{"z": 1.0}])
def lemma_c_1_lower(case: Inputs) -> Iterator[Relation]:
    if 0 <= case.z <= 1:
        yield bell(case.z) / sqrt(8 * pi()), gauss_tail(case.z)
    if case.z >= 1:
        yield bell(case.z) / (2 * case.z * sqrt(pi())), 2 * gauss_tail(case.z)


@claim(
    "lmc.lemma-c.1.corrected",
    "Lemma C.1",
    r"$2Q(z)\le\sqrt{2/\pi}\,e^{-z^2/2}/z$ for $z>0$.",
    note="appendix-c",
)
@inequality(GAUSSIAN, scale=lambda case: _UNDERFLOW, sabotage=0.98, tight=[{"z": 12.0}])
def lemma_c_1_corrected(case: Inputs) -> Statement:
    return (2 * gauss_tail(case.z), sqrt(2 / pi()) * bell(case.z) / case.z) if case.z > 0 else None


@claim(
    "lmc.lemma-c.2",
    "Lemma C.2",
    r"A $\sigma$-sub-Gaussian vector has $E\|X\|\le 4\sigma\sqrt{d}$, and $\|X\|\le 4\sigma\sqrt{d}+2\sigma"
    r"\sqrt{\log(1/\delta)}$ with probability $1-\delta$. Checked on Gaussian vectors.",
    note="appendix-c",
)
@inequality(
    formula("gaussian-vector", dim=DIM, delta=Scalar(1e-12, 0.9, "between 0 and 1")),
    sabotage=0.24,
    tight=[{"dim": 1000, "delta": 0.1}],
)
def lemma_c_2(case: Inputs) -> Iterator[Relation]:
    half, typical = number(case.dim) / 2, 4 * sqrt(case.dim)
    yield sqrt(2) * exp(log_gamma(half + 0.5) - log_gamma(half)), typical
    yield chi_square_tail(case.dim, (typical + 2 * sqrt(log(1 / case.delta))) ** 2), case.delta


@claim(
    "lmc.lemma-c.3",
    "Lemma C.3",
    r"A supermartingale whose step $t$ is at most a fixed $c_t$ in size has $P(X_T-X_0\ge u)\le "
    r"\exp(-u^2/(2\sum c_t^2))$. Checked on fair walks.",
    note="appendix-c",
)
@inequality(
    formula("fair-walk", length=Whole(1, 200, limit=1000), height=Scalar(0.01, 100)),
    sabotage=0.8,
    tight=[{"length": 1, "height": 1.0}],
)
def lemma_c_3(case: Inputs) -> Statement:
    length = case.length
    paths = sum(math.comb(length, ups) for ups in range(length + 1) if 2 * ups - length >= case.height)
    return number(paths) / 2**length, exp(-(case.height**2) / (2 * length))
