"""Other libraries' linear bandits, each used in the fastest way we found: one model shared by all arms."""

import itertools

import numpy as np
from bayesianbandits import NormalRegressor
from contextualbandits.linreg import LinearRegression
from mabwiser.mab import MAB, LearningPolicy
from vowpalwabbit import Workspace

from benchmarks.timing import Entry
from benchmarks.workloads import arm_sets
from regretlab.arms import FloatArray


class ContextualBandits:
    """The Sherman–Morrison regressor inside its LinUCB, which would itself keep one for each arm."""

    def __init__(self, dim: int, single: bool) -> None:
        self._model = LinearRegression(fit_intercept=False, method="sm", use_float=single)
        self._model.fit(np.zeros((1, dim)), np.zeros(1))

    def scores(self, arms: FloatArray) -> FloatArray:
        return np.asarray(self._model.predict_ucb(arms))

    def select(self, arms: FloatArray) -> int:
        return int(self.scores(arms).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        self._model.partial_fit(x[None], np.array([reward]))


class Mabwiser:
    """Its LinUCB with a single arm, whose contexts are our arms."""

    def __init__(self, dim: int) -> None:
        self._bandit = MAB([0], LearningPolicy.LinUCB(alpha=1.0, l2_lambda=1.0))
        self._bandit.fit([0], [0.0], np.zeros((1, dim)))

    def scores(self, arms: FloatArray) -> FloatArray:
        return np.array([expectation[0] for expectation in self._bandit.predict_expectations(arms)])

    def select(self, arms: FloatArray) -> int:
        return int(self.scores(arms).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        self._bandit.partial_fit([0], [reward], x[None])


class BayesianBandits:
    """Thompson sampling from the same posterior. Its UCB takes a quantile of 1,000 such draws."""

    def __init__(self, dim: int) -> None:
        self._model = NormalRegressor(alpha=1.0, beta=1.0, random_state=0)
        self._model.fit(np.zeros((1, dim)), np.zeros(1))

    def means(self, arms: FloatArray) -> FloatArray:
        return np.asarray(self._model.predict(arms))

    def select(self, arms: FloatArray) -> int:
        return int(self._model.sample(arms).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        self._model.partial_fit(x[None], np.array([reward]))


def vowpal_wabbit(count: int, dim: int) -> Entry:
    """SquareCB on an SGD regressor, with no confidence widths. Parsing is timed; writing the text is not."""
    workspace = Workspace("--cb_explore_adf --squarecb --quiet")
    texts = [
        ["| " + " ".join(f"{index}:{value:.4g}" for index, value in enumerate(arm)) for arm in arms.tolist()]
        for arms in arm_sets(count, dim)[:2]
    ]
    sets = itertools.cycle(texts)

    def play() -> None:
        examples = workspace.parse(next(sets))
        chances = workspace.predict(examples)
        played = chances.index(max(chances))
        examples[played].set_label_string(f"0:{-(played % 2)}:{chances[played]}")
        workspace.learn(examples)
        workspace.finish_example(examples)

    return Entry("vowpalwabbit", play)
