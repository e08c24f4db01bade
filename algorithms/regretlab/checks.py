"""Checks of arguments and data. Each returns the value in its working form, or raises and names the cause."""

import math
import numbers
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from regretlab.arms import Arms, BlockArms, FloatArray, dense_rows, sparse

MAX_NUMBERS = 2**31  # in any one array that a constructor sets up: 16 GiB
_CHUNK_NUMBERS = 2**20  # how much of a sparse batch is made dense at a time
_ROOM = ContextVar("room", default=MAX_NUMBERS)
_FLOAT64 = np.dtype(np.float64)


def real(name: str, value: object) -> float:
    """A finite number."""
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, (float, int, numbers.Real)):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    try:
        number = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    return number


def positive(name: str, value: object) -> float:
    """A finite number above zero."""
    number = real(name, value)
    if number <= 0:
        raise ValueError(f"{name} must be positive, not {value}")
    return number


def nonnegative(name: str, value: object) -> float:
    """A finite number, zero or more."""
    number = real(name, value)
    if number < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    return number


def probability(name: str, value: object) -> float:
    """A number from 0 to 1."""
    number = real(name, value)
    if not 0 <= number <= 1:
        raise ValueError(f"{name} must be between 0 and 1, not {value}")
    return number


def whole(name: str, value: object, minimum: int = 1) -> int:
    """A whole number, `minimum` or more."""
    number = real(name, value)
    if number < minimum or not number.is_integer():
        raise ValueError(f"{name} must be a whole number, at least {minimum}, not {value}")
    return int(number)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """One of the named choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def room_for(what: str, *shape: int) -> tuple[int, ...]:
    """`shape`, unless an array of that shape would pass the limit."""
    if math.prod(shape) > _ROOM.get():
        sides = " × ".join(map(str, shape))
        raise ValueError(f"{what} would hold {sides} numbers, above the limit of {_ROOM.get():,}")
    return shape


@contextmanager
def room_limited_to(numbers: int) -> Iterator[None]:
    """Lower the limit, so that a small file cannot make a constructor take much memory."""
    token = _ROOM.set(min(numbers, MAX_NUMBERS))
    try:
        yield
    finally:
        _ROOM.reset(token)


def generator(seed: object) -> np.random.Generator:
    """The caller's own Generator, or a new one from an integer or from fresh entropy."""
    if isinstance(seed, np.random.Generator):
        return seed
    if seed is None:
        return np.random.default_rng()
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
        raise TypeError(f"seed must be an int, a numpy Generator or None, not {type(seed).__name__}")
    if seed < 0:
        raise ValueError(f"seed must not be negative, but is {seed}")
    return np.random.default_rng(seed)


def as_floats(name: str, value: object) -> FloatArray:
    """A C-ordered float64 array, which may be the caller's own: neither change it nor keep it."""
    if type(value) is np.ndarray and value.dtype is _FLOAT64 and value.flags.c_contiguous:
        return value
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    except ValueError as error:
        raise ValueError(f"{name} is ragged: its rows differ in length") from error
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype.name}")
    try:
        with np.errstate(over="ignore"):
            return np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must hold real numbers: {error}") from error


def as_vector(name: str, value: object) -> FloatArray:
    """A finite one-dimensional array."""
    vector = as_floats(name, value)
    if vector.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {vector.shape}")
    _energy(name, vector[None])
    return vector


def as_batch(name: str, value: object, dim: int) -> tuple[Arms, float]:
    """One row or many as a finite (n, dim) matrix, sparse if it was, and the sum of its squares."""
    if type(value) is np.ndarray and value.shape == (dim,) and value.dtype is _FLOAT64:
        row = np.ascontiguousarray(value)  # the call of every round, kept short
        if (energy := float(np.vdot(row, row))) < math.inf:
            return row[None], energy
    matrix = _as_matrix(name, value)
    if isinstance(matrix, np.ndarray) and matrix.ndim < 2:
        matrix = matrix.reshape((1, -1) if matrix.size else (0, dim))
    _check_shape(name, matrix.shape, dim)
    return matrix, _energy(name, matrix)


