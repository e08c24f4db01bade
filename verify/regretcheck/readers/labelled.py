"""A table with a label column, held in memory as features and classes."""

import os
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from regretcheck.readers import limits, numbers
from regretcheck.readers.columns import Columns
from regretcheck.readers.formats import read_file
from regretcheck.readers.layout import tidy
from regretcheck.readers.reading import Block, Cells, Matrix, Reading, ReadOptions, blaming, listed, quoted
from regretcheck.readers.rows import finite_blocks, start_reading
from regretcheck.readers.table import Table

_POSITION = re.compile(r"-?\d+|last")


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """Unscaled features in file order, categories one-hot, and labels that index `classes`."""

    features: Block
    labels: NDArray[np.intp]
    classes: list[str]
    feature_names: list[str]
    notes: list[str]


def _canonical(cell: str) -> tuple[float, str]:
    """A sort key and a name: numbers come first and in order, and 1.0 is the class 1."""
    text = tidy(cell)
    if (value := numbers.parse(text, ".")) is None or text.isalpha() or abs(value) >= 2**53:
        return np.inf, text
    return value, str(int(value)) if value.is_integer() else repr(value)


class _Categories:
    """One column's cells as codes. It stops counting once there are too many kinds."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._cells = array("i")

    @property
    def overflowed(self) -> bool:
        return len(self._codes) > limits.MAX_CATEGORIES

    def add(self, cell: str) -> None:
        if not self.overflowed:
            self._cells.append(self._codes.setdefault(cell, len(self._codes)))

    def coded(self, column: str, reading: Reading) -> tuple[list[str], NDArray[np.intp]]:
        """The names in order, and each row's place among them."""
        keys = [_canonical(cell) for cell in self._codes]
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        names = [name for _, name in ranks]
        spellings: dict[str, str] = {}
        for name in names:
            loose = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if (first := spellings.setdefault(loose, name)) != name:
                reading.notes.append(f"In {column}, {quoted(first)} and {quoted(name)} count as different.")
                break
        return names, np.array([ranks[key] for key in keys], np.intp)[np.asarray(self._cells)]


def _assembled(
    features: Block, names: list[str], labels: _Categories, column: str, reading: Reading
) -> LabelledTable:
    if labels.overflowed:
        raise ValueError(
            f"{column} has more than {limits.MAX_CATEGORIES:,} different values, too many for classes"
        )
    classes, codes = labels.coded(column, reading)
    if len(classes) < 2:
        raise ValueError(f"every row has the label {quoted(classes[0])}; there must be two classes or more")
    if not names:
        raise ValueError("it has no usable column beside the label")
    return LabelledTable(features, codes, classes, names, reading.notes)


def _one_hot(
    texts: dict[int, _Categories], rows: int, columns: Columns, reading: Reading
) -> Iterable[tuple[list[str], NDArray[np.intp]]]:
    encoded = []
    for place, categories in texts.items():
        column = columns.describe(place)
        names, codes = categories.coded(column, reading)
        if categories.overflowed or (reading.options.columns is None and len(names) > max(20, rows // 2)):
            reading.notes.append(f"Left out: {column}: text with too many different values.")
        elif len(names) == 1:
            reading.notes.append(f"Left out: {column}: the same text in every row.")
        else:
            encoded.append(f"{column} into {len(names)}")
            yield [f"{columns.name(place)}={name}" for name in names], codes
    if encoded:
        reading.notes.append(f"Encoded one-hot: {listed(encoded)}.")


def _from_cells(cells: Cells, label: str, reading: Reading) -> LabelledTable:
    table = Table(cells, reading, None if _POSITION.fullmatch(label) else label)
    columns = table.columns
    target = columns.find(label)
    chosen = table.choose(["number", "text"], besides=target)
    texts = {j: _Categories() for j in chosen if table.kinds[j] in ("text", "date")}
    numeric = [j for j in chosen if j not in texts]
    labels, values, rows = _Categories(), array("d"), 0
    for (line, row), found in table.rows(numeric):
        if numbers.is_missing(row[target]):
            reading.reject(f"line {line}, {columns.describe(target)}: the label is missing")
            continue
        rows += 1
        limits.check_held("the table", 8 * rows * (len(chosen) + 1))
        values.extend(found)
        labels.add(row[target])
        for place, categories in texts.items():
            categories.add(row[place])
    reading.finish(rows)

    groups = list(_one_hot(texts, rows, columns, reading))
    names = [columns.name(j) for j in numeric] + [name for group, _ in groups for name in group]
    limits.check_held("the encoded table", 8 * rows * len(names))
    features = np.zeros((rows, len(names)))
    start = len(numeric)
    features[:, :start] = np.asarray(values).reshape(rows, start)
    for group, codes in groups:
        features[np.arange(rows), start + codes] = 1
        start += len(group)
    return _assembled(features, names, labels, columns.describe(target), reading)


def _held(blocks: Iterable[NDArray[np.generic]], width: int) -> Block:
    values = array("d")
    for block in blocks:
        limits.check_held("the table", 8 * (len(values) + block.size))
        values.frombytes(block.astype(np.float64).tobytes())
    return np.asarray(values).reshape(-1, width)


def _with_labels(matrix: Matrix, labels: Matrix) -> Matrix:
    """The matrix with the other array's values as one more column."""
    rows, column = _held(matrix.blocks, matrix.width), _held(labels.blocks, 1)
    if len(rows) != len(column):
        raise ValueError(f"it has {len(column):,} labels for {len(rows):,} rows")
    return Matrix(matrix.width + 1, iter([np.hstack([rows, column])]))


def _from_matrix(matrix: Matrix, label: str, reading: Reading) -> LabelledTable:
    columns, spec = Columns(matrix.width), reading.options.columns
    if label in matrix.others:
        matrix, target, column = _with_labels(matrix, matrix.others[label]()), matrix.width, quoted(label)
    elif matrix.others and not _POSITION.fullmatch(label):
        raise ValueError(
            f"--label must be a column's number or one of {listed(list(map(quoted, matrix.others)))}"
        )
    else:
        column = columns.describe(target := columns.find(label))
    places: Sequence[int] = range(columns.width) if spec is None else columns.choose(spec)
    chosen = [j for j in places if j != target]
    values = _held(finite_blocks(matrix, [*chosen, target], reading), len(chosen) + 1)
    reading.finish(len(values))
    labels = _Categories()
    for value in values[:, -1].tolist():
        labels.add(repr(value))
    return _assembled(values[:, :-1].copy(), [columns.name(j) for j in chosen], labels, column, reading)


def read_labelled(
    path: str | os.PathLike[str], label: str, options: ReadOptions | None = None
) -> LabelledTable:
    """`label` is a column's name or number from 1, "last", another array's name, or "label" for LIBSVM."""
    with start_reading(path, options) as reading, blaming(reading.name):
        found = read_file(Path(path), reading)
        return (
            _from_cells(found, label, reading)
            if isinstance(found, Cells)
            else _from_matrix(found, label, reading)
        )
