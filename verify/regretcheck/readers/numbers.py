"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from regretcheck.readers.reading import quoted

_MISSING = re.compile(r"|\?|n/?a|<na>|-?nan|null|[+-]?inf(inity)?|#[A-Z/0]+[!?]|#N/A", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}([-/. ])(\d{1,2}|[A-Za-z]{3,9})\1\d{1,4}([ T].*)?|\d{1,2}:\d\d(:\d\d.*)?")
_TRUTH = {"true": 1.0, "false": 0.0}
_TYPOGRAPHY = str.maketrans("\u2212\uff0d\uff0e\u00a0\u202f\u2009\u2019", "--.   '")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?P<group>[{other} '])\d{{3}}(?:(?P=group)\d{{3}})*)(?:{fraction})?"
        rf"|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, other, fraction in ((".", ",", r"\.\d*"), (",", ".", r",\d+"))
}
_NOT_PLAIN = {mark: re.compile(rf"[^0-9eE+\- {mark or ''}]") for mark in (".", ",", None)}


class Stored(str):
    """A number that a workbook holds as one, so that no decimal mark applies to it."""


def parse(cell: str, mark: str) -> float | None:
    if isinstance(cell, Stored):
        return float(cell)
    text = cell.strip()
    text = text if text.isascii() else text.translate(_TYPOGRAPHY)
    if match := _SPELLINGS[mark].fullmatch(text):
        return float(text.replace(match["group"] or " ", "").replace(mark, "."))
    return _TRUTH.get(text.lower())


def is_number(cell: str) -> bool:
    return cell.isdecimal() or parse(cell, ".") is not None or parse(cell, ",") is not None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.strip()) is not None


def is_text(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell.strip()) is not None


def plain_numbers(cells: Sequence[str], mark: str | None) -> list[float] | None:
    """The quick way for a row of ordinary finite numbers; None for any other row."""
    if _NOT_PLAIN[mark].search("".join(cells)):
        return None
    try:
        values = list(map(float, [cell.replace(",", ".") for cell in cells] if mark == "," else cells))
    except ValueError:
        return None
    return values if math.isfinite(sum(values)) else None


def decimal_mark(cells: Iterable[tuple[int, str]], separator: str | None) -> str | None:
    """The mark that these cells, each with its line, show. None if all are whole numbers."""
    votes: Counter[str] = Counter()
    unclear = None
    for line, cell in cells:
        if "." in cell or "," in cell:
            point, comma = parse(cell, "."), parse(cell, ",")
            if (point is None) != (comma is None):
                votes["." if comma is None else ","] += 1
            elif point != comma and (unclear is None or "," in cell):
                unclear = line, cell
    if votes:
        return votes.most_common(1)[0][0]
    if unclear is None:
        return None
    line, cell = unclear
    if "." in cell or separator == ";":
        return "." if "." in cell else ","
    raise ValueError(
        f"line {line}: the comma in {quoted(cell)} may mark decimals or thousands. "
        "Pass --decimal , for the first or --decimal . for the second"
    )
