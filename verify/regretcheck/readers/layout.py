"""Telling from a table's first rows where its data starts, and what each column holds."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from regretcheck.readers.numbers import is_date, is_missing, is_number, is_text
from regretcheck.readers.reading import Cells, Reading, Record

Kind = Literal["number", "text", "date", "index", "empty"]

_INDEX_NAMES = {"id", "index", "idx", "row", "#", "no."}
_DATE_NAMES = {"date", "datetime", "timestamp"}


@dataclass(frozen=True)
class Layout:
    start: int  # the place of the first data row in the sample
    names: list[str]  # "" for a column that has none
    kinds: list[Kind]


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def fitted(cells: list[str], width: int, padded: bool) -> list[str] | None:
    """Exactly `width` cells, or None for a ragged row. A sheet's short rows are `padded`."""
    if len(cells) < width:
        return cells + [""] * (width - len(cells)) if padded else None
    return None if any(map(str.strip, cells[width:])) else cells[:width]


def _filled_width(cells: list[str]) -> int:
    return next(place for place in range(len(cells), 0, -1) if cells[place - 1].strip())


def _width(rows: Sequence[list[str]], padded: bool) -> int:
    if padded:
        return max(map(_filled_width, rows))
    # Of equally common lengths the first row with a number decides, since a title may come first.
    lengths = Counter(map(len, sorted(rows, key=lambda cells: not any(map(is_number, cells[:100])))))
    common = lengths.most_common(1)[0][0]
    return max(_filled_width(cells) for cells in rows if len(cells) == common)


def _kind(cells: Iterable[str]) -> Kind:
    present = [cell for cell in cells if is_number(cell) or not is_missing(cell)]
    if not present:
        return "empty"
    if 2 * sum(map(is_number, present)) >= len(present):
        return "number"
    return "date" if 2 * sum(map(is_date, present)) >= len(present) else "text"


def _kinds(rows: Sequence[list[str]]) -> list[Kind]:
    return [_kind(column) for column in zip(*rows, strict=True)]


