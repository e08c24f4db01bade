"""A script: copy one array from the .mat file on standard input to an .npz file on standard output.

It runs in a process of its own because SciPy's compiled reader can crash on a damaged file.
"""

import sys
from typing import Any

import numpy as np
from scipy import io, sparse

if __name__ == "__main__":
    name = sys.argv[1]
    file: Any = sys.stdin.buffer
    array: Any = io.loadmat(file, variable_names=[name])[name]
    if sparse.issparse(array):
        compressed: Any = array
        if compressed.format == "csc":
            compressed.check_format()  # conversion trusts the indices
        sparse.save_npz(sys.stdout.buffer, compressed.tocsr(), compressed=False)
    else:
        np.savez(sys.stdout.buffer, np.ascontiguousarray(array))
