"""CBSCFD and LinUCB against plain NumPy and against other libraries. The unit is a round."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dger

from benchmarks.peers import BayesianBandits, ContextualBandits, Mabwiser, vowpal_wabbit
from benchmarks.timing import Entry, Row, agreed
from benchmarks.workloads import Player, arm_sets, relative_error, rounds
from regretlab import CBSCFD, LinUCB
from regretlab.arms import FloatArray


class ShermanMorrison:
    """LinUCB with V⁻¹ updated in place, and no checks of its input."""

    def __init__(self, dim: int) -> None:
        self._inverse, self._theta = np.eye(dim, order="F"), np.zeros(dim)

    def scores(self, arms: FloatArray) -> FloatArray:
        scores: FloatArray = arms @ self._theta + np.sqrt(np.vecdot(arms @ self._inverse, arms))
        return scores

    def select(self, arms: FloatArray) -> int:
        return int(self.scores(arms).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        gain = self._inverse @ x
        weight = 1 / (1 + float(gain @ x))
        self._theta += weight * (reward - x @ self._theta) * gain
        dger(-weight, gain, gain, a=self._inverse, overwrite_a=True)


class BareProducts:
    """The passes over the arms that any round of CBSCFD needs, at the sketch's mean height."""

    def __init__(self, sketch: FloatArray) -> None:
        self._sketch = sketch

    def select(self, arms: FloatArray) -> int:
        return int(((self._sketch @ arms.T)[0] + np.vecdot(arms, arms)).argmax())

    def update(self, x: FloatArray, reward: float) -> None:
        """Learning is left out of the bound."""


def teach(players: list[Player], arms: FloatArray) -> None:
    """Fewer distinct rows than a sketch holds, so that CBSCFD must agree with LinUCB."""
    for index in range(12):
        for player in players:
            player.update(arms[index % 8], index / 12)


def peer_rounds(ours: CBSCFD | LinUCB, count: int) -> tuple[list[Entry], str]:
    dim = ours.dim
    arms = arm_sets(count, dim)[0]
    double, single = ContextualBandits(dim, single=False), ContextualBandits(dim, single=True)
    mabwiser, bayesian = Mabwiser(dim), BayesianBandits(dim)
    teach([ours, double, mabwiser, bayesian], arms)
    error = max(
        relative_error(ours.scores(arms), double.scores(arms)),
        relative_error(ours.scores(arms), mabwiser.scores(arms)),
        relative_error(arms @ ours.theta, bayesian.means(arms)),
    )
    players: dict[str, Player] = {
        "contextualbandits, float64": double,
        "contextualbandits, float32": single,
        "mabwiser": mabwiser,
        "bayesianbandits": bayesian,
    }
    entries = [rounds(name, player, count, dim) for name, player in players.items()]
    return [*entries, vowpal_wabbit(count, dim)], agreed("relative error of the scores", error, 1e-12)


def rows() -> Iterator[Row]:
    dim, count = 2000, 100
    arms = arm_sets(count, dim)[0]
    for size, goal in (10, 20), (50, 10):
        sketched, exact = CBSCFD(dim, size), ShermanMorrison(dim)
        teach([sketched, exact], arms)
        error = relative_error(sketched.scores(arms), exact.scores(arms))
        ours = rounds("CBSCFD", sketched, count, dim, warm_up=2 * size)
        rival = rounds("LinUCB by Sherman–Morrison", exact, count, dim)
        work = f"CBSCFD, a round, d = {dim:,}, {count} arms, m = {size}"
        yield Row(work, ours, [rival], goal, agreed("relative error of the scores", error, 1e-12))

    sketched = CBSCFD(dim, 10)
    rivals, agreement = peer_rounds(sketched, count)
    work = f"CBSCFD, a round, d = {dim:,}, {count} arms, m = 10"
    ours = rounds("CBSCFD", sketched, count, dim, warm_up=20)
    yield Row(work, ours, rivals, 25, agreement)
    bare = rounds("the arms' norms and their product with 16 rows", BareProducts(arms[:16]), count, dim)
    yield Row(work, ours, [bare], None, "no output to compare")

    small = LinUCB(20)
    rivals, agreement = peer_rounds(small, 50)
    ours = rounds("LinUCB", small, 50, 20, warm_up=50)
    yield Row("LinUCB, a round, d = 20, 50 arms", ours, rivals, 2, agreement)
