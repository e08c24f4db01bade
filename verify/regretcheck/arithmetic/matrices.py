"""Linear algebra on arrays of floats or of certified numbers."""

from typing import Any, TypeAlias

import numpy as np
from flint import fmpq_mat
from numpy.typing import NDArray

from regretcheck.arithmetic import spectra
from regretcheck.arithmetic.functions import Number, maximum, sqrt
from regretcheck.arithmetic.real import CERTIFYING, Real, Undecidable

Array: TypeAlias = NDArray[Any]

_as_reals = np.frompyfunc(Real.of, 1, 1)


def zeros(*shape: int) -> Array:
    return _in_force(np.zeros(shape))


def identity(size: int) -> Array:
    return _in_force(np.eye(size))


def _in_force(array: Array) -> Array:
    return np.asarray(_as_reals(array.astype(int))) if CERTIFYING.get() else array


def _is_certified(*arrays: Array) -> bool:
    return CERTIFYING.get() or any(array.dtype == object for array in arrays)


def eigenvalues(matrix: Array) -> list[Number]:
    """Of a symmetric matrix, largest first."""
    if _is_certified(matrix):
        return list(spectra.eigenvalues(matrix))
    values: list[Number] = np.linalg.eigvalsh(matrix).tolist()
    return values[::-1]


def norm(vector: Array, matrix: Array | None = None) -> Number:
    """The Euclidean norm, or √(vᵀMv) for a positive semidefinite M."""
    return sqrt(maximum(vector @ vector if matrix is None else vector @ matrix @ vector, 0))  # type: ignore[arg-type]


def positive_part(matrix: Array) -> Array:
    """A symmetric matrix with its negative eigenvalues set to zero."""
    if _is_certified(matrix):
        return spectra.positive_part(matrix)
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.maximum(values, 0) @ vectors.T)


def solve(matrix: Array, right: Array) -> Array:
    if not _is_certified(matrix, right):
        return np.linalg.solve(matrix, right)
    return np.asarray(inverse(matrix) @ right)


def inverse(matrix: Array) -> Array:
    if not _is_certified(matrix):
        return np.linalg.inv(matrix)
    try:
        return spectra.from_flint(spectra.to_flint(matrix).inv())
    except ZeroDivisionError as error:
        raise Undecidable("the matrix is singular, or too near it") from error


def logdet(matrix: Array) -> Number:
    """Of a positive definite matrix."""
    if _is_certified(matrix):
        return Real(spectra.to_flint(matrix).det()).log()
    return float(np.linalg.slogdet(matrix)[1])


def rank(matrix: Array) -> int:
    """Of a symmetric matrix. In floats, eigenvalues at rounding level count as zero."""
    if not _is_certified(matrix):
        sizes = np.abs(np.linalg.eigvalsh(matrix))
        return int(np.count_nonzero(sizes > 30 * len(matrix) * np.finfo(float).eps * sizes.max()))
    exact = spectra.to_flint(matrix)
    if isinstance(exact, fmpq_mat):
        return int(exact.rank())
    return sum(bool(value) for value in spectra.eigenvalues(matrix))
