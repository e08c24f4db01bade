"""Time several pieces of work in turns, so that a change in the machine's load hits them all alike."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

TURNS = 9
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Entry:
    """`run` is called again and again. Each call does `units` of work (rounds, rows) at a steady cost."""

    name: str
    run: Callable[[], object]
    units: int = 1


@dataclass(frozen=True)
class Row:
    """A line of the table: `ours` should be `goal` times as fast as the fastest of `rivals`.

    `agreement` says how closely the outputs were found to agree; get it from `agreed`. A row that
    only shows what bounds another has no goal.
    """

    work: str
    ours: Entry
    rivals: Sequence[Entry]
    goal: float | None
    agreement: str


@dataclass(frozen=True)
class Spread:
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        """The median and the quartiles."""
        low, median, high = statistics.quantiles(values, n=4)
        return cls(median, low, high)


def agreed(what: str, distance: float, limit: float) -> str:
    """A phrase for the table. Outputs that disagree stop the run, as their times would mean nothing."""
    if not distance <= limit:
        raise AssertionError(f"the outputs disagree: {what} is {distance:.2g}, above {limit:.2g}")
    return f"{what} {distance:.2g}"


def interleaved(entries: Sequence[Entry], turns: int = TURNS) -> list[list[float]]:
    """For each entry, the CPU seconds that a unit of work took in each turn."""
    calls = [_calls_per_sample(entry) for entry in entries]
    samples: list[list[float]] = [[] for _ in entries]
    for _ in range(turns):
        for entry, count, times in zip(entries, calls, samples, strict=True):
            times.append(_seconds(entry, count) / count / entry.units)
    return samples


def _calls_per_sample(entry: Entry) -> int:
    """This also warms the entry up."""
    count = 1
    while (seconds := _seconds(entry, count)) < _SAMPLE_SECONDS / 4:
        count *= 4
    return math.ceil(count * _SAMPLE_SECONDS / seconds)


def _seconds(entry: Entry, count: int) -> float:
    start = time.process_time()
    for _ in range(count):
        entry.run()
    return time.process_time() - start
