"""Train a small perceptron by the compiled passes."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from regretlab.history import Batch, History, Reals
from regretlab.kernels.compiled.normals import BLOCK, seed_streams
from regretlab.kernels.compiled.perceptron import PIECE, Indices, Singles, take_steps
from regretlab.kernels.compiled.tiles import LANES, TILE_ROWS
from regretlab.networks.base import require_no_blow_up
from regretlab.networks.perceptron import Perceptron

_STEPS_AT_ONCE = 100  # bounds the memory of the batches, and the wait for Ctrl-C
_CACHE_LINE = 64


class _Layout(NamedTuple):
    layers: Indices
    size: int
    live: Indices  # where each entry of θ lies
    length: int


def train(
    network: Perceptron,
    theta: Reals,
    history: History,
    batch_size: int | None,
    steps: int,
    rng: np.random.Generator,
    *,
    rate: float,
    reg: float,
    anchor: Reals | None = None,
    noise_scale: float | None = None,
) -> Reals:
    """θ after gradient steps of size `rate` on Σ(f − r)² + reg·‖θ − anchor‖². Raises DivergenceError.

    A Langevin step has no anchor, and adds normal noise times `noise_scale`.
    """
    layers, size, live, length = _lay_out(tuple(network.shapes))
    work, shift = _aligned_zeros(length), _aligned_zeros(size)
    scratch = np.empty(3 * PIECE + history.width + 1, np.intp)
    work[live] = theta
    shift[live] = noise_scale if anchor is None else (2 * rate * reg) * anchor
    streams = seed_streams(rng) if anchor is None else np.empty(0, np.uint32)
    leak, step, decay = map(np.float32, (network.leak, rate, 1 - 2 * rate * reg))
    rows, spans = history.rows, history.spans
    for done in range(0, steps, _STEPS_AT_ONCE):
        readings = np.empty((min(_STEPS_AT_ONCE, steps - done), 2))
        picks, targets, weights = history.stacked_batches(batch_size, len(readings), rng)
        data = rows, spans, picks, targets, weights
        take_steps(work, scratch, layers, size, leak, *data, step, decay, shift, streams, readings)
        losses, squares = readings.T
        for index in np.flatnonzero(~((rate * squares <= 4 * losses) & np.isfinite(losses))):
            turn = index % len(picks)
            batch = Batch(rows[picks[turn]], targets[turn], weights)
            require_no_blow_up(rate, float(losses[index]), float(squares[index]), batch)
    return work[live]


@lru_cache(maxsize=16)
def _lay_out(shapes: tuple[tuple[int, int], ...]) -> _Layout:
    fans_in, fans_out = zip(*shapes, strict=True)
    in_strides = [_padded(fan_in, LANES) for fan_in in fans_in]
    strides = [*in_strides[1:], TILE_ROWS]
    areas = [_padded(fan_in, TILE_ROWS) * stride for fan_in, stride in zip(fans_in, strides, strict=True)]
    *matrices, end = accumulate([*areas[:-1], TILE_ROWS * in_strides[-1]], initial=0)
    size = _padded(end, BLOCK)
    # The first layer needs no transpose.
    squares = (rows * columns for rows, columns in zip(strides[1:], in_strides[1:], strict=True))
    *transposes, end = accumulate((0, *squares), initial=4 * size)
    *inputs, end = accumulate((PIECE * stride for stride in in_strides), initial=end)
    *deltas, end = accumulate((PIECE * stride for stride in strides), initial=end)
    live = [
        (matrix + stride * np.arange(fan_in)[:, None] + np.arange(fan_out)).ravel()
        for (fan_in, fan_out), matrix, stride in zip(shapes, matrices, [*strides[:-1], 1], strict=True)
    ]
    layers = np.column_stack((fans_in, fans_out, in_strides, strides, matrices, transposes, inputs, deltas))
    return _Layout(layers.astype(np.intp), size, np.concatenate(live), end)


def _padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def _aligned_zeros(length: int) -> Singles:
    """A vector that straddles two cache lines takes twice as long to load."""
    zeros = np.zeros(length + _CACHE_LINE, np.float32)
    return zeros[-zeros.ctypes.data % _CACHE_LINE // zeros.itemsize :]
