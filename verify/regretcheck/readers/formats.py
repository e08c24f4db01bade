"""Telling a file's format by its first bytes, so that standard input and misnamed files work too."""

import re
from itertools import chain
from pathlib import Path
from zipfile import ZipFile

from regretcheck.readers.archive import open_member, read_npz
from regretcheck.readers.arrays import NPY_MAGIC, read_idx, read_npy
from regretcheck.readers.libsvm import is_libsvm, read_libsvm
from regretcheck.readers.matlab import read_mat
from regretcheck.readers.reading import Cells, Matrix, Reading, listed, parsing, quoted
from regretcheck.readers.source import Source, open_source
from regretcheck.readers.text import first_lines, read_lines, text_cells
from regretcheck.readers.workbook import read_workbook
from regretlab.datasets.idx import is_idx

_UNREAD = {
    rb"\x80[\x02-\x05]": "a pickle, which could run code and is never loaded. Write it with numpy.save",
    rb"MATLAB 7\.3": "a version 7.3 .mat file. Save it with -v7",
    rb"\x89HDF": "an HDF5 file. Write the array with numpy.save",
    rb"PAR1[\x00-\x1f]|ARROW1\0": "a Parquet or Arrow file. Write it as CSV or with numpy.save",
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or an encrypted one. Save it as .xlsx or CSV",
    rb"(?s).{257}ustar": "a tar archive. Unpack it, and name one of its files",
    rb"\x1f\x9d|\x28\xb5\x2f\xfd": "packed by compress or zstd. Unpack it, or pipe it in",
    rb"%%MatrixMarket": "a Matrix Market file. Write it with scipy.sparse.save_npz",
    rb'\s*(\[\s*[\[{]|\{\s*")': "JSON. Write it as CSV or with numpy.save",
}


def _read_zip(source: Source, reading: Reading) -> Cells | Matrix:
    file = source.on_disk()
    with parsing("zip file"):
        archive = reading.resources.enter_context(ZipFile(file))
    names = [
        name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")
    ]
    if "xl/workbook.xml" in names:
        return read_workbook(archive, file, reading)
    if all(name.endswith(".npy") for name in archive.namelist()):
        return read_npz(archive, file, source, reading)
    if len(names) != 1:
        raise ValueError(
            f"it is a zip file of {listed([quoted(name) for name in names])}; unpack it, and name one"
        )
    return _read(source.inner(open_member(archive, names[0])), reading)


def _read(source: Source, reading: Reading) -> Cells | Matrix:
    head = source.head
    if not head:
        raise ValueError("it is empty")
    for magic, kind in _UNREAD.items():
        if re.match(magic, head):
            raise ValueError(f"it is {kind}")
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_zip(source, reading)
    if head.startswith(NPY_MAGIC):
        reading.notes.append("Read as a .npy array.")
        return read_npy(source)
    # Version 4 has no signature.
    if head[124:128] in (b"\0\1IM", b"\1\0MI") or (reading.name.lower().endswith(".mat") and 0 in head[:4]):
        return read_mat(source, reading)
    if is_idx(head):
        return read_idx(source, reading)
    lines = read_lines(source)
    comment, sample = first_lines(lines)
    if is_libsvm(sample):
        return read_libsvm(chain(sample, lines), reading)
    return text_cells(comment, sample, lines, reading)


def read_file(path: Path, reading: Reading) -> Cells | Matrix:
    return _read(open_source(path, reading), reading)
