"""LMC-TS as one would write it with NumPy alone, or with torch's autograd. None checks its input."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from scipy.sparse.linalg import eigsh

from regretlab.arms import FloatArray

STEPS = 100
BETA = 1000.0
REG = 1.0


class NumpyLoop:
    """The linear model. A step is one product and one sum: the noise and the drift are made beforehand."""

    def __init__(
        self, rows: FloatArray, rewards: FloatArray, step_size: Callable[[int, FloatArray], float]
    ) -> None:
        self._prior = np.eye(rows.shape[1])
        self._gram, self._moment = rows.T @ rows + REG * self._prior, rewards @ rows
        self._theta: FloatArray = np.zeros(rows.shape[1])
        self._round, self._step_size, self._rng = len(rows) + 1, step_size, np.random.default_rng(0)

    def sample(self) -> FloatArray:
        eta = self._step_size(self._round, self._gram)
        contract, theta = (self._prior - 2 * eta * self._gram).dot, self._theta
        shifts = (
            self._rng.normal(0.0, math.sqrt(2 * eta / BETA), (STEPS, len(theta))) + 2 * eta * self._moment
        )
        for shift in shifts:
            theta = contract(theta) + shift
        self._theta = theta
        return theta

    def select(self, arms: FloatArray) -> int:
        return int((arms @ self.sample()).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        self._gram += np.outer(x, x)
        self._moment += reward * x
        self._round += 1


class PrintedLoop(NumpyLoop):
    """The same, with the step written as the paper prints it."""

    def sample(self) -> FloatArray:
        eta = self._step_size(self._round, self._gram)
        scale, theta = math.sqrt(2 * eta / BETA), self._theta
        for _ in range(STEPS):
            gradient = 2 * (self._gram @ theta - self._moment)
            theta = theta - eta * gradient + scale * self._rng.standard_normal(len(theta))
        self._theta = theta
        return theta


def dense_step(_: int, gram: FloatArray) -> float:
    """1/(4λmax) by LAPACK."""
    return 0.25 / float(np.linalg.eigvalsh(gram)[-1])


def arpack_step(_: int, gram: FloatArray) -> float:
    """1/(4λmax) by Lanczos iterations, to the residual that gives a full-precision eigenvalue."""
    return 0.25 / float(eigsh(gram, 1, which="LA", tol=1e-8)[0][0])


class AutogradLogistic:
    """The logistic model on fixed arms. Like ours, it keeps a count for each arm."""

    def __init__(self, arms: FloatArray, counts: FloatArray, means: FloatArray, step_size: float) -> None:
        self._arms, self._counts, self._means = (torch.tensor(part) for part in (arms, counts, means))
        self._theta = torch.zeros(arms.shape[1], dtype=torch.float64, requires_grad=True)
        self._eta, self._rng = step_size, np.random.default_rng(0)

    def scores(self, arms: FloatArray) -> FloatArray:
        theta, eta = self._theta, self._eta
        for noise in torch.from_numpy(self._rng.normal(0.0, math.sqrt(2 * eta / BETA), (STEPS, len(theta)))):
            loss = torch.nn.functional.binary_cross_entropy_with_logits(
                self._arms @ theta, self._means, self._counts, reduction="sum"
            )
            (gradient,) = torch.autograd.grad(loss, theta)
            theta.data.mul_(1 - 2 * eta * REG).sub_(gradient, alpha=eta).add_(noise)
        scores: FloatArray = arms @ theta.detach().numpy()
        return scores


class AutogradMLP:
    """A ReLU network in single precision, started from the θ of one of ours."""

    def __init__(
        self,
        theta: FloatArray,
        hidden: tuple[int, ...],
        rows: FloatArray,
        rewards: FloatArray,
        batch: int,
        step_size: float,
    ) -> None:
        self._layers = []
        for fan_in, fan_out in pairwise((rows.shape[1], *hidden, 1)):
            layer, theta = np.split(theta, [(fan_in + 1) * fan_out])
            parts = layer[:-fan_out].reshape(fan_in, fan_out), layer[-fan_out:]
            self._layers.append(
                [torch.tensor(part, dtype=torch.float32, requires_grad=True) for part in parts]
            )
        self._parameters = [part for layer in self._layers for part in layer]
        self._rows, self._rewards = torch.tensor(rows).float(), torch.tensor(rewards).float()
        self._batch, self._eta = batch, step_size

    @property
    def theta(self) -> FloatArray:
        return np.concatenate([part.detach().numpy().ravel() for part in self._parameters], dtype=np.float64)

    def scores(self, arms: FloatArray) -> FloatArray:
        count, eta = len(self._rows), self._eta
        for _ in range(STEPS):
            drawn = torch.randint(count, (self._batch,)) if self._batch < count else slice(None)
            loss = torch.nn.functional.mse_loss(self._forward(self._rows[drawn]), self._rewards[drawn])
            for part, gradient in zip(
                self._parameters, torch.autograd.grad(loss, self._parameters), strict=True
            ):
                moved = part.data.mul_(1 - 2 * eta * REG).sub_(gradient, alpha=eta * count)
                moved.add_(torch.randn_like(part), alpha=math.sqrt(2 * eta / BETA))
        return np.asarray(self._forward(torch.tensor(arms).float()).detach().numpy(), np.float64)

    def _forward(self, values: torch.Tensor) -> torch.Tensor:
        for weight, bias in self._layers[:-1]:
            values = torch.addmm(bias, values, weight).relu_()
        weight, bias = self._layers[-1]
        return torch.addmm(bias, values, weight)[:, 0]
