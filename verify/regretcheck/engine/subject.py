"""What a claim speaks of: the inputs of a case, and the run that turns them into a view of each round."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

import numpy as np

from regretcheck.engine.choices import Choices
from regretcheck.engine.fields import Case, Field, Grid, Whole, as_text
from regretcheck.errors import InputError

View = TypeVar("View")


class Inputs(SimpleNamespace):
    """A case's fields as attributes: floats, or certified numbers if `exact`."""

    exact: bool
    fault: str | None  # the wrong algorithm to run in place of the right one, to test a check


@dataclass(frozen=True, eq=False)
class Subject(Generic[View]):
    """Claims on one subject share each run. A field named `schedule` follows `--schedule`."""

    name: str
    fields: Mapping[str, Field]
    play: Callable[[Inputs], Iterable[View]]
    axes: Mapping[str, Whole] = field(default_factory=dict)
    # Draws a structured case; without it each field is drawn on its own.
    structure: Callable[[Choices], Case] | None = None
    # How many cases the quick and the full profile draw.
    effort: tuple[int, int] = (300, 20_000)
    # Whether the algorithm was put to work in this round, and in what words to say so.
    stressed: Callable[[View], bool] | None = None
    stress: str = ""

    def draw(self, choices: Choices, schedule: str | None = None) -> Case:
        if self.structure is not None:
            return self.scheduled(self.structure(choices), schedule)
        lengths = {name: axis.draw(choices) for name, axis in self.axes.items()}
        case: dict[str, Any] = {}
        for name, kind in self.fields.items():
            if isinstance(kind, Grid):
                values = choices.generator().standard_normal([lengths[axis] for axis in kind.axes])
                case[name] = np.round(2 * values) if choices.one_in(3) else values
            else:
                case[name] = kind.draw(choices)
        return self.scheduled(case, schedule)

    def scheduled(self, case: Case, schedule: str | None) -> Case:
        return {**case, "schedule": schedule} if schedule and "schedule" in self.fields else case

    def views(self, case: Case, *, exact: bool = False, fault: str | None = None) -> Iterable[View]:
        """One view a round. With `exact`, call and consume it inside `certifying`."""
        if case.keys() != self.fields.keys():
            raise InputError(f"the inputs must be exactly: {', '.join(self.fields)}")
        values: dict[str, Any] = {}
        lengths: dict[str, int] = {}
        for name, kind in self.fields.items():
            try:
                if isinstance(kind, Grid):
                    self._measure(kind, case[name], lengths)
                values[name] = kind.read(case[name], exact)
            except ValueError as error:
                raise InputError(f"input {name}: {error}") from error
        return self.play(Inputs(exact=exact, fault=fault, **values))

    def _measure(self, grid: Grid, value: object, lengths: dict[str, int]) -> None:
        for axis, length in zip(grid.axes, grid.shape(value), strict=True):
            try:
                self.axes[axis].read(length, exact=False)
            except ValueError as error:
                raise ValueError(f"the length of axis {axis} {error}") from error
            if lengths.setdefault(axis, length) != length:
                raise ValueError(f"axis {axis} has length {length} here and {lengths[axis]} elsewhere")

    def cut(self, case: Case, rounds: int) -> Case:
        """The case's first rounds."""
        timed = [name for name, kind in self.fields.items() if isinstance(kind, Grid) and kind.axes[0] == "T"]
        return {**case, **{name: case[name][:rounds] for name in timed}}

    def size(self, case: Case) -> int:
        """How many numbers the case holds."""
        return sum(np.size(case[name]) if isinstance(kind, Grid) else 1 for name, kind in self.fields.items())

    def to_json(self, case: Case) -> dict[str, Any]:
        texts = np.frompyfunc(as_text, 1, 1)
        return {
            name: int(case[name])
            if isinstance(kind, Whole)
            else np.asarray(texts(np.array(case[name], dtype=object))).tolist()
            for name, kind in self.fields.items()
        }


def formula(name: str, effort: tuple[int, int] = (300, 20_000), **fields: Field) -> Subject[Inputs]:
    """A subject with no algorithm and one round, whose view is its inputs."""
    return Subject(name, fields, lambda inputs: [inputs], effort=effort)
