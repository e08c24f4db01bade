"""Ridge regression, exact, at a cost that follows the rank of the data."""

import math

import numpy as np

from regretlab.arms import Arms, FloatArray, project, squared_norms
from regretlab.linalg import svd
from regretlab.ridge.basis import Basis
from regretlab.ridge.whitener import Whitener
from regretlab.stateful import Stateful


class Ridge(Stateful):
    """θ = V⁻¹Σxr and widths √(xᵀV⁻¹x) for V = Σxxᵀ + reg·I. The input is taken as checked.

    Until the rows span the whole space it works in a basis of their span (the dual form), which costs
    O(rank·d) an arm and keeps the directions where V is only `reg` free of rounding errors.
    """

    _state = ("_basis", "_whitener")

    def __init__(self, dim: int, reg: float) -> None:
        self.dim, self.reg = dim, reg
        self._basis = Basis(dim)
        self._whitener = Whitener()

    @property
    def theta(self) -> FloatArray:
        theta = self._whitener.theta
        return theta.copy() if self._is_full else theta @ self._basis.rows

    @property
    def information(self) -> float:
        """ln det(V/reg)."""
        return self._whitener.gain

    @property
    def lambda_max(self) -> float:
        singular = svd(self._whitener.matrix)[1]
        return float(singular[-1]) ** -2 if len(singular) else self.reg

    def update(self, rows: FloatArray, rewards: FloatArray) -> None:
        if len(rows) == 1:
            self._add(rows[0], rewards.item())
            return
        step = max(256, len(self._whitener.theta))
        for start in range(0, len(rows), step):
            block, block_rewards = rows[start : start + step], rewards[start : start + step]
            if not self._add_block(block, block_rewards):
                for x, reward in zip(block, block_rewards.tolist(), strict=True):
                    self._add(x, reward)

    def predict(self, arms: Arms) -> tuple[FloatArray, FloatArray]:
        """Each arm's mean xᵀθ and width."""
        whitener = self._whitener
        if self._is_full:
            return arms @ whitener.theta, np.sqrt(squared_norms(project(arms, whitener.matrix)))
        coordinates = self._basis.coordinates(arms)
        inside = squared_norms(coordinates @ whitener.matrix.T)
        squares = self._basis.squared_widths(arms, coordinates, inside, self.reg)
        return coordinates @ whitener.theta, np.sqrt(squares)

    def draw(self, rng: np.random.Generator) -> FloatArray:
        """A draw from N(0, V⁻¹)."""
        noise = rng.standard_normal(self.dim)
        if self._is_full:
            return noise @ self._whitener.matrix
        basis, spread = self._basis.rows, 1 / math.sqrt(self.reg)
        inside = basis @ noise
        return spread * noise + (inside @ self._whitener.matrix - spread * inside) @ basis

    @property
    def _is_full(self) -> bool:
        return len(self._whitener.theta) == self.dim

    def _add(self, x: FloatArray, reward: float) -> None:
        whitener = self._whitener
        if self._is_full:
            whitener.add(x, reward)
            return
        coordinates = self._basis.absorb(x)
        if len(coordinates) > len(whitener.theta):
            whitener.extend(self.reg)
        whitener.add(coordinates, reward)
        if self._is_full:
            whitener.assign(whitener.matrix @ self._basis.rows, whitener.theta @ self._basis.rows)
            self._basis = Basis(self.dim)

    def _add_block(self, rows: FloatArray, rewards: FloatArray) -> bool:
        if len(rows) < 16 + len(self._whitener.theta) // 4:
            return False
        if self._is_full:
            return self._whitener.add_block(rows, rewards)
        coordinates = self._basis.coordinates(rows)
        in_span = not self._basis.residuals(rows, coordinates).any()
        return in_span and self._whitener.add_block(coordinates, rewards)

    def _restored(self) -> None:
        if len(self._whitener.theta) not in (self._basis.rank, self.dim):
            raise ValueError("the estimate does not fit its basis")
