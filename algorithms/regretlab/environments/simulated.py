"""The simulated problems of both papers: the mean reward is a function of xᵀθ*, with ‖θ*‖ = 1."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import Literal, get_args

import numpy as np

from regretlab import checks
from regretlab.arms import FloatArray
from regretlab.environments.base import Environment, Round
from regretlab.policy import Seed

Contexts = Literal["sphere", "gaussian"]


def _unit_rows(rng: np.random.Generator, count: int, dim: int) -> FloatArray:
    rows = rng.standard_normal((count, dim))
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


class _SimulatedBandit(Environment):
    def __init__(
        self, dim: int, arms: int, noise: float, contexts: Contexts, fixed: bool, seed: Seed
    ) -> None:
        super().__init__(dim, seed)
        self._count = checks.whole("arms", arms)
        self._noise = checks.nonnegative("noise", noise)
        self._contexts = checks.one_of("contexts", contexts, get_args(Contexts))
        checks.room_for("the arms", self._count, self.dim)
        rng = self._instance_rng()
        self.theta: FloatArray = _unit_rows(rng, 1, self.dim)[0]
        self._fixed_offer = self._offer(rng) if fixed else None

    def _offer(self, rng: np.random.Generator) -> tuple[FloatArray, FloatArray]:
        if self._contexts == "sphere":
            arms = _unit_rows(rng, self._count, self.dim)
        else:
            arms = rng.normal(1.0, 1.0, (self._count, self.dim))
        return arms, self._link(arms @ self.theta)

    def _draw(self, rng: np.random.Generator) -> Iterator[Round]:
        while True:
            arms, means = self._fixed_offer or self._offer(rng)
            yield Round(arms, means, self._pay(means, rng))

    def _pay(self, means: FloatArray, rng: np.random.Generator) -> FloatArray:
        # One draw serves all arms, so policies that choose differently still meet the same noise.
        return means + self._noise * rng.standard_normal()

    @abstractmethod
    def _link(self, products: FloatArray) -> FloatArray: ...


class LinearBandit(_SimulatedBandit):
    """Reward xᵀθ* plus Gaussian noise of standard deviation `noise`.

    Contexts are uniform on the unit `"sphere"` (Xu et al., section 5.1) or `"gaussian"`, N(1, I)
    (Chen et al., section 4.1). With `fixed`, one set of arms serves every round.
    """

    def __init__(
        self,
        dim: int,
        arms: int,
        noise: float = math.sqrt(0.5),
        *,
        contexts: Contexts = "sphere",
        fixed: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(dim, arms, noise, contexts, fixed, seed)

    def _link(self, products: FloatArray) -> FloatArray:
        return products


class LogisticBandit(_SimulatedBandit):
    """Reward 1 with probability 1/(1 + exp(−xᵀθ*)), else 0, on arms of unit norm."""

    def __init__(self, dim: int, arms: int, *, fixed: bool = False, seed: Seed = None) -> None:
        super().__init__(dim, arms, 0.0, "sphere", fixed, seed)

    def _link(self, products: FloatArray) -> FloatArray:
        chances: FloatArray = 1 / (1 + np.exp(-products))
        return chances

    def _pay(self, means: FloatArray, rng: np.random.Generator) -> FloatArray:
        return (rng.random() < means).astype(np.float64)


class QuadraticBandit(_SimulatedBandit):
    """Reward 10(xᵀθ*)² plus Gaussian noise of standard deviation `noise`, on arms of unit norm."""

    def __init__(
        self, dim: int, arms: int, noise: float = 1.0, *, fixed: bool = False, seed: Seed = None
    ) -> None:
        super().__init__(dim, arms, noise, "sphere", fixed, seed)

    def _link(self, products: FloatArray) -> FloatArray:
        return 10 * products**2
