"""A perceptron's gradient steps, compiled.

All matrices lie in one array, `work`, with their rows padded to whole vectors. Padding stays zero. It begins
with four vectors of length `size`: θ, its gradient, noise, and zeros. A batch goes through in pieces of
`PIECE` rows, sorted by their first nonzero column, so that the first layer can skip a row's empty blocks.
"""

from typing import TypeAlias

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from regretlab.kernels.compiled.jit import entry, inlined, part
from regretlab.kernels.compiled.normals import fill_normal
from regretlab.kernels.compiled.tiles import LANES, TILE_ROWS, multiply, transpose_square

Singles: TypeAlias = NDArray[f32]
Indices: TypeAlias = NDArray[np.intp]

PIECE = 64
# A row of `layers` has the layer's inputs (with the constant) and outputs, the padded lengths of both, and
# the places in `work` of its matrix, the transpose, its inputs and the loss's derivatives by its outputs.
FAN_IN, FAN_OUT, IN_STRIDE, STRIDE, MATRIX, TRANSPOSED, INPUTS, DELTAS = range(8)


@part
def _gather(
    work: Singles,
    first: Indices,
    rows: Singles,
    spans: Indices,
    picks: Indices,
    order: Indices,
    tally: Indices,
) -> None:
    """Copy the picked rows to the first layer's inputs, in the `order` that a counting sort gives."""
    tally[:] = 0
    for pick in picks:
        tally[spans[pick, 0] + 1] += 1
    for column in range(1, len(tally)):
        tally[column] += tally[column - 1]
    for index, pick in enumerate(picks):
        slot = tally[spans[pick, 0]]
        tally[spans[pick, 0]] += 1
        order[slot] = index
        source, copy = rows[pick], work[first[INPUTS] + slot * first[IN_STRIDE] :]
        for column in range(len(source)):
            copy[column] = source[column]


@part
def _forward(work: Singles, layers: Indices, lows: Indices, highs: Indices, count: int, leak: f32) -> None:
    for depth in range(len(layers) - 1):
        layer, out = layers[depth], layers[depth + 1, INPUTS]
        stride, in_stride, matrix = layer[STRIDE], layer[IN_STRIDE], layer[MATRIX]
        first, last = 0, layer[FAN_IN] - 1
        bias = matrix + last * stride
        for row in range(0, count, TILE_ROWS):
            if depth == 0:
                first, last = lows[row], 0
                for each in range(row, min(row + TILE_ROWS, count)):
                    last = max(last, highs[each])
            left = layer[INPUTS] + row * in_stride
            multiply(work, out + row * stride, bias, 0, left, in_stride, 1, matrix, stride, first, last)
        units = work[out : out + count * stride]
        for at in range(len(units)):  # max(x, leak·x) would compile to a slow masked store
            units[at] = max(f32(0), units[at]) + leak * min(f32(0), units[at])
        for row in range(count):
            units[row * stride + layer[FAN_OUT]] = 1


@inlined
def _dot(left: Singles, right: Singles) -> f32:
    total = f32(0)
    for at in range(len(left)):
        total += left[at] * right[at]
    return total


@part
def _compare(work: Singles, head: Indices, order: Indices, targets: Singles, weights: Singles) -> float:
    """The loss of a piece. Its derivatives by the outputs are left in `work`."""
    width, loss = head[IN_STRIDE], 0.0
    for row, source in enumerate(order):
        units = head[INPUTS] + row * width
        error = _dot(work[units : units + width], work[head[MATRIX] :]) - targets[source]
        work[head[DELTAS] + row * head[STRIDE]] = f32(2) * weights[source] * error
        loss += weights[source] * error * error
    return loss


@part
def _backward(
    work: Singles, layers: Indices, size: int, lows: Indices, highs: Indices, count: int, leak: f32
) -> None:
    """Add to the gradient, given the derivatives by the outputs."""
    head = layers[-1]  # its one column lies as a row, above rows of zeros, and so is its own transpose
    out, width = size + head[MATRIX], head[IN_STRIDE]
    multiply(work, out, out, width, head[DELTAS], 1, head[STRIDE], head[INPUTS], width, 0, count)
    transposed = head[MATRIX]
    for depth in range(len(layers) - 2, -1, -1):
        layer = layers[depth]
        _pull_back(work, layers[depth + 1], transposed, layer[DELTAS], 3 * size, count, leak)
        _add_gradient(work, layer, size, lows, highs, count, depth == 0)
        transposed = layer[TRANSPOSED]
        if depth:
            _transpose(work, layer)


