"""Search each inequality of a target in turn, and say what came of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from regretcheck.engine import Finding, Result, Verdict
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import describe, spell_inputs, spell_out
from regretcheck.fuzz.budget import Budget, Spent
from regretcheck.fuzz.search import Closest, Found, Search
from regretcheck.fuzz.targets import Target
from regretcheck.fuzz.witnesses import with_origin


@dataclass(frozen=True)
class Outcome:
    target: Target
    finding: Finding
    closest: Closest | None = None
    # Float violations that certified numbers neither confirmed nor cleared.
    unsettled: int = 0

    def to_json(self) -> dict[str, Any]:
        target, closest = self.target, self.closest
        return Result(target.name, target.expected, target.schedule, self.finding).to_json() | {
            "tighten": target.tighten,
            "unsettled": self.unsettled,
            "closest": closest and {"inputs": closest.inputs, "round": closest.round},
        }

    def __str__(self) -> str:
        text = f"{self.target.name}: {self.finding.verdict}\n{self.finding.evidence}"
        if self.finding.witness:
            return f"{text}\n{spell_out(self.finding.witness)}"
        if self.closest:
            text += (
                f"\nThe worst ratio, left side ÷ bound, is {self.closest.ratio:.5g}, in the last round of:"
            )
            return f"{text}\n{spell_inputs(self.closest.inputs)}"
        return text


@np.errstate(all="ignore")  # a case that overflows is dropped, and is no news
def hunt(
    target: Target, budget: Budget, seed: int = 0, progress: Callable[[], None] = lambda: None
) -> Outcome:
    searches = [Search(target.name, check, budget, target.schedule, seed) for check in target.checks]
    try:
        for search in searches:
            search.start_from(target.stored)
        while True:
            search = min(searches, key=lambda search: search.work)
            search.take_turn()
            progress()
    except Found as found:
        return _with_find(target, search, found.witness, sum(each.cases for each in searches))
    except Spent:
        return _without_find(target, searches, budget.tried)


def _with_find(target: Target, search: Search, witness: Witness, cases: int) -> Outcome:
    what = "An example" if search.check.exists else "A counterexample"
    evidence = f"{what}{_to_what(target)}, found in case {cases:,}: {describe(witness)}."
    verdict: Verdict = "holds" if search.check.exists else "refuted"
    ratio = None if search.check.exists else search.ratio_of(witness)
    return Outcome(target, Finding(verdict, evidence, cases, ratio, with_origin(witness, target)))


def _without_find(target: Target, searches: Sequence[Search], tried: int) -> Outcome:
    cases = sum(search.cases for search in searches)
    if not cases:
        where = target.statement.last_exit() if target.statement else ""
        return Outcome(target, Finding("inapplicable", f"None of {tried:,} cases met the hypotheses.{where}"))
    suspects = sum((search.suspects for search in searches), Counter[str]())
    doubt = next((search.doubt for search in searches if search.suspects["open"]), "")
    fates = {
        "cleared": "turned out to be rounding, as certified numbers showed.",
        "unexamined": "went unexamined, after so many false alarms.",
        "open": f"could be neither certified nor cleared: {doubt}",
    }
    evidence = f"No counterexample{_to_what(target)} in {cases:,} cases that met the hypotheses"
    evidence += f", of {tried:,} tried."
    for kind, fate in fates.items():
        evidence += f" Of the violations in floats, {suspects[kind]:,} {fate}" if suspects[kind] else ""
    unproved = any(check.exists or _unproved(check.unproved, target.schedule) for check in target.checks)
    verdict: Verdict = "undecided" if unproved or suspects["open"] else "holds"
    closest = max(
        filter(None, (search.closest() for search in searches)), key=lambda c: c.ratio, default=None
    )
    finding = Finding(verdict, evidence, cases, closest.ratio if closest else None)
    return Outcome(target, finding, closest, suspects["open"] + suspects["unexamined"])


def _unproved(schedules: bool | Sequence[str], schedule: str | None) -> bool:
    return schedules if isinstance(schedules, bool) else schedule in schedules


def _to_what(target: Target) -> str:
    return f" to the bound times {target.tighten:g}" if target.tighten != 1 else ""
