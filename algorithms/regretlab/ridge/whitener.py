"""Recursive least squares in square-root form."""

import math

import numpy as np
from scipy.linalg.blas import dger

from regretlab.arms import Arms, FloatArray, project, squared_norms
from regretlab.linalg import norm, triangular_factor
from regretlab.stateful import Stateful

# Potter's update loses half as many digits as the leverage xᵀV⁻¹x has, and a block update about as many.
_POTTER_LEVERAGE = 100.0
_BLOCK_LEVERAGE = 1e4
# At these sizes dger would wake SciPy's own BLAS threads, which then compete with NumPy's, for little gain.
_NUMPY_OUTER = range(8192, 100_000)


class Whitener(Stateful):
    """A matrix W with WᵀW = V⁻¹, and θ = V⁻¹Σxr, for a V that gains rows and coordinates.

    A width is ‖Wx‖, a sum of squares, so it cannot come out negative as it can from an updated inverse.
    θ is stacked on W, so that one product gives means and widths and one outer product updates both.
    """

    _state = ("_buffer", "order", "gain")

    def __init__(self, capacity: int = 0) -> None:
        """There is always room for `capacity` coordinates, and more is made when they run out."""
        self.capacity = capacity
        self._buffer: FloatArray = np.zeros((capacity + 1 if capacity else 0, capacity))
        self.order = 0
        self.gain = 0.0  # Σ ln(1 + xᵀV⁻¹x) over the rows added: the growth of ln det V

    @property
    def stacked(self) -> FloatArray:
        """θ in the first row and W below it."""
        return self._buffer[: self.order + 1, : self.order] if self.order else np.zeros((1, 0))

    def predict(self, arms: Arms) -> tuple[FloatArray, FloatArray]:
        """xᵀθ and ‖Wx‖² for each arm."""
        products = project(arms, self.stacked)
        whitened = products[:, 1:]
        return products[:, 0], np.vecdot(whitened, whitened)

    def assign(self, theta: FloatArray, matrix: FloatArray) -> None:
        self.order = len(theta)
        room = max(self.order, self.capacity)
        self._buffer = np.zeros((room + 1, room))
        self.stacked[0], self.stacked[1:] = theta, matrix

    def extend(self, alpha: float, theta: float = 0.0) -> None:
        """Add a coordinate along which V is α."""
        order = self.order
        if order == self._buffer.shape[1]:
            room, stacked = order + 16 + order // 8, self.stacked
            self._buffer = np.zeros((room + 1, room))
            self._buffer[: order + 1, :order] = stacked
        self._buffer[0, order] = theta
        self._buffer[order + 1, order] = 1 / math.sqrt(alpha)
        self.order += 1

    def add(self, x: FloatArray, reward: float) -> None:
        """V gains xxᵀ."""
        order = self.order
        if order == 0:
            return
        # Whole rows of the buffer are contiguous, as an update in place needs. Their spare columns are zero.
        stacked = self._buffer[: order + 1]
        if stacked.shape[1] > order:
            x, short = np.zeros(stacked.shape[1]), x
            x[:order] = short
        column = stacked.dot(x)
        error, whitened = reward - column.item(0), column[1:]
        leverage = float(whitened.dot(whitened))
        self.gain += math.log1p(leverage)
        stretch = math.sqrt(1 + leverage)
        if leverage > _POTTER_LEVERAGE:
            _reflect(stacked, column, error, stretch)
        else:
            column[0] = -error * (1 + 1 / stretch)
            _subtract_outer(stacked, 1 / (stretch * (1 + stretch)), column, whitened.dot(stacked[1:]))

    def add_block(self, rows: FloatArray, rewards: FloatArray) -> bool:
        """Add many rows by one QR factorisation. If that would lose digits, do nothing and say False."""
        order, theta, matrix = self.order, self.stacked[0], self.stacked[1:]
        whitened = rows @ matrix.T
        if squared_norms(whitened).max() > _BLOCK_LEVERAGE:
            return False
        system = np.vstack((np.column_stack((whitened, rewards - rows @ theta)), np.eye(order, order + 1)))
        triangle = triangular_factor(system)[:order]
        matrix = np.linalg.inv(triangle[:, :order]).T @ matrix
        self.assign(theta + triangle[:, order] @ matrix, matrix)
        self.gain += 2 * float(np.log(np.abs(triangle.diagonal())).sum())
        return True

    def _restored(self) -> None:
        rows, columns = self._buffer.shape
        if not 0 <= self.order <= columns or (columns and rows != columns + 1):
            raise ValueError("the estimate does not fit its factor")
        self._buffer = np.ascontiguousarray(self._buffer)


def _reflect(stacked: FloatArray, column: FloatArray, error: float, stretch: float) -> None:
    """Turn Wx onto one axis and scale only that row of W, which cancels nothing however long Wx is."""
    matrix, unit = stacked[1:], column[1:]
    length = norm(unit)
    unit /= length
    row = unit @ matrix
    stacked[0] += row * (length / stretch / stretch * error)
    axis = np.abs(unit).argmax()
    pivot = unit.item(axis)
    column[0] = 0.0
    _subtract_outer(stacked, 1 / (1 + abs(pivot)), column, row + math.copysign(1, pivot) * matrix[axis])
    matrix[axis] = row / stretch


def _subtract_outer(matrix: FloatArray, factor: float, column: FloatArray, row: FloatArray) -> None:
    if matrix.size in _NUMPY_OUTER:
        matrix -= np.dot(column[:, None], factor * row[None])
    else:
        dger(-factor, row, column, 1, 1, matrix.T, 1, 1, 1)  # in place; keywords would double its cost
