"""The decorator for a user's own inequality. It imports the search only when that runs."""

import functools
import inspect
import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    from regretcheck.engine import Statement, Subject

_SUBJECTS = {
    "sketch": "regretcheck.claims.scfd.sketch:SKETCH",
    "bandit": "regretcheck.claims.scfd.bandit:BANDIT",
    "chain": "regretcheck.claims.lmc.chain:CHAIN",
}
_SCHEDULES = (None, "paper", "empty", "every_round")

Function = Callable[[Any], "Statement"]


class Conjecture:
    """With a round's view it is the function that was decorated; with no argument, a test of it."""

    __name__: str
    # pytest collects it under any name, and looks for no fixture.
    __test__ = True
    __signature__ = inspect.Signature()

    def __init__(self, function: Function, on: str, schedule: str | None, cases: int) -> None:
        if not inspect.isfunction(inspect.unwrap(function)):
            raise TypeError(f'@conjecture decorates a function, not {function!r:.60}; write on="..." in full')
        try:
            inspect.signature(function).bind(None)
        except TypeError:
            raise TypeError(f"{function.__name__} must take one argument, the view of a round") from None
        functools.update_wrapper(self, function)
        self.function, self.on, self.schedule, self.cases = function, on, schedule, cases

    @property
    def subject(self) -> "Subject[Any]":
        subject: Subject[Any] = pkgutil.resolve_name(_SUBJECTS[self.on])
        return subject

    def __call__(self, run: Any = None) -> "Statement":
        if run is not None:
            return self.function(run)
        from regretcheck.fuzz.budget import Budget
        from regretcheck.fuzz.hunt import hunt
        from regretcheck.fuzz.targets import of_conjecture

        __tracebackhide__ = True
        outcome = hunt(of_conjecture(self), Budget(cases=self.cases))
        if outcome.finding.verdict != "holds":
            raise AssertionError(str(outcome))
        return None


@overload
def conjecture(function: Function, /) -> Conjecture: ...
@overload
def conjecture(
    *, on: str = ..., schedule: str | None = ..., cases: int = ...
) -> Callable[[Function], Conjecture]: ...
def conjecture(
    function: Function | None = None, /, *, on: str = "sketch", schedule: str | None = None, cases: int = 3000
) -> Conjecture | Callable[[Function], Conjecture]:
    """Declare that `left ≤ right` in every round, by a function of the round's view that returns both.

    It returns None where a hypothesis fails. `on` is "sketch", "bandit" or "chain", and `schedule` says when
    the sketch shrinks. `regretcheck fuzz FILE.py:NAME` hunts for a counterexample; so does pytest, in
    `cases` cases.
    """
    if on not in _SUBJECTS:
        raise ValueError(f"on must be one of {', '.join(_SUBJECTS)}, not {on!r}")
    if schedule not in _SCHEDULES:
        raise ValueError(f"schedule must be paper, empty or every_round, not {schedule!r}")
    if schedule and on == "chain":
        raise ValueError("a chain has no sketch, and so no schedule")
    if not isinstance(cases, int) or cases < 1:
        raise ValueError(f"cases must be a whole number of at least 1, not {cases!r}")
    declare = functools.partial(Conjecture, on=on, schedule=schedule, cases=cases)
    return declare if function is None else declare(function)
