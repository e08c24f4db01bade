"""FD and SCFD against Algorithm 1 in 256 bits, at every round."""

import numpy as np
import pytest

from references.accuracy import SCHEDULES, STREAMS, assert_accurate
from references.traces import sketch_trace
from regretlab import FD, SCFD

# Narrow rows are shrunk by an SVD; wide ones through their Gram matrix, or by QR if that would lose digits.
CASES = [(name, 5, 3, schedule) for name in STREAMS for schedule in SCHEDULES]
CASES += [(name, 66, 2, "paper") for name in STREAMS]
CASES += [(name, 44, 3, "empty") for name in ("gaussian", "nearly low rank", "turned ties")]
CASES += [("gaussian", dim, size, s) for dim, size in [(1, 1), (3, 1), (3, 3), (2, 4)] for s in SCHEDULES]


@pytest.mark.parametrize(("name", "dim", "size", "schedule"), CASES)
def test_every_round(name, dim, size, schedule):
    reg, probe, rounds = sketch_trace(name, dim, size, schedule)
    plain, sketch, energy = FD(dim, size, schedule), SCFD(dim, size, reg, schedule), 0.0
    for t, exact in enumerate(rounds, 1):
        energy += exact.row @ exact.row
        for fast in (plain, sketch):
            fast.update(exact.row)
            assert fast.rows.shape == exact.rows.shape
            assert_accurate(fast.rows.T @ fast.rows, exact.rows.T @ exact.rows, energy, t)
            assert_accurate(fast.shrinkage, exact.shrinkage, energy, t)
        assert_accurate(plain.estimate(), exact.rows.T @ exact.rows, energy, t)
        estimate = exact.rows.T @ exact.rows + exact.alpha * np.eye(dim)
        assert_accurate(sketch.estimate(), estimate, energy + reg, t)
        # The root, not the whole condition number: this is what a backward stable method on Z attains.
        condition = np.sqrt(1 + energy / exact.alpha)
        assert_accurate(sketch.alpha, exact.alpha, condition * exact.alpha, t)
        assert_accurate(
            sketch.solve(probe), exact.solution, condition * abs(probe).max() / exact.alpha, t + dim
        )
        assert_accurate(sketch.logdet(), exact.logdet, dim * (condition + abs(np.log(exact.alpha))), t)
