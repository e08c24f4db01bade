"""Confidence radii for the `exploration` of CBSCFD and LinUCB, and the baselines' usual schedules."""

import math
from dataclasses import dataclass

from regretlab import checks
from regretlab.schedules.view import View
from regretlab.stateful import Stateful


@dataclass(frozen=True)
class _Radius(Stateful):
    noise: float = 1.0
    norm: float = 1.0
    delta: float = 0.05

    def __post_init__(self) -> None:
        checks.nonnegative("noise", self.noise)
        checks.nonnegative("norm", self.norm)
        checks.positive("delta", self.delta)
        checks.probability("delta", self.delta)

    def _radius(self, information: float, alpha: float) -> float:
        spread = math.sqrt(information - 2 * math.log(self.delta))
        return self.noise * spread + self.norm * math.sqrt(alpha)


@dataclass(frozen=True)
class CorrectedRadius(_Radius):
    """b_t = R√(2 ln(1/δ) + ln det(V̂/λ)) + S√α, which covers θ* in all rounds with probability 1 − δ.

    R is `noise` (the sub-Gaussian constant), S is `norm` (‖θ*‖ ≤ S) and δ is `delta`.
    For LinUCB, α is λ and this is the radius of Abbasi-Yadkori, Pál and Szepesvári.
    """

    def __call__(self, state: View) -> float:
        return self._radius(state.information, getattr(state, "alpha", state.reg))


@dataclass(frozen=True)
class PrintedRadius(_Radius):
    """CBSCFD's β_t = R√(2 ln(1/δ) + m ln(1 + tL²/(mλ)) + d ln(1 + Δ/λ)) + S√α, after t rows.

    L is `max_norm` (‖x‖ ≤ L), and the rest are CorrectedRadius's. On the "paper" and "empty" schedules it can
    be too small to cover θ*.
    """

    max_norm: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.nonnegative("max_norm", self.max_norm)

    def __call__(self, state: View) -> float:
        top = state.size * math.log1p((state.round - 1) * self.max_norm**2 / (state.size * state.reg))
        return self._radius(top + state.dim * math.log1p(state.shrinkage / state.reg), state.alpha)


@dataclass(frozen=True)
class _Scaled(Stateful):
    factor: float = 1.0

    def __post_init__(self) -> None:
        checks.nonnegative("factor", self.factor)


class RootLog(_Scaled):
    """factor·√(d ln t) in round t: a tuned radius for LinUCB."""

    def __call__(self, state: View) -> float:
        return self.factor * math.sqrt(state.dim * math.log(state.round))


class InverseRoot(_Scaled):
    """min(1, factor/√t) in round t: a probability of exploring for ε-greedy."""

    def __call__(self, state: View) -> float:
        return min(1.0, self.factor / math.sqrt(state.round))