@part
def _transpose(work: Singles, layer: Indices) -> None:
    """Without the bias, as the constant unit has no derivative."""
    stride, in_stride, units = layer[STRIDE], layer[IN_STRIDE], layer[FAN_IN] - 1
    for row in range(0, units, LANES):
        for column in range(0, stride, LANES):
            out, source = layer[TRANSPOSED] + column * in_stride + row, layer[MATRIX] + row * stride + column
            transpose_square(work, out, in_stride, source, stride, units - row)


@part
def _pull_back(
    work: Singles, layer: Indices, transposed: int, below: int, zeros: int, count: int, leak: f32
) -> None:
    """From the derivatives by the outputs of `layer`, those by the outputs of the one below."""
    stride, in_stride = layer[STRIDE], layer[IN_STRIDE]
    for row in range(0, count, TILE_ROWS):
        out, left = below + row * in_stride, layer[DELTAS] + row * stride
        multiply(work, out, zeros, 0, left, stride, 1, transposed, in_stride, 0, layer[FAN_OUT])
    units, changes = work[layer[INPUTS] :], work[below:]
    for at in range(count * in_stride):
        changes[at] *= max(leak, f32(units[at] > 0))
    for row in range(count):
        changes[row * in_stride + layer[FAN_IN] - 1] = 0


@part
def _add_gradient(
    work: Singles, layer: Indices, size: int, lows: Indices, highs: Indices, count: int, is_first: bool
) -> None:
    stride, first, last = layer[STRIDE], 0, 0
    for row in range(0, layer[FAN_IN], TILE_ROWS):
        if is_first and row + TILE_ROWS < layer[FAN_IN]:  # the last tile has the bias, which every row fills
            while first < count and highs[first] <= row:
                first += 1
            while last < count and lows[last] < row + TILE_ROWS:
                last += 1
        else:
            first, last = 0, count
        out, left = size + layer[MATRIX] + row * stride, layer[INPUTS] + row
        multiply(work, out, out, stride, left, 1, layer[IN_STRIDE], layer[DELTAS], stride, first, last)


@entry
def take_steps(
    work: Singles,
    scratch: Indices,
    layers: Indices,
    size: int,
    leak: f32,
    rows: Singles,
    spans: Indices,
    picks: Indices,
    targets: Singles,
    weights: Singles,
    rate: f32,
    decay: f32,
    shift: Singles,
    streams: NDArray[np.uint32],
    readings: NDArray[np.float64],
) -> None:
    """θ ← decay·θ − rate·∇Σ weight·(f − target)² + shift, once for each row of `readings`.

    The rows of `picks` and `targets` take turns as the batch. With `streams`, each entry of `shift` is
    multiplied by normal noise. `readings` gets each step's loss and the squared norm of its gradient.
    """
    theta, gradient, noise = work[:size], work[size : 2 * size], work[2 * size : 3 * size]
    order, lows, highs, tally = scratch[:PIECE], scratch[PIECE:], scratch[2 * PIECE :], scratch[3 * PIECE :]
    noise[:] = 1
    for step in range(len(readings)):
        batch, loss = step % len(picks), 0.0
        for start in range(0, len(weights), PIECE):
            piece = picks[batch, start : start + PIECE]
            count = len(piece)
            _gather(work, layers[0], rows, spans, piece, order, tally)
            for row in range(count):
                lows[row], highs[row] = spans[piece[order[row]], 0], spans[piece[order[row]], 1]
            _forward(work, layers, lows, highs, count, leak)
            loss += _compare(work, layers[-1], order[:count], targets[batch, start:], weights[start:])
            _backward(work, layers, size, lows, highs, count, leak)
        readings[step, 0], readings[step, 1] = loss, _dot(gradient, gradient)
        if len(streams):
            fill_normal(noise, streams)
        for at in range(size):
            theta[at] = decay * theta[at] - rate * gradient[at] + shift[at] * noise[at]
            gradient[at] = 0
