"""One stream to put an implementation through, and what came of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

# The power of a stream's scale by which a setting must change, to leave the problem the same.
_POWERS = {"reg": 2, "exploration": 1, "step_size": -2, "inverse_temperature": -2}


@dataclass(frozen=True, eq=False)
class Script:
    """The numbers here are of ordinary size. The implementation meets them multiplied by `scale`."""

    family: str
    settings: Mapping[str, float]  # the constructor's arguments after `dim`, in order
    rows: Floats
    rewards: Floats | None
    reads: NDArray[np.int64]  # reads[t]: how often the output is asked for after t rows
    scale: float = 1.0
    chains: int = 1  # how many objects, each with its own seed, a statistical test needs

    @classmethod
    def of(
        cls,
        family: str,
        settings: Mapping[str, float],
        rows: ArrayLike,
        rewards: ArrayLike | None = None,
        reads: ArrayLike = 1,
    ) -> "Script":
        matrix = np.array(rows, dtype=float)
        counts = np.broadcast_to(reads, len(matrix) + 1).astype(np.int64)
        return cls(family, settings, matrix, None if rewards is None else np.array(rewards, float), counts)

    @property
    def dim(self) -> int:
        return int(self.rows.shape[1])

    @property
    def size(self) -> int:
        return int(self.settings.get("size", 0))

    def arguments(self) -> dict[str, float]:
        """What the constructor is called with."""
        return {"dim": self.dim} | {
            name: value * self.scale ** _POWERS[name] if name in _POWERS else value
            for name, value in self.settings.items()
        }

    def updates(self) -> Iterator[tuple[Floats] | tuple[Floats, float]]:
        """What `update` is called with. Each row is a fresh array, which the callee may keep or change."""
        for t, row in enumerate(self.rows):
            scaled = row * self.scale
            yield (scaled,) if self.rewards is None else (scaled, float(self.rewards[t] * self.scale))

    def select(self, kept: NDArray[np.int64]) -> "Script":
        """The script with these rows only, each with the reads that follow it."""
        rewards = None if self.rewards is None else self.rewards[kept]
        return replace(self, rows=self.rows[kept], rewards=rewards, reads=self.reads[np.r_[0, kept + 1]])

    def prefix(self, length: int) -> "Script":
        return self.select(np.arange(length))


@dataclass(frozen=True)
class Failure:
    """A property that failed after `rounds` rows. `cause` may run the implementation again."""

    rounds: int
    detail: str
    cause: Callable[[], str | None] = lambda: None
    read: str | None = None  # the call that showed it, as Python, if it has arguments


@dataclass
class Outcome:
    """By property: its first failure, and its worst left side ÷ bound."""

    failures: dict[str, Failure] = field(default_factory=dict)
    ratios: dict[str, float] = field(default_factory=dict)
    cases: int = 0
    refused: bool = False
    readings: frozenset[str] | None = None  # the schedules that explain what was seen

    def note_ratio(self, name: str, ratio: float) -> None:
        self.ratios[name] = max(ratio, self.ratios.get(name, ratio))


def times(ratio: float) -> str:
    """Words for a quantity that is `ratio` times its right value."""
    for value, word in ((0.25, "a quarter of"), (0.5, "half"), (2.0, "twice"), (4.0, "four times")):
        if abs(ratio / value - 1) < 0.04:
            return f"{word} what it should be"
    digits = 3 if abs(ratio - 1) > 0.005 else 8
    return f"{ratio:.{digits}g} times what it should be"
