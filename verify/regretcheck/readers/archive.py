"""Zip files: NumPy's .npz, dense or from scipy.sparse, and a zipped single file."""

import math
import warnings
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from regretcheck.readers import limits
from regretcheck.readers.arrays import Shape, choose_array, dense_blocks, layout_of, npy_header, read_npy
from regretcheck.readers.reading import Matrix, Reading, parsing
from regretcheck.readers.source import Source
from regretlab.datasets import idx


def open_member(archive: ZipFile, name: str) -> IO[bytes]:
    with parsing("zip file"):
        return archive.open(name)


class _Vector:
    """A stored array, read from front to back."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._name, self._stream = name, open_member(archive, f"{name}.npy")
        shape, _, self.dtype = npy_header(self._stream)
        self.shape: Shape = shape

    def take(self, count: int, kinds: str) -> NDArray[np.generic]:
        if self.dtype.kind not in kinds or count < 0:
            raise ValueError(f"the sparse matrix's {self._name!r} is damaged, or not of real numbers")
        size = count * self.dtype.itemsize
        limits.check_held("one block of rows", size)
        if len(data := self._stream.read(size)) < size:
            raise ValueError(f"the sparse matrix's {self._name!r} is cut short")
        return np.frombuffer(data, self.dtype)

    def finish(self) -> None:
        """Read to the end, where zip checks its checksum."""
        while self._stream.read(1 << 20):
            pass


def _csr_blocks(archive: ZipFile, layout: idx.Layout) -> Iterator[NDArray[np.generic]]:
    ends, indices, data = (_Vector(archive, name) for name in ("indptr", "indices", "data"))
    bounds = ends.take(1, "iu").astype(np.int64)
    step = limits.block_rows(layout.width)
    for start in range(0, layout.rows, step):
        count = min(step, layout.rows - start)
        bounds = np.concatenate([bounds[-1:], ends.take(count, "iu").astype(np.int64)])
        stored = int(bounds[-1]) - int(bounds[0])
        parts = (
            data.take(stored, "biuf").astype(float),
            indices.take(stored, "iu").astype(np.int64),
            bounds - bounds[0],
        )
        yield from dense_blocks(sparse.csr_array(parts, shape=(count, layout.width)))
    for vector in (ends, indices, data):
        vector.finish()


def _read_sparse(archive: ZipFile, file: IO[bytes], shapes: dict[str, Shape], reading: Reading) -> Matrix:
    if shapes["shape"] != (2,):
        raise ValueError("its sparse array is not a matrix")
    shape = tuple(_Vector(archive, "shape").take(2, "iu").tolist())
    layout = layout_of(shape, _Vector(archive, "data").dtype)
    form = _Vector(archive, "format").take(1, "SU").astype(str)[0]
    reading.notes.append(f"Read as a scipy.sparse matrix of shape {shape}.")
    if form == "csr":
        return Matrix(layout.width, _csr_blocks(archive, layout))
    size = sum(math.prod(shapes[name]) * max(8, _Vector(archive, name).dtype.itemsize) for name in shapes)
    limits.check_held("a sparse matrix that is not stored as CSR", size + 8 * layout.rows)
    file.seek(0)
    with parsing("sparse matrix"), warnings.catch_warnings(action="ignore"):
        matrix = sparse.load_npz(file)
        if isinstance(matrix, sparse.csc_array | sparse.csc_matrix | sparse.bsr_array | sparse.bsr_matrix):
            matrix.check_format()  # conversion trusts the indices
        return Matrix(layout.width, dense_blocks(sparse.csr_array(matrix)))


def read_npz(archive: ZipFile, file: IO[bytes], source: Source, reading: Reading) -> Matrix:
    names = [member.removesuffix(".npy") for member in archive.namelist()]
    shapes = {name: _Vector(archive, name).shape for name in names}
    if {"format", "shape", "data"} <= shapes.keys():
        return _read_sparse(archive, file, shapes, reading)
    return choose_array(
        shapes, lambda name: read_npy(source.inner(open_member(archive, f"{name}.npy"))), reading
    )
