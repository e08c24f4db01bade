"""Any file as a stream of blocks of finite float64 rows."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from regretcheck.readers import limits
from regretcheck.readers.columns import Columns
from regretcheck.readers.formats import read_file
from regretcheck.readers.reading import Block, Cells, Matrix, Reading, ReadOptions, blaming
from regretcheck.readers.table import Table


class Rows:
    """Iterate once for the blocks. `notes`, on how the file was read, are complete after the last."""

    def __init__(self, dim: int, blocks: Iterator[Block], reading: Reading) -> None:
        self.name, self.dim, self.notes = reading.name, dim, reading.notes
        self._blocks, self._reading = blocks, reading

    def __iter__(self) -> Iterator[Block]:
        count = 0
        with blaming(self.name):
            for block in self._blocks:
                if len(block):
                    count += len(block)
                    yield block
            self._reading.finish(count)

    def share_read(self) -> float | None:
        """Roughly how much of the file has been read, from 0 to 1; None for a pipe."""
        return self._reading.share_read()


@contextmanager
def start_reading(path: str | os.PathLike[str], options: ReadOptions | None) -> Iterator[Reading]:
    with ExitStack() as resources:
        name = "standard input" if str(path) == "-" else str(path)
        yield Reading(name, options or ReadOptions(), resources)


def _table_blocks(table: Table, chosen: Sequence[int]) -> Iterator[Block]:
    rows = (values for _, values in table.rows(chosen))
    while block := list(islice(rows, min(4096, limits.block_rows(len(chosen))))):
        yield np.array(block)


def finite_blocks(matrix: Matrix, chosen: Sequence[int] | None, reading: Reading) -> Iterator[Block]:
    """The chosen columns, or all, of the rows in which they are finite."""
    seen = 0
    for stored in matrix.blocks:
        with np.errstate(over="ignore", invalid="ignore"):
            block = (stored if chosen is None else stored[:, chosen]).astype(np.float64, order="C")
        finite = np.isfinite(block)
        good = finite.all(axis=1)
        for row in np.flatnonzero(~good):
            place = int(np.argmin(finite[row]))
            column = place if chosen is None else chosen[place]
            reading.reject(
                f"row {seen + row + 1}, column {column + 1}: {block[row, place]} is not a finite number"
            )
        seen += len(block)
        yield block if good.all() else block[good]


@contextmanager
def open_rows(path: str | os.PathLike[str], options: ReadOptions | None = None) -> Iterator[Rows]:
    """The numeric columns of a file, or of standard input for "-". A fault in it raises InputError."""
    with start_reading(path, options) as reading:
        with blaming(reading.name):
            found = read_file(Path(path), reading)
            if isinstance(found, Cells):
                table = Table(found, reading)
                numeric = table.choose(["number"])
                rows = Rows(len(numeric), _table_blocks(table, numeric), reading)
            else:
                spec = reading.options.columns
                chosen = None if spec is None else Columns(found.width).choose(spec)
                rows = Rows(len(chosen or range(found.width)), finite_blocks(found, chosen, reading), reading)
        yield rows
