"""Corners of FD and SCFD that a comparison on ordinary streams leaves open."""

import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from references.accuracy import assert_accurate, stream
from regretlab import FD, SCFD
from regretlab.sketches.shrink import left_spectrum

ROWS = stream("gaussian", 7, 3, 24)[0]
LARGEST = sys.float_info.max


def fed(rows, size=3, kind=SCFD, **settings):
    sketch = kind(rows.shape[1], size, **settings)
    sketch.update(rows)
    return sketch


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_batch_is_its_rows(form):
    sketch = SCFD(7, 3, 0.0, "paper")
    for row in ROWS:
        sketch.update(row)
    assert_accurate(fed(form(ROWS)).estimate(), sketch.estimate(), 100, len(ROWS))
    assert (fed(ROWS, kind=FD).shrinkage, sketch.schedule) == (pytest.approx(sketch.alpha), "paper")


def test_a_merge_feeds_the_nonzero_rows_of_the_other_and_adds_the_shrinkages():
    sketch, other = fed(ROWS[:9]), fed(np.r_[ROWS[9:20], np.zeros((1, 7))])
    expected = fed(np.r_[ROWS[:9], other.rows[:-1]])
    sketch.merge(other)
    assert_accurate(sketch.rows, expected.rows, 10, 20)
    assert_accurate(sketch.shrinkage, expected.shrinkage + other.shrinkage, 100, 20)


@pytest.mark.parametrize(
    ("other", "message"),
    [(FD(7, 3), "FD into SCFD"), (SCFD(6, 3), "dim 6 into one of dim 7"), (SCFD(7, 2), "size 2 into")],
)
def test_a_merge_says_why_it_is_refused(other, message):
    with pytest.raises((TypeError, ValueError), match=message):
        SCFD(7, 3).merge(other)


@pytest.mark.parametrize("last", ["update", "merge"])
def test_energy_is_counted_with_alpha0_across_updates_and_merges(last):
    row = np.sqrt([[0.3 * LARGEST, 0]])
    sketch = fed(row, alpha0=0.2 * LARGEST)
    sketch.merge(fed(row))
    with pytest.raises(ValueError, match="more than a float can hold"):
        sketch.update(row) if last == "update" else sketch.merge(fed(row))


def test_rows_that_underflow_are_refused_only_if_nothing_else_is_there():
    faint = np.full((1, 2), 1e-170)
    with pytest.raises(ValueError, match="too small"):
        fed(faint, kind=FD)
    with pytest.raises(ValueError, match="too small"):
        fed(faint)
    assert fed(faint, alpha0=1.0).alpha == 1
    assert fed(0 * faint).alpha == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: FD(0, 1), "dim"),
        (lambda: FD(1, 0), "size"),
        (lambda: FD(1, 1, "never"), "schedule"),
        (lambda: FD(10**7, 10**6), "the sketch"),
        (lambda: FD(10**6, 1).estimate(), "the estimate"),
        (lambda: SCFD(1, 1, -1), "alpha0"),
        (lambda: FD(2, 1).update([1, np.nan]), r"\bx\b"),
        (lambda: SCFD(2, 1, 1).solve(["a", "b"]), r"\bv\b"),
        (lambda: SCFD(2, 1, 1).solve([1, np.nan]), r"\bv\b"),
        (lambda: SCFD(2, 1, 1e-300).solve([1e100, 1]), "solution"),
    ],
)
def test_a_refusal_names_its_subject(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(("field", "value"), [("_filled", -1), ("_filled", 6), ("_shrinkage", -0.5)])
def test_a_restored_state_is_checked(field, value):
    sketch = SCFD(7, 3, schedule="empty")
    sketch._restored()
    setattr(sketch, field, value)
    with pytest.raises(ValueError, match="out of range"):
        sketch._restored()


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
@pytest.mark.parametrize(("least", "singular"), [(1e-15, True), (1e-13, False)])
def test_without_alpha0_an_eigenvalue_at_the_level_of_rounding_is_zero(scale, least, singular):
    sketch = fed(np.diag([1, 0.5, least]) * scale, size=4, schedule="empty")
    assert (sketch.logdet() == -np.inf) == singular


def test_a_shrink_of_fewer_directions_than_size_leaves_no_stale_row():
    sketch = fed(ROWS[:, :1], size=4)
    assert_accurate(sketch.estimate(), ROWS[:, :1].T @ ROWS[:, :1], 30, len(ROWS))


@pytest.mark.parametrize(
    ("tail", "alpha", "scale", "by_gram"),
    [
        (0.1, 0, 1, True),
        (1e-5, 1e-3, 1, True),
        (1e-5, 0, 1, False),
        (1e-5, 0, 1e3, False),
        (0.1, 0, 1e-140, False),
    ],
)
def test_wide_rows_go_through_their_gram_matrix_unless_that_loses_digits(
    tail, alpha, scale, by_gram, monkeypatch
):
    shapes, svd = [], np.linalg.svd
    monkeypatch.setattr(np.linalg, "svd", lambda a, **options: shapes.append(a.shape) or svd(a, **options))
    singular = scale * np.array([1, 0.5, tail, tail / 2, tail / 4, tail / 8])
    assert_accurate(left_spectrum(singular[:, None] * np.eye(6, 50), 3, alpha)[1], singular, singular, 1)
    assert shapes == ([] if by_gram else [(6, 6)])
