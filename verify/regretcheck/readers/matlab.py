"""MATLAB's .mat files, up to version 7."""

import math
import warnings

import numpy as np
from scipy import io, sparse

from regretcheck.readers import limits
from regretcheck.readers.arrays import choose_array, dense_blocks, layout_of
from regretcheck.readers.reading import Matrix, Reading, parsing
from regretcheck.readers.source import Source

_NUMERIC = {
    "double",
    "single",
    "logical",
    "sparse",
    *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)),
}


def read_mat(source: Source, reading: Reading) -> Matrix:
    file = source.on_disk()
    with parsing(".mat file"):
        # Cells and structs are never opened, so their nesting costs nothing.
        arrays = {name: (shape, kind) for name, shape, kind in io.whosmat(file) if kind in _NUMERIC}

    def read(name: str) -> Matrix:
        shape, kind = arrays[name]
        layout = layout_of(shape, np.dtype(float))
        limits.check_held(f"the array {name!r}", 8 * (layout.rows if kind == "sparse" else math.prod(shape)))
        with parsing(".mat file"), warnings.catch_warnings(action="ignore"):
            array = io.loadmat(file, variable_names=[name])[name]
            if sparse.issparse(array):
                array.check_format()
        layout_of(shape, array.dtype)
        if sparse.issparse(array):
            return Matrix(layout.width, dense_blocks(sparse.csr_array(array)))
        step = limits.block_rows(layout.width)
        return Matrix(
            layout.width, (array[i : i + step].reshape(-1, layout.width) for i in range(0, len(array), step))
        )

    return choose_array({name: shape for name, (shape, _) in arrays.items()}, read, reading)
