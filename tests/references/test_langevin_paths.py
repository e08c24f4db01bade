"""The literal loop against the printed one on the same noise, and the one-draw paths against its law."""

import numpy as np
import pytest

from references.accuracy import STREAMS, assert_accurate
from references.chains import reference_laws, reference_path, run


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize(("steps", "reach"), [(1, 0.25), (12, 0.95)])
def test_the_loop_at_every_round(name, steps, reach):
    case = (name, 4, 6, reach)
    noises, exact = reference_path(case, steps)
    for t, theta in enumerate(run(case, steps, "loop", noises)[0], 1):
        assert_accurate(theta, exact[t - 1], np.abs(exact[:t]).max(), t * steps)


# A narrow chain draws through V's eigenvectors. A wide one, or one with few steps, expands in Chebyshev's
# polynomials, and with many small steps it cuts the expansion short.
LAWS = [(name, 3, 4, 0.25, 20) for name in STREAMS] + [(name, 5, 3, 0.25, 6) for name in STREAMS]
LAWS += [("gaussian", 3, 3, reach, steps) for reach in (1e-9, 0.5, 0.99) for steps in (1, 2, 3, 7, 30)]
LAWS += [("gaussian", 1, 3, 0.25, 100), ("gaussian", 8, 2, 0.9, 11), ("gaussian", 9, 2, 0.01, 50)]


@pytest.mark.parametrize(("name", "dim", "rounds", "reach", "steps"), LAWS)
def test_one_draw_has_the_law_of_the_loop_at_every_round(name, dim, rounds, reach, steps):
    """A draw is affine in its normals, so zeros give its mean, and unit vectors a root of its covariance."""
    case = (name, dim, rounds, reach)
    for t, (mean, covariance) in enumerate(reference_laws(case, steps), 1):
        thetas, asked = run(case, steps, "auto", [[]] * t)
        assert_accurate(thetas[-1], mean, np.abs(thetas).max(), t * steps)
        units = 2.0**20 * np.eye(asked)  # large, so that subtracting the mean loses nothing
        root = np.array([run(case, steps, "auto", [[]] * (t - 1) + [unit])[0][-1] for unit in units])
        root = (root - thetas[-1]) / 2.0**20
        assert_accurate(root.T @ root, covariance, covariance.max(), steps + dim)
