"""SCFD against the printed algorithm, incremental PCA, and its own matrix products. The unit is a row."""

from collections.abc import Iterator

import numpy as np
from sklearn.decomposition import IncrementalPCA

from benchmarks.timing import Entry, Row, agreed
from benchmarks.workloads import gaussian_rows, relative_error
from regretlab import SCFD
from regretlab.arms import FloatArray

DIM, SIZE = 2000, 50
BLOCK = SIZE + 1  # the rows between two shrinks
WORK = f"SCFD, a row, d = {DIM:,}, m = {SIZE}"


def full_svd_sketch(stream: FloatArray) -> tuple[FloatArray, float]:
    """Algorithm 1 in a preallocated buffer. The SVD is of the tall transpose, where LAPACK is faster."""
    buffer, filled, alpha = np.zeros((2 * SIZE, DIM)), SIZE, 0.0
    for row in stream:
        buffer[filled] = row
        filled += 1
        if filled == 2 * SIZE:
            vectors, singular, _ = np.linalg.svd(buffer.T, full_matrices=False)
            filled, delta = SIZE - 1, singular[SIZE - 1] ** 2
            buffer[:filled] = (vectors[:, :filled] * np.sqrt(singular[:filled] ** 2 - delta)).T
            alpha += delta
    return buffer[:filled], alpha


def our_sketch(stream: FloatArray) -> SCFD:
    sketch = SCFD(DIM, SIZE)
    sketch.update(stream)
    return sketch


def incremental_pca(stream: FloatArray, batch: int) -> FloatArray:
    components: FloatArray = IncrementalPCA(SIZE, batch_size=batch).fit(stream).components_
    return components


def rows() -> Iterator[Row]:
    stream = gaussian_rows(20 * BLOCK, DIM)
    stream[:, :5] *= 100  # a few strong directions, on which the methods can agree
    stream -= stream.mean(axis=0)
    ours, sketch = Entry("SCFD", lambda: our_sketch(stream), len(stream)), our_sketch(stream)

    printed, alpha = full_svd_sketch(stream)
    error = relative_error(sketch.estimate(), printed.T @ printed + alpha * np.eye(DIM))
    rival = Entry("Algorithm 1 with a full SVD", lambda: full_svd_sketch(stream), len(stream))
    yield Row(WORK, ours, [rival], 5, agreed("relative error of V̂", error, 1e-12))

    leading = np.linalg.svd(sketch.rows, full_matrices=False)[2][:5]
    cosines = np.linalg.svd(leading @ incremental_pca(stream, BLOCK)[:5].T, compute_uv=False)
    rival = Entry("IncrementalPCA, 51 rows a batch", lambda: incremental_pca(stream, BLOCK), len(stream))
    larger = Entry(
        "IncrementalPCA, 102 rows a batch", lambda: incremental_pca(stream, 2 * BLOCK), len(stream)
    )
    yield Row(
        WORK, ours, [rival, larger], 8, agreed("1 − cosine of the top 5 directions", 1 - cosines[-1], 1e-4)
    )

    buffer, mixing = stream[: 2 * SIZE], gaussian_rows(SIZE - 1, 2 * SIZE)
    rival = Entry("its two matrix products alone", lambda: (buffer @ buffer.T, mixing @ buffer), BLOCK)
    yield Row(WORK, ours, [rival], 0.5, "no output to compare")

    def with_eigensolver() -> object:
        return np.linalg.eigh(buffer @ buffer.T), mixing @ buffer

    rival = Entry("those and the 100×100 eigensolver", with_eigensolver, BLOCK)
    yield Row(WORK, ours, [rival], None, "no output to compare")
