"""A claim is declared once, here, and everything else reads the declaration."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from regretcheck.engine.fields import Case
from regretcheck.engine.relations import Comparison, Statement, compare, relations
from regretcheck.engine.results import Finding, Verdict
from regretcheck.engine.subject import Subject, View

T = TypeVar("T")
Profile: TypeAlias = Literal["quick", "full"]
Defect: TypeAlias = Literal["false", "gap", "typo", "reading"]

# The suite may raise a false alarm once in 10⁶ runs. It makes fewer than 1,000 statistical tests.
FALSE_ALARM = 1e-9


@dataclass(frozen=True)
class Paper:
    """Each folder of `regretcheck.claims` has one, named PAPER."""

    key: str
    name: str
    title: str
    authors: str
    # What a reader can rely on, in a few sentences of Markdown.
    summary: str = ""
    # Modules of the folder in reading order; any others follow.
    chapters: Sequence[str] = ()
    # The forms of the paper's algorithm that `--schedule` chooses from; the first is the default.
    schedules: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Inequality(Generic[View]):
    """A deterministic statement about every round of every case of a subject. See `inequality`."""

    statement: Callable[[View], Statement]
    subject: Subject[View]
    scale: Callable[[View], Any] | None = None
    sabotage: float | str | None = None
    tight: Sequence[Case] = ()
    exists: bool = False
    unproved: bool | Sequence[str] = False
    # Set by `sabotaged`.
    tighten: float = 1
    fault: str | None = None

    def compare(self, view: View) -> list[Comparison]:
        """The round's comparisons in floats; none where a hypothesis fails."""
        found = relations(self.statement(view), self.tighten)
        if not found:
            return []
        size = getattr(view, "dim", 1) + getattr(view, "t", 1)
        scale = float(self.scale(view)) if self.scale else 0.0
        return [compare(relation, size, scale) for relation in found]

    def sabotaged(self) -> "Inequality[View]":
        if isinstance(self.sabotage, str):
            return replace(self, fault=self.sabotage)
        return replace(self, tighten=1 if self.sabotage is None else self.sabotage)


@dataclass(frozen=True)
class Trial:
    """What a procedure is given. It draws all its randomness from `generator`."""

    seed: int = 0
    profile: Profile = "quick"
    schedule: str = "paper"
    # A procedure must find `refuted` when this is set, by running its declared sabotage.
    sabotaged: bool = False
    _shared: dict[object, Any] = field(default_factory=dict, compare=False, repr=False, init=False)

    def generator(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def effort(self, quick: T, full: T) -> T:
        return quick if self.profile == "quick" else full

    def shared(self, runs: Callable[["Trial"], T]) -> T:
        """`runs(self)`, computed once for all the claims of one note."""
        if runs not in self._shared:
            self._shared[runs] = runs(self)
        result: T = self._shared[runs]
        return result


@dataclass(frozen=True, eq=False)
class Procedure:
    """A check that is not a round-by-round inequality: a statistical test, a count, a record."""

    run: Callable[[Trial], Finding]
    # In words, the wrong algorithm or tightened bound that it runs when `Trial.sabotaged`.
    sabotage: str | None = None


Check: TypeAlias = Inequality[Any] | Procedure


@dataclass(frozen=True, eq=False)
class Claim:
    id: str
    where: str
    statement: str
    checks: Sequence[Check]
    note: str
    expected: Verdict | Mapping[str, Verdict] = "holds"
    defect: Defect | None = None
    uses: Sequence[str] = ()
    tags: Sequence[str] = ()

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    @property
    def inequalities(self) -> list[Inequality[Any]]:
        return [check for check in self.checks if isinstance(check, Inequality)]

    def expected_on(self, schedule: str | None) -> Verdict:
        if isinstance(self.expected, str):
            return self.expected
        return self.expected[schedule or next(iter(self.expected))]


def claim(
    id: str,
    where: str,
    statement: str,
    *,
    note: str,
    expected: Verdict | Mapping[str, Verdict] = "holds",
    defect: Defect | None = None,
    uses: Sequence[str] = (),
    tags: Sequence[str] = (),
    also: Sequence[Check] = (),
) -> Callable[[Check], Claim]:
    """Declare a claim, decided by the decorated check and by any in `also`.

    `statement` is Markdown with $LaTeX$, hypotheses included. `note` names a file of the paper's folder
    in proofs_notes, without its suffix. `expected` may differ by schedule. `uses` holds the ids of its
    proof's premises. The tag "headline" puts it on the report's first screen, and "guarantee" in `audit`.
    """
    return lambda check: Claim(id, where, statement, (check, *also), note, expected, defect, uses, tags)


def inequality(
    on: Subject[View],
    *,
    scale: Callable[[View], Any] | None = None,
    sabotage: float | str | None = None,
    tight: Sequence[Case] = (),
    exists: bool = False,
    unproved: bool | Sequence[str] = False,
) -> Callable[[Callable[[View], Statement]], Inequality[View]]:
    """Declare a function of one round's view that returns its two sides, or None if a hypothesis fails.

    scale: the size of the numbers whose rounding reaches the sides, where that exceeds the sides' own.
    sabotage: what makes the check fail: a factor on the right side, or a fault that the subject knows.
    tight: cases that attain or approach the bound. They are run beside the drawn ones.
    exists: the claim is that some case violates the inequality, so a witness makes it hold.
    unproved: no proof is known (on these schedules), so a fruitless search leaves it undecided.
    """
    return lambda statement: Inequality(statement, on, scale, sabotage, tight, exists, unproved)


def procedure(sabotage: str | None = None) -> Callable[[Callable[[Trial], Finding]], Procedure]:
    return lambda run: Procedure(run, sabotage)


def no_finite_check(reason: str) -> Procedure:
    """For a statement on which no finite computation bears. Its argument belongs in the note."""
    return Procedure(lambda trial: Finding("undecided", f"No finite computation bears on it: {reason}"))
