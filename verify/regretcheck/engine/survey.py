"""Run cases in floats, and tally how each inequality fares on them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from regretcheck.engine.declaration import Inequality
from regretcheck.engine.fields import Case
from regretcheck.engine.relations import Comparison

# For each round that meets the hypotheses, its number and the comparison nearest to failing.
Series: TypeAlias = list[tuple[int, Comparison]]

_SUSPECTS_KEPT = 5
_SAMPLES_KEPT = 80


def measure(check: Inequality[Any], views: Iterable[Any]) -> Series:
    series = []
    for index, view in enumerate(views, start=1):
        if comparisons := check.compare(view):
            series.append((index, comparisons[0] if len(comparisons) == 1 else _worst(comparisons)))
    return series


def trace(check: Inequality[Any], case: Case) -> Series:
    """Play one case in floats."""
    return measure(check, check.subject.views(case, fault=check.fault))


def worst(series: Series) -> Comparison:
    return _worst(comparison for _, comparison in series)


def _worst(comparisons: Iterable[Comparison]) -> Comparison:
    return max(comparisons, key=lambda comparison: comparison.pressure)


@dataclass
class Tally:
    drawn: int = 0
    cases: int = 0  # those that met the hypotheses in some round
    rounds: int = 0
    stressed: int = 0
    violating: int = 0
    worst_ratio: float | None = None
    closest: Series = field(default_factory=list)
    # The smallest cases that fail in floats, with their sizes: for exact arithmetic to judge.
    suspects: list[tuple[int, Case]] = field(default_factory=list)
    samples: list[Comparison] = field(default_factory=list)

    @staticmethod
    def of(check: Inequality[Any], case: Case, views: Sequence[Any]) -> "Tally":
        series = measure(check, views)
        if not series:
            return Tally(drawn=1)
        subject, top = check.subject, worst(series)
        stressed = subject.stressed is not None and any(subject.stressed(views[t - 1]) for t, _ in series)
        ratio = max((found.ratio for _, found in series if found.ratio is not None), default=None)
        suspects = [(subject.size(case), case)] if top.violated else []
        return Tally(1, 1, len(series), stressed, top.violated, ratio, series, suspects, [top])

    def add(self, other: "Tally") -> None:
        self.drawn += other.drawn
        if not other.cases:
            return
        self.cases += other.cases
        self.rounds += other.rounds
        self.stressed += other.stressed
        self.violating += other.violating
        ratios = [ratio for ratio in (self.worst_ratio, other.worst_ratio) if ratio is not None]
        self.worst_ratio = max(ratios, default=None)
        if not self.closest or worst(other.closest).pressure > worst(self.closest).pressure:
            self.closest = other.closest
        if other.suspects:
            self.suspects = sorted(self.suspects + other.suspects, key=lambda pair: pair[0])[:_SUSPECTS_KEPT]
        self.samples += other.samples[: _SAMPLES_KEPT - len(self.samples)]


def survey(checks: Sequence[Inequality[Any]], cases: Iterable[Case]) -> list[Tally]:
    """The checks share a subject, and each case is played once for all of them."""
    tallies = [Tally() for _ in checks]
    for case in cases:
        views = list(checks[0].subject.views(case, fault=checks[0].fault))
        for check, tally in zip(checks, tallies, strict=True):
            tally.add(Tally.of(check, case, views))
    return tallies
