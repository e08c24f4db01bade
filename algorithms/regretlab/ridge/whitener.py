"""Recursive least squares in square-root form."""

import math

import numpy as np

from regretlab.arms import FloatArray, squared_norms
from regretlab.linalg import norm
from regretlab.stateful import Stateful

_BLAS_FROM = 160  # below this order, NumPy's outer product beats waking SciPy's own BLAS threads
_BLOCK_LEVERAGE = 1e4  # rows with xᵀV⁻¹x above this are added one by one, which loses no digits to them


class Whitener(Stateful):
    """A matrix W with WᵀW = V⁻¹, and θ = V⁻¹Σxr, for a V that gains rows and coordinates.

    A width is ‖Wx‖, a sum of squares, so it cannot come out negative as it can from an updated inverse.
    """

    _state = ("_buffer", "theta", "gain")

    def __init__(self) -> None:
        self._buffer: FloatArray = np.zeros((0, 0))
        self.theta: FloatArray = np.zeros(0)
        self.gain = 0.0  # Σ ln(1 + xᵀV⁻¹x) over the rows added: the growth of ln det V

    @property
    def matrix(self) -> FloatArray:
        order = len(self.theta)
        return self._buffer[:order, :order]

    def assign(self, matrix: FloatArray, theta: FloatArray) -> None:
        self._buffer, self.theta = np.ascontiguousarray(matrix), theta

    def extend(self, alpha: float, theta: float = 0.0) -> None:
        """Add a coordinate along which V is α."""
        order = len(self.theta)
        if order == len(self._buffer):
            self._buffer, old = np.zeros((order + 16 + order // 8,) * 2), self._buffer
            self._buffer[:order, :order] = old
        self._buffer[order, order] = 1 / math.sqrt(alpha)
        self.theta = np.concatenate((self.theta, (theta,)))

    def add(self, x: FloatArray, reward: float) -> None:
        """V gains xxᵀ.

        A reflection turns Wx onto one axis, and only that row of W is scaled. Subtracting the same change
        (Potter's update) would lose as many digits as ‖Wx‖ has.
        """
        matrix = self.matrix
        unit = matrix @ x
        length = norm(unit)
        if length == 0:
            return
        unit /= length
        row = unit @ matrix
        stretch = math.hypot(1.0, length)
        self.theta += row * (length / stretch / stretch * (reward - x.dot(self.theta)))
        self.gain += math.log1p(length * length)
        axis = np.abs(unit).argmax()
        pivot = unit.item(axis)
        mirror = row + matrix[axis] if pivot > 0 else row - matrix[axis]
        mirror /= 1 + abs(pivot)
        self._subtract_outer(unit, mirror)
        matrix[axis] = row / stretch

    def add_block(self, rows: FloatArray, rewards: FloatArray) -> bool:
        """Add many rows by one QR factorisation. If that would lose digits, do nothing and say False."""
        order = len(self.theta)
        whitened = rows @ self.matrix.T
        if squared_norms(whitened).max() > _BLOCK_LEVERAGE:
            return False
        stacked = np.vstack(
            (np.column_stack((whitened, rewards - rows @ self.theta)), np.eye(order, order + 1))
        )
        triangle = np.linalg.qr(stacked, mode="r")[:order]
        matrix = np.linalg.inv(triangle[:, :order]).T @ self.matrix
        self.assign(matrix, self.theta + triangle[:, order] @ matrix)
        self.gain += 2 * float(np.log(np.abs(triangle.diagonal())).sum())
        return True

    def _subtract_outer(self, column: FloatArray, row: FloatArray) -> None:
        order = len(row)
        if order < _BLAS_FROM:
            matrix = self._buffer[:order, :order]
            matrix -= np.dot(column[:, None], row[None])
            return
        from scipy.linalg.blas import dger

        padded = np.concatenate((row, np.zeros(len(self._buffer) - order)))
        dger(-1.0, padded, column, a=self._buffer[:order].T, overwrite_a=True)

    def _restored(self) -> None:
        rows, columns = self._buffer.shape
        if not len(self.theta) <= rows == columns or not self._buffer.flags.c_contiguous:
            raise ValueError("the estimate does not fit its factor")
