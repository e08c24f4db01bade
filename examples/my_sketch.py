"""A plain SCFD to try `conform` on, and the same with a slight fault.

regretcheck conform examples/my_sketch.py:Sketch --as scfd
regretcheck conform examples/my_sketch.py:Overcompensated --as scfd
"""

import numpy as np
from numpy.typing import NDArray


class Sketch:
    compensation = 1.0

    def __init__(self, dim: int, size: int) -> None:
        self.size = size
        self.rows = np.zeros((0, dim))
        self.alpha = 0.0

    def update(self, x: NDArray[np.float64]) -> None:
        self.rows = np.vstack([self.rows, x])
        if len(self.rows) == 2 * self.size:
            _, singular, right = np.linalg.svd(self.rows, full_matrices=False)
            squares = singular**2
            delta = squares[self.size - 1] if len(squares) >= self.size else 0.0
            kept = squares > delta
            self.rows = np.sqrt(squares[kept] - delta)[:, None] * right[kept]
            self.alpha += self.compensation * delta


class Overcompensated(Sketch):
    compensation = 1.01
