"""The two kinds of check: a statement, which gives two sides in each round, and a procedure."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from regretcheck.engine.relations import Comparison, Relation, Sides, compare, relations
from regretcheck.engine.results import Finding
from regretcheck.engine.subject import Case, Inputs, Subject, View
from regretcheck.variables import Variable

T = TypeVar("T")
Profile: TypeAlias = Literal["quick", "full"]


@dataclass(frozen=True, eq=False)
class Statement(Generic[View]):
    """What is said of every round of every case of a subject. `forall` and `probably` make one."""

    function: Callable[[View], Sides]
    subject: Subject[View]
    # The function as its author wrote it, to which an error is traced.
    written: Callable[..., Any]
    # The size of the numbers whose rounding reaches the sides, where that exceeds the sides' own.
    scale: Callable[[View], Any] | None = None
    # What makes the check fail: a factor on the right side, or a fault that the subject knows.
    sabotage: float | str | None = None
    # Cases that attain or approach the bound. They are run beside the drawn ones.
    tight: Sequence[Case] = ()
    # The claim is that some case violates the inequality, so a witness makes it hold.
    exists: bool = False
    # No proof is known (on these schedules), so a fruitless search leaves it undecided.
    unproved: bool | Sequence[str] = False
    # How many cases `run` and pytest search, after the drawn ones.
    cases: int = 0
    # A sentence that opens its evidence: what it compares, where the claim's own words do not say.
    about: str = ""
    # For its plots and its ratio, the names of three things: the quantity, the left side and the right side.
    labels: Sequence[str] | None = None
    schedule: str | None = None
    # For a random statement: the probability with which a trial must pass.
    level: Callable[[Inputs], float] | None = None
    tighten: float = 1
    fault: str | None = None

    @property
    def ratio_of(self) -> str:
        if self.level:
            return "the share of trials that fail ÷ the share allowed"
        return " ÷ ".join(self.labels[1:]) if self.labels else "left side ÷ bound"

    def relations(self, view: View) -> list[Relation]:
        """None where a hypothesis fails."""
        return relations(self.function(view), self.tighten)

    def compare(self, view: View) -> list[Comparison]:
        """The round's relations, judged in floats."""
        found = self.relations(view)
        if not found:
            return []
        size = getattr(view, "dim", 1) + getattr(view, "t", 1)
        scale = float(self.scale(view)) if self.scale else 0.0
        return [compare(relation, size, scale) for relation in found]

    def sabotaged(self) -> "Statement[View]":
        if isinstance(self.sabotage, str):
            return replace(self, fault=self.sabotage)
        return replace(self, tighten=1 if self.sabotage is None else self.sabotage)

    def is_open(self, schedule: str | None) -> bool:
        """Whether a search that finds nothing decides nothing."""
        return self.exists or (
            self.unproved if isinstance(self.unproved, bool) else schedule in self.unproved
        )


@dataclass(frozen=True)
class Trial:
    """What a procedure is given. It draws all its randomness from `generator`."""

    seed: int = 0
    profile: Profile = "quick"
    schedule: str = "paper"
    # A procedure must find `refuted` when this is set, by running its declared sabotage.
    sabotaged: bool = False
    # The factor by which `--tighten` multiplies any bound that the procedure tests.
    tighten: float = 1
    # Those of the procedure's variables that `plot` was given, by name.
    settings: Mapping[str, Any] = field(default_factory=dict)
    _shared: dict[object, Any] = field(default_factory=dict, compare=False, repr=False, init=False)

    def generator(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def effort(self, quick: T, full: T) -> T:
        return quick if self.profile == "quick" else full

    def shared(self, runs: Callable[["Trial"], T]) -> T:
        """`runs(self)`, computed once for all the procedures that run together."""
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
    # Procedures that give the same name here run together, as those of one note otherwise do.
    shares: str | None = None
    # What `plot` may set; `--data` fills a `Grid`. A procedure that has some draws its claim's first plot.
    variables: Mapping[str, Variable] = field(default_factory=dict)
    # False if the paper's standing hypotheses do not apply, as to an experiment, whose file has its own.
    in_setting: bool = True


Check: TypeAlias = Statement[Any] | Procedure


def procedure(
    sabotage: str | None = None, shares: str | None = None, **variables: Variable
) -> Callable[[Callable[[Trial], Finding]], Procedure]:
    """Declare a function that is given a `Trial` and returns a `Finding`."""
    return lambda run: Procedure(run, sabotage, shares, variables)


def is_leading(check: Check) -> bool:
    """Whether its plots come before those of its claim's other checks."""
    return isinstance(check, Procedure) and bool(check.variables)


def no_finite_check(reason: str) -> Procedure:
    """For a statement on which no finite computation bears. Its argument belongs in the note."""
    evidence = f"No finite computation bears on it: {reason}"
    return Procedure(lambda trial: Finding("undecided", evidence, basis=None))
