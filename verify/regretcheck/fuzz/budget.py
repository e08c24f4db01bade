"""How long a search may run."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Spent(Exception):
    """The time or the cases allowed have run out."""


class Hang(BaseException):
    """Raised into a round that does not end. No `except Exception` may take it for the round's own error."""


class Budget:
    """Seconds on a clock, or a number of cases, which makes a run repeatable: whichever ends first."""

    def __init__(
        self, seconds: float = math.inf, cases: float = math.inf, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.seconds, self._cases, self._clock = seconds, cases, clock
        self._started, self._cutoff = clock(), seconds
        self.tried = 0

    @property
    def elapsed(self) -> float:
        return self._clock() - self._started

    @property
    def share_used(self) -> float:
        return min(1.0, max(self.elapsed / self.seconds, self.tried / self._cases))

    def take_case(self) -> None:
        if self.share_used == 1:
            raise Spent
        self.tried += 1

    def paced(self, rounds: Iterable[T]) -> Iterator[T]:
        """The rounds, until time is up: one long case must not overrun it."""
        for item in rounds:
            if self.elapsed > self._cutoff:
                raise Spent
            yield item

    @contextmanager
    def allowing(self, seconds: float, grace: float) -> Iterator[None]:
        """Give the block that many seconds, but stop it at most `grace` past the end."""
        before, self._cutoff = self._cutoff, min(self.elapsed + seconds, self.seconds + grace)
        try:
            yield
        finally:
            self._cutoff = before
