"""Corners of the linear Langevin chain."""

import numpy as np
import pytest

from references.accuracy import assert_accurate
from regretlab import LMCTS
from regretlab.langevin import DivergenceError, chebyshev


def test_the_default_step_halves_the_distance_along_the_top_eigenvector():
    chain = LMCTS(1, reg=1.0, inverse_temperature=1e300, steps=1)
    chain.update([2], 5)
    assert_accurate(chain.sample(), [1], 1, 1)


def test_a_step_at_the_limit_is_refused_with_the_limit():
    with pytest.raises(DivergenceError, match=r"1/λmax\(V\) = 0\.25"):
        LMCTS(2, reg=4.0, step_size=0.25).sample()


@pytest.mark.parametrize(("dim", "step_size", "decompositions"), [(3, 0.2, 1), (40, 0.2, 0), (20, 1e-3, 0)])
def test_v_is_decomposed_only_where_an_expansion_would_cost_more(dim, step_size, decompositions, monkeypatch):
    chain, calls = LMCTS(dim, step_size=step_size, steps=100, seed=0), []
    spectrum = chain._equations.spectrum
    monkeypatch.setattr(chain._equations, "spectrum", lambda: calls.append(1) or spectrum())
    chain.sample()
    assert len(calls) == decompositions


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
def test_clenshaw_sums_the_series_at_any_scale_and_for_many_chains(scale):
    values, terms = np.array([0.5, 1.5]), np.arange(10.0).reshape(5, 2)
    exact = np.polynomial.chebyshev.chebval(1 - 0.7 * values, terms, tensor=False)
    summed = chebyshev.clenshaw(terms * scale**0.5, np.diag(values) / scale, 0.7 * scale)
    assert_accurate(summed / scale**0.5, exact, 10, 5)
    stacked = chebyshev.stacked_clenshaw(terms[:, None].copy(), np.diag(values)[None], np.array([[0.7]]))
    assert_accurate(stacked[0], exact, 10, 5)


@pytest.mark.parametrize(("reach", "steps"), [(0.25, 400), (1.0, 150), (0.01, 50)])
def test_a_short_expansion_is_the_power_that_it_stands_for(reach, steps):
    x, table = np.linspace(-1, 1, 41), chebyshev.expansion(reach, steps)
    assert_accurate(
        np.polynomial.chebyshev.chebval(x, table[:, 0]), (1 - reach + reach * x) ** steps, 1, steps
    )
    assert len(table) < 8 * np.sqrt(reach * steps) + 10


def test_a_table_that_chains_share_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        chebyshev.expansion(0.25, 10)[0, 0] = 0
