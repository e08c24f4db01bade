"""idx and .npy files, and what all array formats share."""

import io
import math
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from scipy import sparse

from regretcheck.readers import limits
from regretcheck.readers.reading import Matrix, Reading, listed, parsing, quoted
from regretcheck.readers.source import Source
from regretlab.datasets import idx

Shape = tuple[int, ...]
NPY_MAGIC = b"\x93NUMPY"


def layout_of(shape: Shape, dtype: np.dtype[np.generic]) -> idx.Layout:
    if dtype.hasobject:
        raise ValueError("it holds pickled Python objects, which are never loaded. Save array.astype(float)")
    if dtype.kind not in "biuf":
        raise ValueError(f"it holds values of type {str(dtype)[:80]}, not real numbers")
    if not shape or min(shape) < 0:
        raise ValueError(f"it holds an array of shape {shape}, which has no rows")
    return idx.Layout(shape[0], math.prod(shape[1:]), np.dtype(dtype.str))


def read_idx(source: Source, reading: Reading) -> Matrix:
    layout = idx.read_layout(source.stream)
    reading.notes.append("Read as an idx file.")
    return Matrix(layout.width, idx.read_blocks(source.stream, layout))


def npy_header(stream: IO[bytes]) -> tuple[Shape, bool, np.dtype[np.generic]]:
    """The shape, whether the order is Fortran's, and the type."""
    with parsing(".npy array"), warnings.catch_warnings(action="ignore"):
        if npy.read_magic(stream) == (1, 0):
            return npy.read_array_header_1_0(stream)
        # NumPy reads as many bytes as a later version's header claims before it checks their number.
        length = stream.read(4)
        return npy.read_array_header_2_0(
            io.BytesIO(length + stream.read(min(int.from_bytes(length, "little"), 1 << 16)))
        )


def read_npy(source: Source) -> Matrix:
    shape, fortran, dtype = npy_header(io.BytesIO(source.head))
    layout = layout_of(shape, dtype)
    stream = source.on_disk() if fortran else source.stream
    npy_header(stream)
    return Matrix(
        layout.width, _across(stream, shape, layout) if fortran else idx.read_blocks(stream, layout)
    )


def _across(file: IO[bytes], shape: Shape, layout: idx.Layout) -> Iterator[NDArray[np.generic]]:
    """Rows of an array that is stored column by column."""
    offset, size = file.tell(), layout.dtype.itemsize
    if file.seek(0, os.SEEK_END) - offset != layout.rows * layout.width * size:
        raise ValueError(f"it is cut short or too long for the {layout.rows:,} rows that its header claims")
    step = 8 * limits.block_rows(layout.width)
    for start in range(0, layout.rows, step):
        count = min(step, layout.rows - start)
        data = bytearray()
        for column in range(layout.width):
            file.seek(offset + (column * layout.rows + start) * size)
            data += file.read(count * size)
        yield np.frombuffer(data, layout.dtype).reshape((count, *shape[1:]), order="F").reshape(count, -1)


def dense_blocks(matrix: sparse.csr_array) -> Iterator[NDArray[np.generic]]:
    rows, width = matrix.shape
    matrix.check_format()
    step = limits.block_rows(width)
    for start in range(0, rows, step):
        yield matrix[start : start + step].toarray()


def choose_array(shapes: Mapping[str, Shape], read: Callable[[str], Matrix], reading: Reading) -> Matrix:
    """The array that the user named, or else the only matrix among vectors and scalars."""
    name = reading.options.array
    matrices = [key for key, shape in shapes.items() if sum(size > 1 for size in shape) > 1] or list(shapes)
    if not shapes:
        raise ValueError("it holds no numeric array")
    if name is None and len(matrices) == 1:
        name = matrices[0]
    if name is None or name not in shapes:
        held = listed([f"{quoted(key)} {shape}" for key, shape in shapes.items()])
        raise ValueError(f"choose one of its arrays with --array: {held}")
    others = {key: partial(read, key) for key in shapes if key != name}
    beside = f", beside {listed([quoted(key) for key in others])}" if others else ""
    reading.notes.append(f"Read the array {quoted(name)} of shape {shapes[name]}{beside}.")
    return replace(read(name), others=others)
