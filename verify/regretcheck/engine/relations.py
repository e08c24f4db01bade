"""What a claim may return for a round, and its reduction to comparisons of two numbers."""

import math
import numbers
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from regretcheck.arithmetic import Array, Number, Real, eigenvalues, maximum

# LAPACK's threshold for a residual in units of size × ε × scale.
THRESHOLD = 30
# A ratio is reported only where rounding could move it by less than this.
_RATIO_ACCURACY = 1e-6


class Equal(NamedTuple):
    """Two numbers, or two arrays, are equal."""

    left: Any
    right: Any


class Below(NamedTuple):
    """left ⪯ right, for symmetric matrices."""

    left: Array
    right: Array


# A plain pair (left, right) says left ≤ right.
Relation: TypeAlias = tuple[Number, Number] | Equal | Below
# None says that a hypothesis fails in this round.
Statement: TypeAlias = Relation | Iterable[Relation] | None


class Comparison(NamedTuple):
    """left ≤ right in floats. For `Equal` and `Below`, left is the excess and right is 0."""

    left: float
    right: float
    tolerance: float
    ratio: float | None

    @property
    def violated(self) -> bool:
        # NaN never passes, nor does anything pass because its scale overflowed.
        return not (self.left <= self.right or self.left <= self.right + self.tolerance < math.inf)

    @property
    def pressure(self) -> tuple[bool, bool, float]:
        """Orders comparisons by how near they come to failing."""
        if self.ratio is not None:
            return self.violated, True, self.ratio
        return self.violated, False, (self.left - self.right) / (self.tolerance or sys.float_info.min)


def relations(statement: Statement, tighten: float = 1) -> list[Relation]:
    """The statement's relations, each right side moved inwards by the factor `tighten`."""
    if statement is None:
        return []
    if not isinstance(statement, Iterable):
        raise TypeError(f"expected (left, right), a list of such pairs, or None; got {statement!r:.60}")
    found: list[Any] = [statement] if isinstance(statement, tuple) else list(statement)
    for relation in found:
        if not isinstance(relation, Equal | Below) and not _is_pair(relation):
            raise TypeError(f"expected a pair of numbers (left, right); got {relation!r:.60}")
    return found if tighten == 1 else [_tightened(relation, tighten) for relation in found]


def _is_pair(relation: object) -> bool:
    return (
        isinstance(relation, tuple)
        and len(relation) == 2
        and isinstance(relation[0], _NUMBERS)
        and isinstance(relation[1], _NUMBERS)
    )


_NUMBERS = (float, int, Real, numbers.Real)


def _tightened(relation: Relation, factor: float) -> Relation:
    if isinstance(relation, Equal | Below):
        return type(relation)(relation.left, relation.right * factor)
    left, right = relation
    return left, right - (1 - factor) * maximum(right, -right)


def sides(relation: Relation) -> tuple[Number, Number]:
    """Two numbers with left ≤ right exactly when the relation holds."""
    if isinstance(relation, Below):
        return eigenvalues(relation.left - relation.right)[0], 0
    if isinstance(relation, Equal):
        gaps = np.abs(np.subtract(relation.left, relation.right))
        return (maximum(0, *np.ravel(gaps)) if np.asarray(gaps).dtype == object else _largest(gaps)), 0
    return relation


def compare(relation: Relation, size: int, scale: float) -> Comparison:
    """Judge a relation in floats, allowing for the rounding of `size` operations on numbers of `scale`."""
    unit = THRESHOLD * size * sys.float_info.epsilon
    left, right = map(float, sides(relation))
    if isinstance(relation, Equal | Below):
        tolerance = unit * max(scale, _largest(relation.right))
        ratio = _matrix_ratio(relation, tolerance) if isinstance(relation, Below) else None
        return Comparison(left, right, tolerance, ratio)
    tolerance = unit * max(scale, abs(right))
    meaningful = right * _RATIO_ACCURACY > tolerance and math.isfinite(left)
    return Comparison(left, right, tolerance, left / right if meaningful else None)


def _largest(values: Any) -> float:
    return float(np.abs(values).max(initial=0))


def _matrix_ratio(relation: Below, tolerance: float) -> float | None:
    """The least c with left ⪯ c·right, if right is safely positive definite."""
    from scipy.linalg.lapack import dsygvd

    if not np.linalg.eigvalsh(relation.right)[0] * _RATIO_ACCURACY > tolerance:
        return None
    values, _, failed = dsygvd(relation.left, relation.right, jobz="N")
    return None if failed else float(values[-1])
