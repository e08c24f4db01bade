"""How near a case comes to failing, in floats, and whether rounding alone could account for it."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from regretcheck.engine import Case, Inequality
from regretcheck.engine.relations import Comparison
from regretcheck.fuzz.budget import Budget
from regretcheck.fuzz.layout import Layout

# Scaling a case by a few hundred ulps keeps its zeros and ties, and draws every rounding afresh.
_JITTERS = (1 - 1.1e-13, 1 - 2.3e-13, 1 - 3.7e-13)
_NOISE_MARGIN = 100
_RATIO_ACCURACY = 1e-6
# Starting a case costs about as much as this many rounds.
_OVERHEAD = 2
# Past this, the square of an entry overflows.
_LARGEST = 1e150


class Point(NamedTuple):
    """One comparison of one round."""

    round: int
    relation: int
    comparison: Comparison
    stressed: bool

    @property
    def heat(self) -> float:
        """From −1 to 1, and 0 at equality. Sides that are lost in rounding are cold, so they lure nothing."""
        left, right, tolerance, ratio = self.comparison
        if ratio is not None:
            return (ratio - 1) / (abs(ratio) + 1)
        blur = _NOISE_MARGIN * tolerance + sys.float_info.min
        return (left - right - blur) / (abs(left) + abs(right) + blur)


class Failure(NamedTuple):
    """The first round that is violated beyond rounding, or in which the statement raises `error`."""

    round: int
    heat: float = 1.0
    error: BaseException | None = None


@dataclass
class Reading:
    points: list[Point] = field(default_factory=list)
    raised: Failure | None = None

    @property
    def failure(self) -> Failure | None:
        violated = (Failure(point.round, point.heat) for point in self.points if point.comparison.violated)
        return next(violated, self.raised)

    @property
    def ratio(self) -> float:
        ratios = (point.comparison.ratio for point in self.points)
        return max((ratio for ratio in ratios if ratio is not None), default=-math.inf)


class Gauge:
    def __init__(self, check: Inequality[Any], budget: Budget) -> None:
        self._check = check if check.scale else replace(check, scale=lambda view: self._scale)
        # Where none is declared, the scale is at least 1, as in ln(1 + x). Once floats have cried wolf, it is
        # the case's sum of squares: a small number that a large one swallows is lost under any rounding.
        self._scale, self.misled = 1.0, False
        self._budget = budget
        self.layout = Layout(check.subject)
        self.work = 0  # rounds played: a measure of effort that does not depend on the machine

    def read(self, case: Case, record: float = math.inf) -> Reading:
        """A violation, or a ratio above `record`, is believed only if it survives other roundings."""
        reading = self._play(case)
        for factor in _JITTERS if self.layout.grids else ():
            if reading.ratio <= record and not any(p.comparison.violated for p in reading.points):
                break
            again = self._play(self.layout.scaled(case, factor))
            others = {(point.round, point.relation): point.comparison for point in again.points}
            reading.points = [_widened(p, others.get((p.round, p.relation))) for p in reading.points]
        return reading

    def _play(self, case: Case) -> Reading:
        reading, stressed = Reading(), self._check.subject.stressed
        self.work += _OVERHEAD
        if self.misled:
            self._scale = 1 + sum(float(np.square(case[name]).sum()) for name in self.layout.grids)
        for index, view in enumerate(self._budget.paced(self._views(case)), start=1):
            self.work += 1
            try:
                comparisons = self._check.compare(view)
            except OverflowError:
                break
            except (Exception, SystemExit) as error:
                reading.raised = reading.raised or Failure(index, error=error)
                continue
            strained = bool(comparisons and stressed and stressed(view))
            for relation, comparison in enumerate(comparisons):
                if math.isfinite(comparison.left + comparison.right + comparison.tolerance):
                    reading.points.append(Point(index, relation, comparison, strained))
        return reading

    def _views(self, case: Case) -> Iterator[Any]:
        if not all(np.abs(case[name]).max() < _LARGEST for name in self.layout.grids):
            return
        try:
            yield from self._check.subject.views(case, fault=self._check.fault)
        except (ArithmeticError, ValueError):
            return  # an edit went past what the subject accepts, or what a float can hold


def _widened(point: Point, other: Comparison | None) -> Point:
    """Allow for the noise that a second run shows. If a hypothesis failed in that run, it shows nothing."""
    if other is None:
        return point
    left, right, tolerance, ratio = point.comparison
    noise = abs(left - other.left) + abs(right - other.right)
    if ratio is not None and (other.ratio is None or abs(ratio - other.ratio) > _RATIO_ACCURACY * abs(ratio)):
        ratio = None
    return point._replace(comparison=Comparison(left, right, max(tolerance, _NOISE_MARGIN * noise), ratio))
