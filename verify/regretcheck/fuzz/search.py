"""The search on one inequality: floats find suspects, and certified numbers judge them."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from regretcheck.arithmetic import Undecidable
from regretcheck.engine import Case, Inequality
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import spell_inputs
from regretcheck.errors import InputError
from regretcheck.fuzz.archive import Archive
from regretcheck.fuzz.budget import Budget, Spent
from regretcheck.fuzz.exact import Judge
from regretcheck.fuzz.gauge import Failure, Gauge, Point
from regretcheck.fuzz.simplify import SMALL, Simplifier
from regretcheck.fuzz.tactics import Tactics
from regretcheck.user_code import describe_error

# Seconds past the budget by which certifying must stop.
_GRACE = 3.0
# Suspects that come to nothing may take this share of the work, after a free allowance in rounds.
_WASTE_SHARE, _WASTE_ALLOWED = 0.1, 3000
# A certified run costs about this many float rounds for each number of its case.
_EXACT_COST = 10


class Found(Exception):
    def __init__(self, witness: Witness) -> None:
        self.witness = witness


class Closest(NamedTuple):
    ratio: float
    round: int
    inputs: dict[str, Any]


class Search:
    def __init__(
        self, name: str, check: Inequality[Any], budget: Budget, schedule: str | None, seed: int
    ) -> None:
        self.check, self._name, self._budget, self._schedule = check, name, budget, schedule
        self._gauge, self._judge = Gauge(check, budget), Judge(name, check, budget)
        self._layout = self._gauge.layout
        self._archive = Archive(self._layout)
        self._tactics = Tactics(self._gauge, self._archive, self._probe, schedule, seed)
        self._simplifier = Simplifier(self._gauge, budget, schedule, seed)
        self._record = -math.inf
        # Kept apart for violations and for errors, so that neither crowds out the other.
        self._wasted: Counter[bool] = Counter()
        self.cases = 0  # those that met the hypotheses
        self.suspects: Counter[str] = Counter()  # float violations: cleared, open or unexamined
        self.doubt = ""

    @property
    def work(self) -> int:
        return self._gauge.work

    def start_from(self, stored: Iterable[Witness]) -> None:
        """Stored witnesses are judged as they are written, since floats would lose a √2."""
        subject = self.check.subject
        cases = [witness["inputs"] for witness in stored if witness["subject"] == subject.name]
        for case in cases:
            with contextlib.suppress(Undecidable):
                if witness := self._judge.certified(subject.scheduled(case, self._schedule)):
                    self.cases += 1
                    raise Found(witness)
        for case in *cases, *self.check.tight:
            self._probe(self._layout.in_floats(subject.scheduled(case, self._schedule)))

    def take_turn(self) -> None:
        """Raises `Found` or `Spent` when the search is over."""
        self._tactics.take_turn()

    def _probe(self, case: Case) -> list[Point]:
        self._budget.take_case()
        reading = self._gauge.read(case, self._record)
        self.cases += bool(reading.points)
        if failure := reading.failure:
            self._examine(self.check.subject.cut(case, failure.round), failure)
            reading.points = [point for point in reading.points if not point.comparison.violated]
        self._record = max(self._record, reading.ratio)
        self._archive.offer(case, reading.points)
        return reading.points

    def _examine(self, case: Case, failure: Failure) -> None:
        """Raise `Found` for a real violation, and `InputError` for an error that is not the floats' doing."""
        kind, size, before = failure.error is None, self.check.subject.size, self.work
        if self._wasted[kind] > _WASTE_ALLOWED + _WASTE_SHARE * self.work:
            self.suspects["unexamined"] += kind
            return
        attempts = [case]
        if size(case) > SMALL and (smaller := self._simplifier.roughly(case, failure)) is not case:
            attempts.insert(0, smaller)
        settled = True
        for attempt in attempts:
            self._wasted[kind] += _EXACT_COST * size(attempt)
            try:
                if witness := self._judged(attempt, failure):
                    raise Found(self._simplified(attempt, failure) or witness)
            except (Undecidable, Spent) as error:
                settled, self.doubt = False, describe_error(error) if error.args else "time ran out"
        self._wasted[kind] += self.work - before
        self.suspects["cleared" if settled else "open"] += kind
        self._gauge.misled |= settled and kind

    def _judged(self, case: Case, failure: Failure) -> Witness | None:
        try:
            with self._budget.allowing(max(10, self._budget.seconds / 4), _GRACE):
                return self._judge.witness(case)
        except (Undecidable, Spent):
            raise
        except (Exception, SystemExit) as error:
            what = "raised" if failure.error else "fails in floats, but on certified numbers it raised"
            hint = "" if failure.error else "\nUse the view's log, sqrt and eigenvalues, not math or NumPy's."
            inputs = self.check.subject.to_json(self._simplifier.roughly(case, failure))
            raise InputError(
                f"{self._name} {what} {describe_error(failure.error or error)}\n"
                f"in the last round of:\n{spell_inputs(inputs)}{hint}"
            ) from failure.error or error

    def _simplified(self, case: Case, failure: Failure) -> Witness | None:
        with contextlib.suppress(Undecidable, Spent):
            return self._judged(self._simplifier.thoroughly(case, failure), failure)
        return None

    def ratio_of(self, witness: Witness) -> float | None:
        with self._budget.allowing(math.inf, _GRACE), contextlib.suppress(Spent):
            points = self._gauge.read(self._layout.in_floats(witness["inputs"])).points
            failing = (point.comparison for point in points if point.comparison.violated)
            ratios = (c.left / c.right if c.right > c.tolerance else c.ratio for c in failing)
            return max(filter(None, ratios), default=None)
        return None

    def closest(self) -> Closest | None:
        """The worst ratio that certified numbers do not contradict, on a simple case that reaches it."""
        leads = [(lead.point.comparison.ratio, lead) for lead in self._archive]
        rated = [(round(ratio, 5), lead) for ratio, lead in leads if ratio is not None]
        rated.sort(key=lambda pair: (-pair[0], self.check.subject.size(pair[1].case)))
        with self._budget.allowing(math.inf, _GRACE), contextlib.suppress(Spent):
            for ratio, lead in rated:
                simple = self._simplifier.keeping_ratio(lead.case, ratio - 1e-5 * max(1, abs(ratio)))
                if simple and self._stands(*simple):
                    case, point = simple
                    return Closest(
                        point.comparison.ratio or 0.0, point.round, self.check.subject.to_json(case)
                    )
        return None

    def _stands(self, case: Case, point: Point) -> bool:
        """Where certified numbers cannot tell, for want of time or as the statement needs floats, it does."""
        with self._budget.allowing(1, _GRACE), contextlib.suppress(Exception):
            return self._judge.confirms(case, point)
        return True
