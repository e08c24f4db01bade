"""Second opinions in certified numbers, within the budget."""

from dataclasses import replace
from typing import Any

from regretcheck.arithmetic import Undecidable, approximate, certifying
from regretcheck.engine import Case, Inequality
from regretcheck.engine.relations import relations, sides
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import certify
from regretcheck.fuzz.budget import Budget
from regretcheck.fuzz.gauge import Point

_BITS = 256
# The midpoints of an exact tie agree far better than this, and those of a float violation far worse.
_TIE = 1e-15
_RATIO_ACCURACY = 1e-5


class Judge:
    def __init__(self, name: str, check: Inequality[Any], budget: Budget) -> None:
        subject = replace(check.subject, play=lambda inputs: budget.paced(check.subject.play(inputs)))
        self._name, self._check = name, replace(check, subject=subject)

    def witness(self, case: Case) -> Witness | None:
        """None if the last round does not fail after all; `Undecidable` if that stays open."""
        try:
            if not any(left - right > _TIE * abs(right) for left, right in self._last_sides(case)):
                return None
        except Undecidable:
            pass  # the certificate may settle it with more bits
        return self.certified(case)

    def certified(self, case: Case) -> Witness | None:
        """With no input past the first round that fails."""
        witness = certify(self._name, self._check, case)
        return witness and witness | {"inputs": self._check.subject.cut(witness["inputs"], witness["round"])}

    def confirms(self, case: Case, point: Point) -> bool:
        """Whether the ratio of the last round is the one seen in floats."""
        exact, (left, right, _, _) = self._last_sides(case), point.comparison
        if point.relation >= len(exact):
            return False
        gap = abs(exact[point.relation][0] - left) + abs(exact[point.relation][1] - right)
        return gap <= _RATIO_ACCURACY * abs(right) or not right

    def _last_sides(self, case: Case) -> list[tuple[float, float]]:
        check = self._check
        with certifying(_BITS):
            *_, view = check.subject.views(case, exact=True, fault=check.fault)
            pairs = [sides(relation) for relation in relations(check.statement(view), check.tighten)]
            return [(approximate(left), approximate(right)) for left, right in pairs]
