"""Tests of a sample against a known law. Each statistic raises a false alarm with probability below 10⁻⁹."""

import numpy as np
import scipy.stats

FALSE_ALARM = 1e-9


def is_standard_normal(white):
    """Tests the mean, and the spread along axes and diagonals. 4,000 draws expose a variance 25 % off."""
    count, dim = white.shape
    axes = np.eye(dim)
    diagonals = [(axes[i] + axes[j]) / np.sqrt(2) for i in range(dim) for j in range(i)]
    squares = np.square(white @ np.vstack([axes, *diagonals]).T).sum(axis=0)
    low, high = scipy.stats.chi2(count).interval(1 - FALSE_ALARM)
    centred = count * np.square(white.mean(axis=0)).sum() < scipy.stats.chi2(dim).isf(FALSE_ALARM)
    return bool(centred and low < squares.min() and squares.max() < high)


def whiten(draws, mean, covariance):
    return np.linalg.solve(np.linalg.cholesky(covariance), (draws - mean).T).T


def one_round_law(start, gram, moment, step_size, beta, steps):
    """The mean and covariance of the last iterate, followed step by step."""
    contraction = np.eye(len(gram)) - 2 * step_size * gram
    mean, covariance = start, 0 * gram
    for _ in range(steps):
        mean = mean @ contraction + 2 * step_size * moment
        covariance = contraction @ covariance @ contraction + 2 * step_size / beta * np.eye(len(gram))
    return mean, covariance
