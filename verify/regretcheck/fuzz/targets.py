"""What is searched: a built-in claim or a user's conjecture, with its bound perhaps tightened."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from regretcheck.conjectures import Conjecture
from regretcheck.engine import Inequality, Verdict, catalog
from regretcheck.engine.results import Witness
from regretcheck.errors import InputError
from regretcheck.fuzz.user_statement import UserStatement
from regretcheck.user_code import load_object


@dataclass(frozen=True)
class Target:
    name: str
    checks: Sequence[Inequality[Any]]
    expected: Verdict
    schedule: str | None
    stored: Sequence[Witness] = ()
    # For a conjecture: its function, and the file that defines it.
    statement: UserStatement | None = None
    file: Path | None = None
    tighten: float = 1

    def cold(self) -> "Target":
        return replace(self, stored=(), checks=[replace(check, tight=()) for check in self.checks])

    def tightened(self, factor: float) -> "Target":
        if not 0 < factor <= 1:
            raise InputError(f"the factor that tightens a bound must be above 0 and at most 1, not {factor}")
        checks = [replace(check, tighten=factor) for check in self.checks]
        return replace(self, checks=checks, tighten=factor)


def resolve(spec: str, schedule: str | None = None) -> Target:
    """`ID` or `FILE.py:NAME`."""
    if ":" not in spec and not spec.endswith(".py"):
        return of_claim(spec, schedule)
    found = load_object(spec)
    if not isinstance(found, Conjecture):
        raise InputError(
            f"{spec} is not a conjecture: put @conjecture above it (from regretcheck import conjecture)"
        )
    place, _, name = spec.rpartition(":")
    target = of_conjecture(found, schedule)
    # The name that was asked for is the one that a replay can load again.
    return replace(target, name=name, file=Path(place).resolve()) if Path(place).is_file() else target


def of_claim(claim_id: str, schedule: str | None = None) -> Target:
    claim = catalog.find(claim_id)
    if not claim.inequalities:
        raise InputError(
            f"{claim.id} has no round-by-round inequality to search: it is decided by statistics, counts, "
            f"records or argument. Use `regretcheck run {claim.id}`."
        )
    schedule = catalog.schedule_of(claim, schedule)
    stored = catalog.stored_witnesses(claim)
    return Target(claim.id, claim.inequalities, claim.expected_on(schedule), schedule, stored)


def of_conjecture(conjecture: Conjecture, schedule: str | None = None) -> Target:
    subject, statement = conjecture.subject, UserStatement(conjecture.function)
    schedule = (schedule or conjecture.schedule or "paper") if "schedule" in subject.fields else None
    file = Path(inspect.getfile(inspect.unwrap(conjecture.function))).resolve()
    return Target(
        conjecture.__name__, [Inequality(statement, subject)], "holds", schedule, (), statement, file
    )
