"""The full, SGLD and SVRG-LD gradients of a loss: a sum over the data plus λ‖θ‖²."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

import numpy as np

from regretlab.history import Batch, History, Reals
from regretlab.langevin.noise import noise_rows
from regretlab.langevin.step import langevin_step

DataGradient: TypeAlias = Callable[[Reals, Batch], Reals]


def batch_gradient(data_gradient: DataGradient, theta: Reals, batch: Batch, reg: float) -> Reals:
    """∇L for all the data; SGLD's estimate of it for a uniform batch B with weights n/|B|."""
    return data_gradient(theta, batch) + (2 * reg) * theta


def svrg_gradient(
    data_gradient: DataGradient, theta: Reals, batch: Batch, reg: float, snapshot: Reals, at_snapshot: Reals
) -> Reals:
    """SGLD's estimate less its error at `snapshot`, where the whole data term's gradient is `at_snapshot`."""
    return batch_gradient(data_gradient, theta, batch, reg) - data_gradient(snapshot, batch) + at_snapshot


@dataclass(frozen=True)
class Objective:
    """A loss's data and regulariser, and how its gradient is estimated."""

    history: History
    reg: float
    batch_size: int | None
    svrg: bool

    @property
    def sample_size(self) -> int | None:
        """The size of a batch, or None while one would hold all the data."""
        return self.batch_size if self.history.is_sampled(self.batch_size) else None

    def loop(
        self,
        data_gradient: DataGradient,
        theta: Reals,
        step_size: float,
        inverse_temperature: float,
        steps: int,
        rng: np.random.Generator,
    ) -> Reals:
        """One round, step by step. SVRG-LD takes a snapshot at its start and after every n/|B| steps."""
        size, reg = self.sample_size, self.reg
        epoch = math.ceil(len(self.history) / size) if self.svrg and size else None
        for step, noise, batch in zip(
            count(), noise_rows(rng, steps, theta), self.history.batches(size, rng)
        ):
            if epoch is None:
                gradient = batch_gradient(data_gradient, theta, batch, reg)
            else:
                if step % epoch == 0:
                    snapshot, at_snapshot = theta, data_gradient(theta, self.history.whole())
                gradient = svrg_gradient(data_gradient, theta, batch, reg, snapshot, at_snapshot)
            theta = langevin_step(theta, gradient, step_size, inverse_temperature, noise)
        return theta