def _rises(cells: Sequence[str], step: int | None = None) -> bool:
    """Whether these are whole numbers that rise, by `step` if it is given."""
    if not all(cell.strip().isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return all(b - a == step if step else b > a for a, b in pairwise(map(int, cells)))


def _numbered_header(row: list[str], below: Sequence[list[str]], numeric: Sequence[int]) -> bool:
    """Whether columns are named 0, 1, 2, as pandas does by default, or by years."""
    places = [j for j in numeric if is_number(row[j])]
    names = [row[j] for j in places]
    if not (below and names and _rises(names, 1) and (int(names[0]) == 0 or 1900 <= int(names[0]) <= 2100)):
        return False
    if not row[0].strip() and _rises([cells[0] for cells in below]):
        return True
    under = [below[0][j] for j in places]
    fractions = all(not cell.strip().lstrip("-").isdecimal() for cell in under) and len(names) > 1
    named = any(is_text(row[j]) for j in numeric) and len(names) > 1
    return fractions or named or (len(names) >= 8 and not _rises(under, 1))


def _text_header(row: list[str], below: Sequence[list[str]]) -> bool:
    """In a table with no numbers: whether the row's cells differ, and never come again in their columns."""
    return len(set(row)) == len(row) and not any(
        a == b for cells in below for a, b in zip(row, cells, strict=True)
    )


def _header(rows: dict[int, list[str]], numeric: Sequence[int], forced: bool) -> int | None:
    """The place of the header among the rows of full width, if there is one."""
    full = next((i for i, row in rows.items() if numeric and all(is_number(row[j]) for j in numeric)), None)
    above = {i: row for i, row in rows.items() if full is None or i <= full}
    filled = {i: sum(map(bool, map(str.strip, row))) for i, row in above.items()}
    # Titles and group names fill fewer cells than the header, and a row of units comes after it.
    for i in sorted(above, key=lambda i: -filled[i])[:20]:
        row, below = rows[i], [cells for place, cells in rows.items() if place > i]
        if 2 * filled[i] <= len(numeric):
            break
        if not numeric:
            return i if forced or not below or _text_header(row, below) else None
        if any(is_text(row[j]) for j in numeric) and not any(is_number(row[j]) for j in numeric):
            if not any(all(is_number(cell) or is_missing(cell) for cell in rows[k]) for k in rows if k < i):
                return i
        elif _numbered_header(row, below, numeric):
            return i
    return next(i for i in above if 2 * filled[i] > max(filled.values())) if forced else None


def _is_title(cells: list[str], width: int, kinds: Sequence[Kind]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) == width or not is_text(filled[0]):
        return False
    return kinds[0] == "number" or len(filled) == 1 or ("number" in kinds and not any(map(is_number, filled)))


def _short_header(title: Record, below: Sequence[list[str]], width: int, separator: str | None) -> list[str]:
    """The names in a line of another width just above the data, or none if it is a title."""
    line, cells = title
    if len(cells) < 2 or not all(map(is_text, cells)) or separator is None:
        return []
    row_names = [row[0] for row in below]
    if len(cells) == width - 1 and (_rises(row_names, 1) or all(map(is_text, row_names))):
        return ["", *cells]  # R writes no name over its row names
    if separator != " " and not any(" " in cell.strip() for cell in cells):
        raise ValueError(
            f"line {line} names {len(cells)} columns, but the rows have {width}. "
            "If it is a title, pass --no-header"
        )
    return []


def _refined(kind: Kind, name: str, first: bool, cells: Sequence[str]) -> Kind:
    name = name.casefold()
    if kind != "empty" and ((first and not name) or name.startswith("unnamed: 0")):
        return "index"
    if kind == "number" and name in _INDEX_NAMES:
        return "index" if _rises([cell.removesuffix(".0") for cell in cells if is_number(cell)]) else kind
    return "date" if kind == "number" and name in _DATE_NAMES else kind


def infer_layout(sample: Sequence[Record], table: Cells, reading: Reading, known_name: str | None) -> Layout:
    """The first row that holds `known_name`, a column that the user named, is the header."""
    padded, wanted = table.separator is None, reading.options.header
    width = _width([cells for _, cells in sample], padded)
    rows = {i: row for i, (_, cells) in enumerate(sample) if (row := fitted(cells, width, padded))}
    kinds = _kinds(list(rows.values())[len(rows) // 2 :])
    numeric = [j for j, kind in enumerate(kinds) if kind == "number"]
    header = None if wanted is False else _header(rows, numeric, bool(wanted))
    if known_name and wanted is not False and (header is None or not numeric):
        name = tidy(known_name).casefold()
        naming = (i for i, row in rows.items() if any(tidy(cell).casefold() == name for cell in row))
        header = next((i for i in naming if i < 20), header)
    if header is not None:
        start, names = header + 1, rows[header]
    else:
        start, names = next((i for i, (_, c) in enumerate(sample) if not _is_title(c, width, kinds)), 0), []
    body = [row for i, row in rows.items() if i >= start]
    if not body:
        raise ValueError("it has a header and no rows")
    if not names and start and wanted is not False:
        names = _short_header(sample[start - 1], body, width, table.separator)
    reading.notes.append(f"Line {sample[start - 1][0]} is the header." if names else "There is no header.")
    if titles := start - bool(names):
        reading.notes.append(f"Title lines skipped: {titles}.")

    kinds = _kinds(body)
    if names:
        first = next((j for j in range(width) if names[j].strip() or kinds[j] != "empty"), 0)
        kinds = [
            _refined(kinds[j], tidy(names[j]), j == first, [row[j] for row in body]) for j in range(width)
        ]
    elif len(table.comment) == width and not start:
        names = list(table.comment)  # numpy.savetxt writes its header as a comment
    return Layout(start, [tidy(name) for name in names] or [""] * width, kinds)
