"""What every reader is given, and the two shapes of what it gives back.

Readers raise ValueError; `blaming` adds the file's name and makes it an InputError.
"""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from regretcheck.errors import InputError

Block = NDArray[np.float64]
Record = tuple[int, list[str]]  # a line number, and that line's cells


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices. What is None is inferred from the file."""

    columns: str | None = None  # names, 1-based numbers and ranges, as in "height,4-7"
    skip_bad_rows: bool = False
    decimal: str | None = None
    header: bool | None = None
    array: str | None = None  # which array of a .npz or .mat file, or which sheet of a workbook

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', not {self.decimal!r}")


@dataclass
class Reading:
    """One pass over one file: its options, its open resources, and what the user should be told."""

    name: str
    options: ReadOptions
    resources: ExitStack
    notes: list[str] = field(default_factory=list)
    share_read: Callable[[], float | None] = lambda: None
    bad_rows: int = 0
    first_fault: str = ""

    def reject(self, fault: str) -> None:
        """Stop at a bad row, or count it if the user asked to skip such rows."""
        if not self.options.skip_bad_rows:
            raise ValueError(f"{fault}. Pass --skip-bad-rows to leave such rows out, or choose --columns")
        self.bad_rows += 1
        self.first_fault = self.first_fault or fault

    def finish(self, rows: int) -> None:
        if not rows:
            raise ValueError(f"every row is bad; {self.first_fault}" if self.bad_rows else "it has no rows")
        if self.bad_rows:
            self.notes.append(f"Bad rows skipped: {self.bad_rows:,}. The first: {self.first_fault}.")


@dataclass(frozen=True)
class Cells:
    """A text table or a sheet, without its blank rows. A sheet has no separator."""

    records: Iterator[Record]
    separator: str | None
    comment: Sequence[str] = ()  # the cells of the last comment above the table


@dataclass(frozen=True)
class Matrix:
    """A numeric array, a few rows at a time. `others` opens the arrays stored beside it."""

    width: int
    blocks: Iterator[NDArray[np.generic]]
    others: Mapping[str, Callable[[], "Matrix"]] = field(default_factory=dict)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{name}: it is damaged or cut short ({error})") from error
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"{name}: {error}") from error


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around another library's parser, which may raise anything on a damaged file."""
    try:
        yield
    except Exception as error:
        raise ValueError(
            f"it is not a readable {kind} ({str(error)[:200] or type(error).__name__})"
        ) from error


def listed(items: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def quoted(text: str) -> str:
    """Short, and with no control character that a terminal would act on."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
