"""What every environment shares: rounds that depend on the seed alone, never on the policy."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regretlab import checks
from regretlab.arms import BlockArms, FloatArray
from regretlab.policy import Seed


@dataclass(frozen=True, slots=True)
class Round:
    """The arms on offer (k, d), each one's expected reward, and what each would pay. Read-only."""

    arms: FloatArray | BlockArms
    means: FloatArray
    rewards: FloatArray

    def __post_init__(self) -> None:
        # Several policies see the same arrays, so none may change them.
        for array in (self.arms, self.means, self.rewards):
            if isinstance(array, np.ndarray):
                array.flags.writeable = False

    def regret(self, arm: int) -> float:
        """The expected reward lost by playing `arm` and not the best one."""
        return float(self.means.max() - self.means[arm])


class Environment(ABC):
    """A bandit problem. A subclass draws its rounds in `_draw`."""

    def __init__(self, dim: int, seed: Seed) -> None:
        self.dim = checks.whole("dim", dim)
        self._entropy = int(checks.generator(seed).integers(2**63))

    def rounds(self, horizon: int) -> Iterator[Round]:
        """The first `horizon` rounds: the same ones on every call."""
        endless = self._draw(np.random.default_rng([self._entropy, 1]))
        return (next(endless) for _ in range(checks.whole("horizon", horizon, minimum=0)))

    def _instance_rng(self) -> np.random.Generator:
        """Randomness for what is drawn once, such as θ*, independent of the rounds."""
        return np.random.default_rng([self._entropy, 2])

    @abstractmethod
    def _draw(self, rng: np.random.Generator) -> Iterator[Round]:
        """Yield rounds without end."""
