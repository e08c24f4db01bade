"""Each sketch against its definition, written on d×d matrices."""

import math

import numpy as np
import pytest

from core.subjects import SCHEDULES, assert_close, stream
from regretlab import FD, SCFD
from regretlab.sketches import CFD, PFD, RFD


def by_definition(rows, size, schedule, spared=0):
    """B, Δ and the projector on the leading directions of the last shrink, after each row."""
    dim = rows.shape[1]
    gram, shrinkage, projector = np.zeros((dim, dim)), 0.0, np.zeros((dim, dim))
    first = {"paper": size, "empty": 2 * size, "every_round": 1}[schedule]
    for t, row in enumerate(rows, 1):
        gram = gram + np.outer(row, row)
        if schedule == "every_round" or (t >= first and (t - first) % (size + 1) == 0):
            values, vectors = (part[..., ::-1] for part in np.linalg.eigh(gram))
            delta = values[size - 1]
            values[spared:] = np.maximum(values[spared:] - delta, 0)
            gram, shrinkage = vectors * values @ vectors.T, shrinkage + delta
            projector = vectors[:, :size] @ vectors[:, :size].T
        yield gram, shrinkage, projector


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("dim", [7, 70])
def test_each_sketch_reports_its_defining_matrix_after_every_row(schedule, dim):
    rows, identity = stream(30, dim)[0], np.eye(dim)
    fd, cfd, pfd = FD(dim, 4, schedule), CFD(dim, 4, schedule), PFD(dim, 4, schedule, shrunk=2)
    scfd, rfd = SCFD(dim, 4, 0.5, schedule), RFD(dim, 4, 0.5, schedule)
    plain, sparing = by_definition(rows, 4, schedule), by_definition(rows, 4, schedule, spared=2)
    for row, (gram, shrinkage, projector), (spared_gram, *_) in zip(rows, plain, sparing, strict=True):
        for sketch in (fd, cfd, pfd, scfd, rfd):
            sketch.update(row)
        assert_close(fd.estimate(), gram)
        assert_close(scfd.estimate(), gram + (0.5 + shrinkage) * identity)
        assert_close(rfd.estimate(), gram + (0.5 + shrinkage / 2) * identity)
        assert_close(cfd.estimate(), gram + shrinkage * projector)
        assert_close(pfd.estimate(), spared_gram)


def test_pfd_shrinks_a_fifth_by_default_and_never_more_than_all():
    assert [PFD(20, size).shrunk for size in (1, 5, 6, 15)] == [1, 1, 2, 3]
    with pytest.raises(ValueError, match="shrunk"):
        PFD(20, 3, shrunk=4)


def test_a_small_shrinkage_beside_a_large_direction_keeps_its_digits():
    rotation = np.linalg.qr(stream(200, 200)[0])[0]
    sketch = SCFD(200, 2)
    sketch.update(np.array([[1e7], [1.0]]) * rotation[:2])
    assert sketch.shrinkage == pytest.approx(1.0, rel=1e-8)  # the Gram matrix would give two digits


@pytest.mark.parametrize("kind", [SCFD, RFD])
@pytest.mark.parametrize(("dim", "size", "schedule"), [(9, 3, "paper"), (9, 3, "empty"), (2, 4, "paper")])
def test_solve_and_logdet_follow_the_estimate(kind, dim, size, schedule):
    sketch, vectors = kind(dim, size, 0.3, schedule), stream(dim, 2, seed=5)[0]
    for row in stream(14, dim)[0]:
        assert_close(sketch.solve(vectors), np.linalg.solve(sketch.estimate(), vectors))
        assert_close(sketch.solve(vectors[:, 0]), np.linalg.solve(sketch.estimate(), vectors[:, 0]))
        assert_close(sketch.logdet(), np.linalg.slogdet(sketch.estimate())[1], slack=1000)
        sketch.update(row)


def test_solve_is_accurate_along_a_long_repeated_row():
    row, sketch = 2000 * np.full(16, 0.25), SCFD(16, 3, 2e-4)
    sketch.update(np.tile(row, (300, 1)))
    assert row @ sketch.solve(row) == pytest.approx(4e6 / (300 * 4e6 + 2e-4), rel=1e-12)


def test_a_singular_estimate_has_no_solution():
    sketch = SCFD(5, 3)
    sketch.update(np.tile(stream(1, 5)[0], (20, 1)))
    assert sketch.logdet() == -math.inf
    with pytest.raises(ValueError, match=r"singular.*alpha0"):
        sketch.solve(np.ones(5))
    full = SCFD(2, 3)
    full.update([[2, 0], [0, 3]])
    assert_close(full.solve([4, 9]), [1.0, 1.0])


@pytest.mark.parametrize(
    ("v", "message"), [([1, 2], "shape"), ([1, np.nan, 2], "NaN"), ([1e150] * 3, "overflow")]
)
def test_solve_refuses_a_bad_vector(v, message):
    with pytest.raises(ValueError, match=message):
        SCFD(3, 2, 1e-200).solve(v)


def test_a_merge_counts_alpha0_once():
    one, other = SCFD(3, 2, 1.0), SCFD(3, 2, 5.0)
    other.update(np.eye(3)[:2])
    assert one.logdet() == 0
    one.merge(other)
    assert one.alpha == pytest.approx(2.0)
    assert one.logdet() == pytest.approx(3 * math.log(2))