def as_arms(value: object, dim: int, *, scan: bool = True) -> Arms:
    """A (k, dim) matrix with k ≥ 1, sparse or in blocks if it was. `scan` checks that it is finite."""
    arms = _as_matrix("arms", value)
    if arms.shape[:1] == (0,):
        raise ValueError("there are no arms to choose from")
    _check_shape("arms", arms.shape, dim)
    if scan or not isinstance(arms, np.ndarray):
        _energy("arms", arms)
    return arms


def as_rewards(value: object, count: int) -> FloatArray:
    """One finite reward for each of `count` rows."""
    if count == 1 and isinstance(value, float) and abs(value) < 1e150:
        return np.array((value,))
    rewards = as_floats("reward", value)
    if rewards.ndim > 1 and rewards.shape[1:] != (1,):
        raise ValueError(f"reward must be a number or one for each row, but has shape {rewards.shape}")
    if rewards.size != count:
        raise ValueError(f"there are {count} rows but {rewards.size} rewards")
    _energy("reward", rewards.reshape(count, 1))
    return rewards.reshape(count)


def total_energy(so_far: float, added: float, limit: float = sys.float_info.max) -> float:
    """The running sum of squares, which bounds every entry of a Gram matrix and so must stay finite."""
    total = so_far + added
    if total > limit:
        raise ValueError("the squares of the data add up to more than a float can hold: scale it down")
    return total


def finite_result(name: str, compute: Callable[[], FloatArray]) -> FloatArray:
    """What `compute` returns, unless it overflowed."""
    with np.errstate(over="ignore", invalid="ignore"):
        result = compute()
    if not np.isfinite(result).all():
        raise ValueError(f"the {name} would overflow what a float can hold: scale the input down")
    return result


def dense_chunks(rows: Arms) -> Iterator[tuple[slice, FloatArray]]:
    """A batch in dense pieces of bounded size, each with its place in the batch."""
    count, dim = rows.shape
    step = max(1, _CHUNK_NUMBERS // dim)
    for start in range(0, count, step):
        place = slice(start, start + step)
        yield place, dense_rows(rows, place)


def _as_matrix(name: str, value: object) -> Arms:
    if isinstance(value, np.ndarray):
        return as_floats(name, value)
    if isinstance(value, BlockArms):
        return value
    if not hasattr(value, "tocsr") or getattr(value, "ndim", 2) != 2:
        return as_floats(name, value)
    source = value.tocsr(copy=True)
    source.sum_duplicates()
    return sparse(as_floats(name, source.data), source.indices, source.indptr, source.shape[1])


def _check_shape(name: str, shape: tuple[int, ...], dim: int) -> None:
    if len(shape) != 2:
        raise ValueError(f"{name} must be a matrix of shape (n, {dim}), but has shape {shape}")
    if shape[1] != dim:
        raise ValueError(f"{name} has the wrong width: {shape[1]} columns where dim is {dim}")


def _energy(name: str, matrix: Arms) -> float:
    """The sum of squares. It is finite only if every entry is, so one BLAS call checks them all."""
    if isinstance(matrix, BlockArms):
        return matrix.count * float(np.vdot(matrix.features, matrix.features))
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    energy = float(np.vdot(values, values))
    if energy < math.inf:
        return energy
    for place, chunk in dense_chunks(matrix):
        for row, column in np.argwhere(~np.isfinite(chunk))[:1]:
            cause = "NaN" if np.isnan(chunk[row, column]) else "infinity"
            where = f"row {place.start + row}" + (f", column {column}" if chunk.shape[1] > 1 else "")
            raise ValueError(f"{name} must be finite, but has {cause} at {where}")
    raise ValueError(f"{name} is too large: its squares overflow what a float can hold; scale it down")
