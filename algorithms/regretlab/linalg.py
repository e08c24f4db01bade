"""Decompositions that finish when LAPACK's first choice does not, and a norm that does not underflow."""

import math

import numpy as np

from regretlab.arms import FloatArray

EPSILON = math.ulp(1.0)


def svd(matrix: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The economy SVD (U, σ, Vᵀ)."""
    try:
        return np.linalg.svd(matrix, full_matrices=False)
    except np.linalg.LinAlgError:
        import scipy.linalg

        return scipy.linalg.svd(matrix, full_matrices=False, lapack_driver="gesvd")


def triangular_factor(matrix: FloatArray) -> FloatArray:
    """R of the QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def norm(vector: FloatArray) -> float:
    """‖vector‖₂ to full precision even if its squares underflow; 0 if the norm itself nearly does."""
    square = vector.dot(vector)
    if square > 1e-280:
        return math.sqrt(square)
    scaled = vector * 2.0**600
    length = math.sqrt(scaled.dot(scaled)) * 2.0**-600
    return length if length > 1e-290 else 0.0
