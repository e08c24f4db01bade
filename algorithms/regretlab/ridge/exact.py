"""Ridge regression, exact, at a cost that follows the rank of the data."""

import math

import numpy as np

from regretlab.arms import Arms, FloatArray, project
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
        theta: FloatArray = self._whitener.stacked[0]
        return theta.copy() if self._is_full else theta @ self._basis.rows

    @property
    def information(self) -> float:
        """ln det(V/reg)."""
        return self._whitener.gain

    @property
    def lambda_max(self) -> float:
        singular = svd(self._whitener.stacked[1:])[1]
        return float(singular[-1]) ** -2 if len(singular) else self.reg

    def update(self, rows: FloatArray, rewards: FloatArray) -> None:
        if len(rows) == 1:
            self._add(rows[0], rewards.item())
            return
        step = max(256, self._whitener.order)
        for start in range(0, len(rows), step):
            block, block_rewards = rows[start : start + step], rewards[start : start + step]
            if not self._add_block(block, block_rewards):
                for x, reward in zip(block, block_rewards.tolist(), strict=True):
                    self._add(x, reward)

    def predict(self, arms: Arms) -> tuple[FloatArray, FloatArray]:
        """Each arm's mean xᵀθ and width."""
        if self._is_full:
            means, squares = self._whitener.predict(arms)
        else:
            coordinates = project(arms, self._basis.rows)
            means, inside = self._whitener.predict(coordinates)
            squares = self._basis.squared_widths(arms, coordinates, inside, self.reg)
        return means, np.sqrt(squares)

    def draw(self, rng: np.random.Generator) -> FloatArray:
        """A draw from N(0, V⁻¹)."""
        noise = rng.standard_normal(self.dim)
        if self._is_full:
            return noise @ self._whitener.stacked[1:]
        basis, spread = self._basis.rows, 1 / math.sqrt(self.reg)
        inside = basis @ noise
        return spread * noise + (inside @ self._whitener.stacked[1:] - spread * inside) @ basis

    @property
    def _is_full(self) -> bool:
        return self._whitener.order == self.dim

    def _add(self, x: FloatArray, reward: float) -> None:
        whitener = self._whitener
        if self._is_full:
            whitener.add(x, reward)
            return
        coordinates = self._basis.absorb(x)
        if len(coordinates) > whitener.order:
            whitener.extend(self.reg)
        whitener.add(coordinates, reward)
        if self._is_full:
            stacked = whitener.stacked @ self._basis.rows
            whitener.assign(stacked[0], stacked[1:])
            self._basis = Basis(self.dim)

    def _add_block(self, rows: FloatArray, rewards: FloatArray) -> bool:
        if len(rows) < 16 + self._whitener.order // 4:
            return False
        if self._is_full:
            return self._whitener.add_block(rows, rewards)
        coordinates = project(rows, self._basis.rows)
        in_span = not self._basis.residuals(rows, coordinates).any()
        return in_span and self._whitener.add_block(coordinates, rewards)

    def _restored(self) -> None:
        if self._whitener.order not in (self._basis.rank, self.dim):
            raise ValueError("the estimate does not fit its basis")
