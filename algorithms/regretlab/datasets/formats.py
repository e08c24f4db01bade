"""Parsers of the data sets' original files. Each raises ValueError on a damaged one."""

import gzip
import io
import tarfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray

from regretlab.datasets import idx

# The largest original, all of CIFAR-10, unpacks to 184 MB.
MAX_BYTES = 1 << 29
_CIFAR_RECORD = 1 + 3 * 32 * 32


def contents(path: Path) -> bytes:
    """The file's bytes, unpacked if it is gzipped."""
    data = io.BytesIO()
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        while chunk := stream.read(1 << 20):
            if data.tell() + len(chunk) > MAX_BYTES:
                raise ValueError(f"it holds more than {MAX_BYTES:,} bytes")
            data.write(chunk)
    if not data.tell():
        raise ValueError("it is empty")
    return data.getvalue()


def idx_rows(data: bytes, width: int) -> NDArray[np.number]:
    stream = io.BytesIO(data)
    layout = idx.read_layout(stream)
    if layout.width != width or layout.dtype != np.uint8 or not layout.rows:
        raise ValueError(
            f"it should hold rows of {width} bytes, not {layout.rows} of {layout.width} × {layout.dtype}"
        )
    return np.concatenate(list(idx.read_blocks(stream, layout)))


def cifar_records(data: bytes) -> NDArray[np.uint8]:
    """One row for each image: its label, then its red, green and blue planes."""
    if len(data) % _CIFAR_RECORD:
        raise ValueError(f"its {len(data):,} bytes are not a whole number of {_CIFAR_RECORD:,}-byte records")
    return np.frombuffer(data, np.uint8).reshape(-1, _CIFAR_RECORD)


def tar_members(data: bytes, names: Sequence[str]) -> bytes:
    """The named files of an archive, joined in that order. Nothing is written to disk."""
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        members = {PurePosixPath(m.name).name: m for m in archive if m.isfile() and not m.issparse()}
        if absent := [name for name in names if name not in members]:
            raise ValueError(f"the archive lacks {absent[0]}")
        return b"".join(file.read() for name in names if (file := archive.extractfile(members[name])))


def text_columns(
    data: bytes, separator: str | None, width: int, dtype: str, label_first: bool = False
) -> tuple[NDArray[np.generic], NDArray[np.str_]]:
    """The `width` features and the label of each line of a table with no header."""
    if not data.strip():
        raise ValueError("it has no rows")
    fields = [("features", dtype, (width,)), ("label", "U2", ())]
    record = np.dtype(fields[::-1] if label_first else fields)
    table = np.loadtxt(
        io.BytesIO(data), record, comments=None, delimiter=separator, ndmin=1, encoding="ascii"
    )
    return table["features"], table["label"]
