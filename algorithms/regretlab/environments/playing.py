"""Play policies on an environment, drawing each round once for all of them."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from regretlab.arms import BlockArms, FloatArray
from regretlab.environments.base import Environment, Round

# A policy plays this much of the stream in one go, so that rivals seldom evict its state from the cache.
_BATCH_NUMBERS = 2**20


class Player(Protocol):
    """What `play` needs of a policy."""

    def select(self, arms: FloatArray | BlockArms, /) -> int: ...

    def update(self, x: FloatArray, reward: float, /) -> object: ...


@dataclass
class Trace:
    """One policy's play: a value for each round, and the CPU seconds of the calling thread."""

    actions: NDArray[np.int64]
    rewards: FloatArray
    regret: FloatArray
    select_seconds: float = 0.0
    update_seconds: float = 0.0


def play(policy: Player, environment: Environment, horizon: int) -> Trace:
    """Let `policy` play the first `horizon` rounds. It learns as it goes."""
    return play_together([policy], environment, horizon)[0]


def play_together(policies: Sequence[Player], environment: Environment, horizon: int) -> list[Trace]:
    """The same as `play` for each policy, at the cost of drawing the rounds once."""
    rounds = environment.rounds(horizon)
    traces = [Trace(np.zeros(horizon, np.int64), np.zeros(horizon), np.zeros(horizon)) for _ in policies]
    start = 0
    for batch in _batches(rounds):
        best = [round_.means.max() for round_ in batch]
        for policy, trace in zip(policies, traces, strict=True):
            for t, (round_, best_mean) in enumerate(zip(batch, best, strict=True), start):
                began = time.thread_time()
                arm = policy.select(round_.arms)
                selected = time.thread_time()
                reward = float(round_.rewards[arm])
                policy.update(round_.arms[arm], reward)
                trace.update_seconds += time.thread_time() - selected
                trace.select_seconds += selected - began
                trace.actions[t], trace.rewards[t] = arm, reward
                trace.regret[t] = best_mean - round_.means[arm]
        start += len(batch)
    return traces


def _batches(rounds: Iterator[Round]) -> Iterator[list[Round]]:
    for first in rounds:
        yield [first, *islice(rounds, _BATCH_NUMBERS // math.prod(first.arms.shape))]
