"""Text files: their encoding, their lines, and the cells of a table with any usual separator."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from regretcheck.readers import limits
from regretcheck.readers.numbers import is_number, parse
from regretcheck.readers.reading import Cells, Reading, Record
from regretcheck.readers.source import Source

Line = tuple[int, str]

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# A spreadsheet's error, such as #N/A, is a cell and no comment.
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|```)")
_END_COMMENT = re.compile(r'(?<=\d)[ \t]+#\s[^"]*$')
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


# Deciding byte by byte also serves a file whose first accent comes after a million lines.
codecs.register_error("regretcheck.windows-1252", _as_windows_1252)


def _encoding(head: bytes) -> tuple[str, str]:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32", "strict"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16", "strict"
    for name, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if high.count(0) > 0.6 * len(high) and low.count(0) < 0.1 * len(low):
            return name, "strict"
    if len(_CONTROL.findall(head)) > 0.04 * len(head):
        raise ValueError("it is not text, nor a .npy, .npz, idx, .mat or .xlsx file")
    return "utf-8-sig", "regretcheck.windows-1252"


def read_lines(source: Source) -> Iterator[Line]:
    text = io.TextIOWrapper(source.stream, *_encoding(source.head))
    for number, line in enumerate(iter(lambda: text.readline(limits.MAX_LINE + 1), ""), 1):
        if len(line) > limits.MAX_LINE:
            raise ValueError(f"line {number} is longer than {limits.MAX_LINE:,} characters, the limit")
        yield number, line.replace("\0", "")


def first_lines(lines: Iterator[Line]) -> tuple[str, list[Line]]:
    """The last of the opening comments, and enough of what follows to tell the table's form."""
    comment, size = "", 0
    sample: list[Line] = []
    for number, line in lines:
        if not sample and (not line.strip() or _COMMENT.match(line)):
            comment = line.strip().lstrip("#") or comment
            continue
        sample.append((number, line))
        size += len(line)
        if len(sample) >= 200 or size > (1 << 16 if len(sample) >= 20 else limits.MAX_LINE // 8):
            break
    return comment, sample


class _Splitter:
    """Feeds csv.reader, which knows neither comments, nor line numbers, nor limits."""

    def __init__(self, lines: Iterable[Line], separator: str) -> None:
        self._lines, self._separator = lines, separator
        self._start = self._size = self._cells = 0  # of the record being read; 0 between records
        self.comments = 0

    def _feed(self) -> Iterator[str]:
        for number, line in self._lines:
            if not self._start:
                if _COMMENT.match(line):
                    self.comments += 1
                    continue
                self._start, self._size, self._cells = number, 0, 0
                line = _END_COMMENT.sub("", line) if "#" in line else line
            if self._separator == " ":
                line = re.sub(r"[ \t]{2,}|\t", " ", line).strip()
            self._size += len(line)
            self._cells += line.count(self._separator)
            if self._size > limits.MAX_LINE or self._cells > limits.MAX_COLUMNS:
                raise ValueError(
                    f"line {self._start} has more than {limits.MAX_COLUMNS:,} columns "
                    f"or {limits.MAX_LINE:,} characters, the limits"
                )
            yield line
        if self._start:
            raise csv.Error("a quotation mark is never closed")

    def __iter__(self) -> Iterator[Record]:
        try:
            for cells in csv.reader(self._feed(), delimiter=self._separator, skipinitialspace=True):
                start, self._start = self._start, 0
                if any(map(str.strip, cells)):
                    yield start, cells
        except csv.Error as error:
            raise csv.Error(f"line {self._start}: {error}") from error


class _Fit(NamedTuple):
    """How much like a table the sample looks under one separator; tuples compare in this order."""

    digits: int
    agreeing: int
    width: int
    rows: list[list[str]]


def _fit(sample: Sequence[Line], separator: str) -> _Fit:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the sample may end inside a quoted cell
        rows.extend(cells for _, cells in _Splitter(sample, separator))
    widths = Counter(len(cells) for cells in reversed(rows) if separator == " " or len(cells) > 1)
    if 2 * widths.total() < len(rows[-10:]) or not widths:
        return _Fit(0, 0, 0, [])
    width, agreeing = widths.most_common(1)[0]
    digits = sum(
        len(c.strip()) for cells in rows if len(cells) == width for c in cells[:1000] if is_number(c)
    )
    return _Fit(digits, agreeing, width, rows)


def _commas_are_decimal(spaced: _Fit, commas: _Fit, decimal: str | None) -> bool:
    """Whether lines such as "1,5 2,5", or "1,5" alone, hold decimals and not comma-separated cells."""
    cells = [cell for row in spaced.rows[-10:] if len(row) == spaced.width for cell in row if "," in cell]
    if decimal == "." or not cells or any(parse(cell, ",") is None for cell in cells):
        return False
    if spaced.width > 1 or decimal == ",":
        return True
    if (
        len(commas.rows[0]) == 1
        and re.fullmatch(r"\w+", commas.rows[0][0])
        and len(commas.rows) <= spaced.agreeing
    ):
        raise ValueError(
            f"{cells[0]!r} may be one number or two. Pass --decimal , for one or --decimal . for two"
        )
    return False


def _separator(sample: Sequence[Line], decimal: str | None) -> str:
    present = [mark for mark in "\t;|," if any(mark in line for _, line in sample)]
    fits = {mark: fit for mark in present if (fit := _fit(sample, mark)).width}
    if not fits:
        return " "
    best = max(fits, key=lambda mark: fits[mark][:2])
    if best not in ",\t":
        return best
    spaced = _fit(sample, " ")
    if best == ",":
        return " " if _commas_are_decimal(spaced, fits[best], decimal) else best
    aligned = spaced.digits > fits[best].digits and spaced.agreeing >= fits[best].agreeing
    return " " if aligned and all(map(is_number, spaced.rows[-1])) else best


def text_cells(comment: str, sample: list[Line], rest: Iterator[Line], reading: Reading) -> Cells:
    if not sample:
        raise ValueError("it has only comments and blank lines")
    separator = _separator(sample, reading.options.decimal)
    reading.notes.append(f"Read as text separated by {_SEPARATORS[separator]}.")

    def records() -> Iterator[Record]:
        splitter = _Splitter(chain(sample, rest), separator)
        yield from splitter
        if splitter.comments:
            reading.notes.append(f"Comment lines skipped inside the table: {splitter.comments:,}.")

    names = comment.split(None if separator == " " else separator, limits.MAX_COLUMNS)
    return Cells(records(), separator, names)
