"""The streams and bandit rounds that the benchmarks share."""

import itertools
import math
from functools import cache
from typing import Protocol

import numpy as np

from benchmarks.timing import Entry
from regretlab.arms import FloatArray

_POOL_NUMBERS = 2**23  # 64 MiB, more than the caches hold: arms come from memory at every size


class Player(Protocol):
    def select(self, arms: FloatArray) -> int: ...

    def update(self, x: FloatArray, reward: float) -> None: ...


def gaussian_rows(count: int, dim: int) -> FloatArray:
    return np.random.default_rng(0).standard_normal((count, dim))


@cache
def arm_sets(count: int, dim: int) -> FloatArray:
    """At least two sets of `count` arms of norm about 1."""
    sets = max(2, _POOL_NUMBERS // (count * dim))
    return gaussian_rows(sets * count, dim).reshape(sets, count, dim) / math.sqrt(dim)


def rounds(name: str, player: Player, count: int, dim: int, warm_up: int = 0) -> Entry:
    """One call is one round: choose among `count` fresh arms, then learn from the one played."""
    sets = itertools.cycle(arm_sets(count, dim))

    def play() -> None:
        arms = next(sets)
        played = arms[player.select(arms)]
        player.update(played, played.item(0))

    for _ in range(warm_up):
        play()
    return Entry(name, play)


def relative_error(ours: FloatArray, theirs: FloatArray) -> float:
    return float(np.abs(ours - theirs).max() / np.abs(theirs).max())
