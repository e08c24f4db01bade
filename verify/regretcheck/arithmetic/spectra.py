"""Certified spectra of symmetric matrices. Repeated eigenvalues are the normal case here."""

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from numpy.typing import NDArray

from regretcheck.arithmetic.functions import maximum
from regretcheck.arithmetic.real import Real, Undecidable

Certified = NDArray[np.object_]


def to_flint(matrix: NDArray[Any]) -> Any:
    """A rational matrix if every entry is rational, else a matrix of intervals."""
    entries = [Real.of(entry) for entry in matrix.flat]
    height, width = matrix.shape
    rationals = [entry.value for entry in entries if isinstance(entry.value, fmpq)]
    if len(rationals) == len(entries):
        return fmpq_mat(height, width, rationals)
    return arb_mat(height, width, [entry.ball for entry in entries])


def from_flint(matrix: Any) -> Certified:
    entries = np.array([Real(entry) for entry in matrix.entries()], dtype=object)
    return entries.reshape(matrix.nrows(), matrix.ncols())


def eigenvalues(matrix: Certified) -> list[Real]:
    """In falling order; exact where the matrix and the eigenvalue are rational."""
    exact = to_flint(matrix)
    if isinstance(exact, fmpq_mat):
        return [root for root, count in _roots(exact) for _ in range(count)]
    values, _, distance, _ = _decompose(exact)
    return [Real(value + arb(0, distance)) for value in values]


def positive_part(matrix: Certified) -> Certified:
    """The matrix with its negative eigenvalues set to zero."""
    exact = to_flint(matrix)
    if isinstance(exact, fmpq_mat):
        roots = [root.value for root, _ in _roots(exact)]
        if all(isinstance(root, fmpq) for root in roots):
            return from_flint(_by_projectors(exact, roots))
    values, vectors, distance, skew = _decompose(arb_mat(exact))
    kept = _diagonal([Real.of(maximum(Real(value), 0)).ball for value in values])
    # Projection on the positive semidefinite cone moves no two matrices apart in the Frobenius norm.
    error = arb(0, (distance + 3 * skew * _frobenius(kept)).upper())
    return from_flint(vectors * kept * vectors.transpose() + arb_mat([[error] * len(values)] * len(values)))


def _roots(matrix: Any) -> list[tuple[Real, int]]:
    roots = []
    for factor, count in matrix.charpoly().factor()[1]:
        if factor.degree() == 1:
            roots.append((Real(-factor[0] / factor[1]), count))
        else:
            roots += [(Real(root.real), count) for root, _ in factor.complex_roots()]
    return sorted(roots, key=lambda pair: pair[0], reverse=True)


def _by_projectors(matrix: Any, roots: list[Any]) -> Any:
    """Sum root × projector over the positive roots, each projector by Lagrange's formula."""
    one, total = matrix**0, matrix * 0
    for root in (root for root in roots if root > 0):
        term = one * root
        for other in roots:
            if other != root:
                term = term * (matrix - one * other) / (root - other)
        total += term
    return total


def _decompose(matrix: Any) -> tuple[list[arb], Any, arb, arb]:
    """Approximate eigenpairs (Λ, Q), with bounds on ‖M − UΛUᵀ‖_F and ‖Q − U‖₂ for an orthogonal U.

    U is the polar factor of Q. By Weyl's inequality the first bound also holds for each eigenvalue.
    """
    import mpmath

    size = matrix.nrows()
    with mpmath.workprec(ctx.prec):
        middle = mpmath.matrix(size, size)
        for i, j in np.ndindex(size, size):
            middle[i, j] = mpmath.mpf(tuple(map(int, matrix[max(i, j), min(i, j)].mid().man_exp())))
        rough_values, rough_vectors = mpmath.eigsy(middle)
    order = sorted(range(size), key=lambda i: rough_values[i], reverse=True)
    values = [arb(rough_values[j]).mid() for j in order]
    vectors = arb_mat([[arb(rough_vectors[i, j]).mid() for j in order] for i in range(size)])
    skew = _frobenius(vectors.transpose() * vectors - _diagonal([arb(1)] * size))
    if not skew < 1:
        raise Undecidable("the eigenvectors are too inexact")
    residual = _frobenius(matrix - vectors * _diagonal(values) * vectors.transpose())
    return values, vectors, (residual + 3 * skew * _frobenius(_diagonal(values))).upper(), skew


def _diagonal(values: list[arb]) -> Any:
    return arb_mat([[value if i == j else 0 for j in range(len(values))] for i, value in enumerate(values)])


def _frobenius(matrix: Any) -> arb:
    """An upper bound on the Frobenius norm."""
    return sum((entry.abs_upper() ** 2 for entry in matrix.entries()), arb(0)).sqrt().upper()
