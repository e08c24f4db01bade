"""The rows of a text table or a sheet, with every cell of a numeric column checked."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

from regretcheck.readers import numbers
from regretcheck.readers.columns import Columns
from regretcheck.readers.layout import fitted, infer_layout
from regretcheck.readers.reading import Cells, Reading, Record, listed, quoted

_TOTALS = {"total", "totals", "grand total", "sum"}


def _sample(records: Iterator[Record]) -> list[Record]:
    sample: list[Record] = []
    cells = size = 0
    for record in records:
        sample.append(record)
        cells, size = cells + len(record[1]), size + sum(map(len, record[1]))
        if len(sample) >= 1000 or size > 1 << 26 or cells > (1 << 15 if len(sample) >= 20 else 1 << 21):
            break
    return sample


def _without_totals(records: Iterator[Record], reading: Reading) -> Iterator[Record]:
    last = next(records, None)
    if last is None:
        return
    for record in records:
        yield last
        last = record
    first, *others = (cell for cell in last[1] if cell.strip())
    if first.strip(" :").casefold() in _TOTALS and any(map(numbers.is_number, others)):
        reading.notes.append(f"Line {last[0]} is left out as a row of totals.")
    else:
        yield last


class Table:
    """Knows its columns from the first rows; `rows` then reads it, once."""

    def __init__(self, cells: Cells, reading: Reading, known_name: str | None = None) -> None:
        records = _without_totals(cells.records, reading)
        if not (sample := _sample(records)):
            raise ValueError("it has no rows")
        layout = infer_layout(sample, cells, reading, known_name)
        self.kinds = layout.kinds
        self.columns = Columns(len(layout.kinds), layout.names)
        self._sample, self._rest = sample[layout.start :], records
        self._separator, self._reading, self._mark = cells.separator, reading, reading.options.decimal

    def choose(self, kinds: Sequence[str], besides: int | None = None) -> list[int]:
        """The user's columns, or else all of these kinds, with a note of the others."""
        if (spec := self._reading.options.columns) is not None:
            return [j for j in self.columns.choose(spec) if j != besides]
        places = [j for j in range(self.columns.width) if j != besides]
        chosen = [j for j in places if self.kinds[j] in kinds]
        others = [
            f"{self.columns.describe(j)}: {self.kinds[j]}" for j in places if self.kinds[j] not in kinds
        ]
        if others and not chosen:
            raise ValueError(f"it has no column of {' or '.join(kinds)} values ({listed(others)})")
        # A date or a key stored as a plain number cannot be told from a measurement, but by the user.
        if names := [quoted(self.columns.names[j]) for j in chosen if j in self.columns.names]:
            self._reading.notes.append(f"Used: {listed(names)}.")
        if others:
            self._reading.notes.append(f"Left out: {listed(others, 50)}. --columns chooses.")
        return chosen

    def rows(self, numeric: Sequence[int]) -> Iterator[tuple[Record, list[float]]]:
        """Each good row, with the values of its `numeric` columns."""
        width = self.columns.width
        self._settle_mark(
            [(line, cells[j]) for line, cells in self._sample for j in numeric if j < len(cells)]
        )
        inferred = self._reading.options.columns is None
        empty = [j for j, kind in enumerate(self.kinds) if kind == "empty" and inferred]
        for line, found in chain(self._sample, self._rest):
            cells = found if len(found) == width else fitted(found, width, self._separator is None)
            if cells is None:
                column = min(len(found), width) + 1
                self._reading.reject(
                    f"line {line}, column {column}: the row has {len(found)} cells, not {width}"
                )
                continue
            if late := [j for j in empty if numbers.is_number(cells[j])]:
                raise ValueError(
                    f"line {line}, {self.columns.describe(late[0])} has a number, but the rows above "
                    "have none. Choose --columns without it, or with it and --skip-bad-rows"
                )
            chosen = [cells[j] for j in numeric]
            values = numbers.plain_numbers(chosen, self._mark) or self._spelled_out(line, numeric, chosen)
            if values is not None:
                yield (line, cells), values

    def _settle_mark(self, cells: Sequence[tuple[int, str]]) -> None:
        if self._mark is None:
            self._mark = numbers.decimal_mark(cells, self._separator)
            if self._mark == ",":
                self._reading.notes.append("Commas mark decimals.")

    def _spelled_out(self, line: int, places: Sequence[int], cells: Sequence[str]) -> list[float] | None:
        self._settle_mark([(line, cell) for cell in cells])
        values = []
        for place, cell in zip(places, cells, strict=True):
            value = numbers.parse(cell, self._mark or ".")
            if value is None or not math.isfinite(value):
                self._reading.reject(
                    f"line {line}, {self.columns.describe(place)}: {self._fault(cell, value)}"
                )
                return None
            values.append(value)
        return values

    def _fault(self, cell: str, value: float | None) -> str:
        if not cell.strip():
            return "the cell is empty"
        if value is not None:
            return f"{quoted(cell)} is too large for a float"
        if numbers.is_number(cell):
            return f"{quoted(cell)} is not a number when the decimal mark is {self._mark!r} (see --decimal)"
        return f"{quoted(cell)} is not a {'finite ' if numbers.is_missing(cell) else ''}number"
