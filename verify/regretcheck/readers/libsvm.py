"""LIBSVM's text format: a label, then index:value pairs."""

import io
import re
import tempfile
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from regretcheck.readers.arrays import dense_blocks, layout_of
from regretcheck.readers.reading import Matrix, Reading
from regretcheck.readers.text import Line

_START = re.compile(r"\s*[-+.\deE]+\s+(qid:\d+\s+)?\d+:[-+.\w]+(\s+\d+:|\s*(#|$))")


def is_libsvm(sample: Sequence[Line]) -> bool:
    # A row of zeros is a label alone.
    rows = [line for _, line in sample if len(line.partition("#")[0].split(None, 1)) > 1]
    return 2 * sum(bool(_START.match(line)) for line in rows) > len(rows)


def _chunks(lines: Iterator[Line]) -> Iterator[list[Line]]:
    chunk: list[Line] = []
    size = 0
    for line in lines:
        chunk.append(line)
        size += len(line[1]) + 64
        if size > 1 << 20:
            yield chunk
            chunk, size = [], 0
    yield chunk


def _parsed(
    chunk: Sequence[Line], reading: Reading
) -> Iterator[tuple[sparse.csr_matrix, NDArray[np.float64]]]:
    """The chunk's good rows and their labels. Halving finds the line of a fault."""
    from sklearn.datasets import load_svmlight_file

    try:
        text = "".join(line for _, line in chunk).encode()
        rows, labels = load_svmlight_file(io.BytesIO(text), zero_based=True)
        if not (finite := np.isfinite(rows.data)).all():
            raise ValueError(f"the value at index {rows.indices[np.argmin(finite)]} is not finite")
    except (ValueError, OverflowError, IndexError) as error:
        if len(chunk) == 1:
            reading.reject(f"line {chunk[0][0]} is not a LIBSVM row ({str(error)[:120]})")
            return
        yield from _parsed(chunk[: len(chunk) // 2], reading)
        yield from _parsed(chunk[len(chunk) // 2 :], reading)
    else:
        yield rows, labels


def read_libsvm(lines: Iterator[Line], reading: Reading) -> Matrix:
    # The width is known only at the end, so the parsed rows wait on disk.
    row_file, label_file = (reading.resources.enter_context(tempfile.TemporaryFile()) for _ in range(2))  # noqa: SIM115
    count, first, last = 0, 1, 1
    for chunk in _chunks(lines):
        for rows, labels in _parsed(chunk, reading):
            count += 1
            first, last = int(rows.indices.min(initial=first)), int(rows.indices.max(initial=last))
            for part in (rows.data, rows.indices, rows.indptr):
                np.save(row_file, part)
            np.save(label_file, labels)
    width = layout_of((0, last + 1 - first), np.dtype(float)).width
    reading.notes.append(f"Read as LIBSVM with indices from {first}; the labels are not a column.")
    size = row_file.tell()
    row_file.seek(0)
    label_file.seek(0)
    reading.share_read = lambda: row_file.tell() / max(size, 1)

    def blocks() -> Iterator[NDArray[np.generic]]:
        for _ in range(count):
            data, indices, ends = (np.load(row_file) for _ in range(3))
            yield from dense_blocks(
                sparse.csr_array((data, indices - first, ends), shape=(len(ends) - 1, width))
            )

    return Matrix(
        width, blocks(), {"label": lambda: Matrix(1, (np.load(label_file)[:, None] for _ in range(count)))}
    )
