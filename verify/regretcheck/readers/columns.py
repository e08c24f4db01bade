"""Naming and choosing columns."""

import csv
import re
from collections.abc import Mapping, Sequence

from regretcheck.readers.layout import tidy
from regretcheck.readers.reading import listed, quoted


class Columns:
    """A file's columns, of which `names` may cover some or none. Users count them from 1."""

    def __init__(self, width: int, names: Sequence[str] = ()) -> None:
        self.width = width
        self.names: Mapping[int, str] = {place: name for place, name in enumerate(names) if name}

    def describe(self, place: int) -> str:
        return f"column {place + 1}" + (f" ({quoted(self.names[place])})" if place in self.names else "")

    def name(self, place: int) -> str:
        return self.names.get(place, f"column {place + 1}")

    def _named(self, text: str) -> list[int]:
        exact = [place for place, name in self.names.items() if name == text]
        return exact or [place for place, name in self.names.items() if name.casefold() == text.casefold()]

    def find(self, text: str) -> int:
        """The column with that name, or else that number; "last" is the last."""
        text = tidy(text)
        if len(named := self._named(text)) > 1:
            raise ValueError(
                f"{quoted(text)} names columns {listed([str(j + 1) for j in named])}; give a number"
            )
        if named:
            return named[0]
        if text in ("last", "-1"):
            return self.width - 1
        if text.isdecimal() and 1 <= int(text) <= self.width:
            return int(text) - 1
        names = f", named {listed([quoted(name) for name in self.names.values()])}" if self.names else ""
        raise ValueError(f"it has no column {quoted(text)}; its columns are 1 to {self.width}{names}")

    def choose(self, spec: str) -> list[int]:
        """The columns of a list such as "height,4-7", in that order."""
        chosen: list[int] = []
        for item in map(tidy, [spec] if self._named(tidy(spec)) else next(csv.reader([spec]), [])):
            if (ends := re.fullmatch(r"(\d+)-(\d*)", item)) and not self._named(item):
                first, last = int(ends[1]), int(ends[2] or self.width)
                if not 1 <= first <= last <= self.width:
                    raise ValueError(f"the range {item} is not within its columns, 1 to {self.width}")
                chosen.extend(range(first - 1, last))
            else:
                chosen.append(self.find(item))
        if not chosen:
            raise ValueError("--columns names no column")
        return list(dict.fromkeys(chosen))
