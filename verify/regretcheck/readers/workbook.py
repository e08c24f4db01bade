"""Excel workbooks (.xlsx)."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Protocol
from zipfile import ZipFile

from regretcheck.readers import limits
from regretcheck.readers.numbers import Stored, is_number
from regretcheck.readers.reading import Cells, Reading, Record, listed, parsing, quoted


class _Sheet(Protocol):
    def reset_dimensions(self) -> None: ...
    def iter_rows(self, *, values_only: bool) -> Iterable[tuple[object, ...]]: ...


def _text(value: object) -> str:
    if value is None:
        return ""
    return Stored(value) if type(value) in (int, float) else str(value)


def _records(sheet: _Sheet) -> Iterator[Record]:
    sheet.reset_dimensions()  # many writers record a wrong size
    with parsing("workbook"):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > limits.MAX_SHEET_ROWS:
                raise ValueError(f"a sheet has more than {limits.MAX_SHEET_ROWS:,} rows")
            if any(map(str.strip, cells := [_text(value) for value in values])) and not cells[0].startswith(
                "# "
            ):
                yield number, cells


def read_workbook(archive: ZipFile, file: IO[bytes], reading: Reading) -> Cells:
    from openpyxl import load_workbook

    for part in archive.infolist():
        streamed = part.filename.startswith(("xl/worksheets/", "xl/media/", "xl/pivotCache/"))
        limit = max(
            limits.MAX_WORKBOOK_PART, limits.MAX_SHEET_EXPANSION * part.compress_size if streamed else 0
        )
        if part.file_size > limit:
            raise ValueError(
                f"its part {quoted(part.filename)} unpacks to more than {limit:,} bytes, the limit"
            )
    with parsing("workbook"), warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    reading.resources.callback(book.close)
    sheets: dict[str, _Sheet] = {sheet.title: sheet for sheet in book.worksheets}

    def numbers_in(title: str) -> int:
        return sum(is_number(cell) for _, cells in islice(_records(sheets[title]), 50) for cell in cells)

    title = reading.options.array or max(sheets, key=numbers_in, default="")
    if title not in sheets:
        raise ValueError(
            f"choose one of its sheets with --sheet: {listed([quoted(name) for name in sheets])}"
        )
    others = listed([quoted(name) for name in sheets if name != title])
    reading.notes.append(
        f"Read the sheet {quoted(title)}" + (f"; --sheet chooses {others}." if others else ".")
    )
    return Cells(_records(sheets[title]), None)
