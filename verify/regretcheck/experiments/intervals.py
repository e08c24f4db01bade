"""Student's intervals for a mean over runs. Given differences run by run, they are paired intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from regretlab.arms import FloatArray

FALSE_ALARM = 0.05


def mean_and_margin(by_run: ArrayLike, comparisons: int = 1) -> tuple[FloatArray, FloatArray]:
    """The mean over the first axis and half its interval; `comparisons` such intervals hold together."""
    values = np.asarray(by_run, dtype=np.float64)
    quantile = stdtrit(len(values) - 1, 1 - FALSE_ALARM / (2 * comparisons))
    return values.mean(axis=0), quantile * values.std(axis=0, ddof=1) / np.sqrt(len(values))
