"""Tests that residuals are i.i.d. N(0, 1). Each p-value is exact, and Bonferroni's bound joins them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from regretcheck.conform.script import Floats

_CUTS = np.array([-3, -2.2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2.2, 3])


class Departure(NamedTuple):
    p_value: float
    words: str
    cause: str


def worst_departure(plain: Floats, turned: Floats) -> Departure:
    """Residuals by (chain, read, coordinate), in two bases. Under the law, P(p_value ≤ a) ≤ a.

    A large fault trips later tests too, so those beyond doubt rank by their order here.
    """
    departures = [
        *_means(turned),
        *_correlations(plain),
        *_variances(plain, "coordinate"),
        *_variances(turned, "eigenvector of V number"),
        _shape(plain),
    ]
    worst = min(departures, key=lambda departure: max(departure.p_value, 1e-12))
    return worst._replace(p_value=min(worst.p_value * len(departures), 1.0))


def _least(p_values: Floats) -> tuple[float, tuple[int, ...]]:
    """The least p-value times their number, and its index. A NaN comes of 0/0 or overflow, and fails."""
    cleaned = np.nan_to_num(p_values, nan=0.0)
    index = np.unravel_index(cleaned.argmin(), cleaned.shape)
    return float(cleaned[index]) * cleaned.size, tuple(map(int, index))


def _normal_tails(scores: Floats) -> Floats:
    return np.asarray(2 * special.ndtr(-abs(scores)))


def _means(residuals: Floats) -> Iterator[Departure]:
    cause = "the drift is wrong: check the gradient 2(Vθ − b), the step size and the number of steps"
    means = residuals.mean(axis=0)
    p_value, (read, axis) = _least(_normal_tails(means * np.sqrt(len(residuals))))
    words = f"the mean of draw {read + 1} is {abs(means[read, axis]):.3g} standard deviations off"
    yield Departure(p_value, words, cause)
    p_value = float(special.chdtrc(means.size, len(residuals) * (means**2).sum()))
    yield Departure(np.nan_to_num(p_value), "the means of the draws are off, taken together", cause)


def _variances(residuals: Floats, axis_name: str) -> Iterator[Departure]:
    chains, reads, dim = residuals.shape
    squares = (residuals**2).sum(axis=0)
    late = reads // 2
    groups = (
        ("", squares.sum(keepdims=True).ravel(), squares.size),
        (f" from draw {late + 1} on", squares[late:].sum(keepdims=True).ravel(), squares[late:].size),
        (" in draw {}", squares.sum(axis=1), dim),
        (f" along {axis_name} {{}}", squares.sum(axis=0), reads),
    )
    for place, sums, terms in groups:
        freedom = chains * terms
        p_value, (index,) = _least(
            2 * np.minimum(special.chdtr(freedom, sums), special.chdtrc(freedom, sums))
        )
        words = f"the variance{place.format(index + 1)} is {sums[index] / freedom:.3g} times the law's"
        yield Departure(p_value, words, "the noise has the wrong size: each step adds √(2η/β)·N(0, I)")


def _correlations(residuals: Floats) -> Iterator[Departure]:
    """Given v, the sum of u·v over ‖v‖ is N(0, 1), so long as no residual is in both u and v."""
    _, reads, dim = residuals.shape
    for start in range(min(reads - 1, 2)):
        earlier, later = residuals[:, start:-1:2], residuals[:, start + 1 :: 2]
        p_value, _ = _least(_normal_tails(np.array([(earlier * later).sum() / np.linalg.norm(earlier)])))
        cause = "noise is reused from round to round, or a round does not start where the last one ended"
        yield Departure(p_value, "successive draws have correlated residuals", cause)
    if dim > 1:
        flat = residuals.reshape(-1, dim)
        products = flat.T @ flat
        first, second = np.triu_indices(dim, 1)
        p_value, (pair,) = _least(_normal_tails(products[first, second] / np.sqrt(products[second, second])))
        words = f"coordinates {first[pair] + 1} and {second[pair] + 1} have correlated residuals"
        yield Departure(p_value, words, "the noise is not isotropic: draw one normal for each coordinate")


def _shape(residuals: Floats) -> Departure:
    count, shares = residuals.size, special.ndtr(_CUTS)
    below = np.searchsorted(np.sort(residuals, axis=None), _CUTS)
    tails = np.minimum(special.bdtr(below, count, shares), special.bdtr(count - below, count, 1 - shares))
    p_value, (cut,) = _least(2 * tails)
    words = f"{below[cut] / count:.2%} of the residuals lie below {_CUTS[cut]:g}, against {shares[cut]:.2%}"
    return Departure(p_value, words, "the noise is not Gaussian, or θ is clipped")
