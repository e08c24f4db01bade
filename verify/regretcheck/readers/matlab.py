"""MATLAB's .mat files, up to version 7."""

import math
import os
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from regretcheck.readers import limits
from regretcheck.readers.archive import read_npz
from regretcheck.readers.arrays import choose_array, layout_of
from regretcheck.readers.reading import Matrix, Reading, ReadOptions, parsing, quoted
from regretcheck.readers.source import Source

_INTEGERS = (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
_NUMERIC = {"double", "single", "logical", "sparse", *_INTEGERS}
_CONVERTER = Path(__file__).with_name("mat_to_npz.py")


def read_mat(source: Source, reading: Reading) -> Matrix:
    from scipy.io import whosmat

    file: Any = source.on_disk()
    with parsing(".mat file"), warnings.catch_warnings(action="ignore"):
        # Cells and structs are never opened, so their nesting costs nothing.
        arrays = {name: (shape, kind) for name, shape, kind in whosmat(file) if kind in _NUMERIC}

    def read(name: str) -> Matrix:
        shape, kind = arrays[name]
        rows = layout_of(shape, np.dtype(float)).rows
        limits.check_held(f"the array {quoted(name)}", 8 * (rows if kind == "sparse" else math.prod(shape)))
        copy = reading.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        command = [sys.executable, "-P", "-W", "ignore", str(_CONVERTER), name]
        done = subprocess.run(command, stdin=file, stdout=copy, stderr=subprocess.PIPE, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "its reader crashed"
            raise ValueError(f"it is not a readable .mat file ({cause[:200]})")
        size = copy.seek(0, os.SEEK_END)
        reading.share_read = lambda: copy.tell() / size
        quiet = replace(reading, options=ReadOptions(), notes=[])
        return read_npz(reading.resources.enter_context(ZipFile(copy)), copy, source, quiet)

    return choose_array({name: shape for name, (shape, _) in arrays.items()}, read, reading)
