"""The idx format of MNIST: a big-endian header, then one array in row-major order."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

MAX_WIDTH = 10_000_000
_BLOCK_BYTES = 1 << 20
_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


@dataclass(frozen=True)
class Layout:
    """What a header says of the rows after it. Every axis but the first is flattened."""

    rows: int
    width: int
    dtype: np.dtype[np.number]

    def __post_init__(self) -> None:
        if self.rows < 0 or not 0 < self.width <= MAX_WIDTH:
            raise ValueError(
                f"the header claims {self.rows:,} rows of {self.width:,} values; "
                f"a row may have 1 to {MAX_WIDTH:,}"
            )


def is_idx(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _TYPES and start[3] > 0


def read_layout(stream: IO[bytes]) -> Layout:
    magic = stream.read(4)
    if not is_idx(magic):
        raise ValueError("it does not start with an idx header")
    axes = magic[3]
    sizes = stream.read(4 * axes)
    if len(sizes) < 4 * axes:
        raise ValueError("the idx header is cut short")
    rows, *others = struct.unpack(f">{axes}I", sizes)
    return Layout(rows, math.prod(others), np.dtype(_TYPES[magic[2]]))


def read_blocks(stream: IO[bytes], layout: Layout) -> Iterator[NDArray[np.number]]:
    """The rows a block at a time, so that memory follows what the file holds and not what it claims."""
    row_bytes = layout.width * layout.dtype.itemsize
    step = max(1, _BLOCK_BYTES // row_bytes)
    for start in range(0, layout.rows, step):
        wanted = min(step, layout.rows - start) * row_bytes
        data = stream.read(wanted)
        if len(data) < wanted:
            found = start + len(data) // row_bytes
            raise ValueError(f"it is cut short: the header claims {layout.rows:,} rows and {found:,} follow")
        yield np.frombuffer(data, layout.dtype).reshape(-1, layout.width)
    if stream.read(1):
        raise ValueError(f"it goes on after the {layout.rows:,} rows that its header claims")
