import numpy as np
import pytest

from regretcheck.readers import ReadOptions, open_rows


@pytest.fixture
def save(tmp_path):
    def save(data, name="rows"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    """The rows of a file with these contents, as lists. `read.notes` then holds what was said of it."""

    def read(data, name="rows", **options):
        with open_rows(save(data, name), ReadOptions(**options)) as rows:
            matrix = np.vstack(list(rows))
        assert matrix.dtype == np.float64
        assert matrix.shape[1] == rows.dim
        read.notes = " ".join(rows.notes)
        return matrix.tolist()

    return read
