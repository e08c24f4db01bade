"""The inputs of a case: where to search for them, and which values a witness may hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from regretcheck.arithmetic import Number, Real, approximate
from regretcheck.engine.choices import Choices

# Ints, option names, and numbers or arrays of them. A number is a float, or a text such as "1/3".
Case: TypeAlias = Mapping[str, Any]
Domain: TypeAlias = Literal["real", "nonnegative", "positive", "between 0 and 1"]

_DOMAINS: dict[Domain, Callable[[Number], bool]] = {
    "real": lambda x: True,
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "between 0 and 1": lambda x: 0 < x < 1,
}


def as_text(value: object) -> str:
    """A float stands for the shortest decimal that rounds to it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        raise ValueError(f"{value!r:.40} is not a number")
    return str(value + 0).removesuffix(".0")


def _read(value: object, exact: bool) -> Number:
    if isinstance(value, float) and not exact:
        return float(value)
    number = Real.parse(as_text(value))
    return number if exact else approximate(number)


@dataclass(frozen=True)
class Whole:
    """An integer of at least `low`, searched up to `high`. A witness may go up to `limit`."""

    low: int
    high: int
    limit: int | None = None

    def draw(self, choices: Choices) -> int:
        if self.high - self.low > 100:
            return self.low - 1 + round(choices.log_uniform(1, self.high - self.low + 1))
        return choices.whole(self.low, self.high)

    def read(self, value: object, exact: bool) -> int:
        most = self.limit or self.high
        if (
            isinstance(value, bool)
            or not isinstance(value, int | np.integer)
            or not self.low <= value <= most
        ):
            raise ValueError(f"must be a whole number from {self.low} to {most}, not {value!r:.40}")
        return int(value)


@dataclass(frozen=True)
class Scalar:
    """Any number of `domain`, searched from `low` to `high`: by ratios if `low` is positive."""

    low: float
    high: float
    domain: Domain = "positive"

    def draw(self, choices: Choices) -> float:
        if choices.one_in(10):
            return float(choices.pick([self.low, self.high]))
        return (choices.log_uniform if self.low > 0 else choices.uniform)(self.low, self.high)

    def read(self, value: object, exact: bool) -> Number:
        number = _read(value, exact)
        if not _DOMAINS[self.domain](number):
            raise ValueError(f"must be {self.domain}, not {value}")
        return number


@dataclass(frozen=True)
class Option:
    """One of a few names."""

    names: tuple[str, ...]

    def draw(self, choices: Choices) -> str:
        return choices.pick(self.names)

    def read(self, value: object, exact: bool) -> str:
        if not isinstance(value, str) or value not in self.names:
            raise ValueError(f"must be one of {', '.join(self.names)}, not {value!r:.40}")
        return value


@dataclass(frozen=True)
class Grid:
    """An array of real numbers with named axes. The axis "T" counts rounds, and comes first."""

    axes: tuple[str, ...]

    def read(self, value: object, exact: bool) -> np.ndarray[Any, Any]:
        if isinstance(value, np.ndarray) and value.dtype == float and not exact:
            return value
        cells = np.array(value, dtype=object)
        numbers = [_read(cell, exact) for cell in cells.flat]
        return np.array(numbers, dtype=object if exact else float).reshape(cells.shape)

    def shape(self, value: object) -> tuple[int, ...]:
        shape = value.shape if isinstance(value, np.ndarray) else np.array(value, dtype=object).shape
        if len(shape) != len(self.axes):
            raise ValueError(f"must be a rectangular array with the axes {' × '.join(self.axes)}")
        return shape


Field: TypeAlias = Whole | Scalar | Option | Grid
