"""Generalised linear models: the reward has mean μ(xᵀθ), and an observation costs m(xᵀθ) − r·xᵀθ, m′ = μ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from regretlab import checks
from regretlab.history import Batch, Reals


@dataclass(frozen=True)
class GLM:
    """Three functions of an array: m, μ = m′ and μ′ ≥ 0. `max_slope` bounds μ′, if anything does.

    For instance `GLM(np.exp, np.exp, np.exp)` is Poisson regression.
    """

    cumulant: Callable[[Reals], Reals]
    mean: Callable[[Reals], Reals]
    slope: Callable[[Reals], Reals]
    max_slope: float | None = None

    def __post_init__(self) -> None:
        for name in ("cumulant", "mean", "slope"):
            if not callable(getattr(self, name)):
                raise TypeError(f"{name} must be a function, not {type(getattr(self, name)).__name__}")
        if self.max_slope is not None:
            checks.positive("max_slope", self.max_slope)

    def loss(self, theta: Reals, batch: Batch) -> float:
        """The data term of the loss."""
        link = batch.rows.dot(theta)
        return float((batch.weights * (self.cumulant(link) - batch.targets * link)).sum())

    def gradient(self, theta: Reals, batch: Batch) -> Reals:
        """The gradient of the data term."""
        residuals = batch.weights * (self.mean(batch.rows.dot(theta)) - batch.targets)
        gradient: Reals = residuals.dot(batch.rows)
        return gradient

    def hessian(self, theta: Reals, batch: Batch) -> Reals:
        """The Hessian of the data term, Σμ′(xᵀθ)xxᵀ."""
        hessian: Reals = (batch.rows.T * (batch.weights * self.slope(batch.rows.dot(theta)))).dot(batch.rows)
        return hessian


def family(model: object) -> GLM:
    """The user's own GLM, or the provided one of that name."""
    return model if isinstance(model, GLM) else FAMILIES[checks.one_of("model", model, FAMILIES)]


def _softplus(link: Reals) -> Reals:
    return np.logaddexp(0, link)


def _sigmoid_slope(link: Reals) -> Reals:
    return np.multiply(expit(link), expit(-link))


FAMILIES = {"logistic": GLM(_softplus, expit, _sigmoid_slope, 0.25), "poisson": GLM(np.exp, np.exp, np.exp)}
