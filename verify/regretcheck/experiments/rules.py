"""What each published finding predicts of a record: differences, run by run, that should be positive."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from regretcheck.experiments.record import Record, Standing
from regretlab.arms import FloatArray

FAR_SLOWER = 2.0
LITTLE_WORSE = 1.25


@dataclass(frozen=True)
class Prediction:
    """`reading` names a choice that the paper leaves open. A verdict must be the same for every reading."""

    text: str
    by_run: FloatArray
    reading: str = ""

    def reversed(self) -> "Prediction":
        return Prediction(self.text, -self.by_run, self.reading)


Rule: TypeAlias = Callable[[Record], Iterator[Prediction]]


def _below(ours: Standing, theirs: Standing, reading: str = "") -> Prediction:
    text = f"{ours.label} has less regret than {theirs.label}"
    return Prediction(text, np.subtract(theirs.final, ours.final), reading)


def _named(record: Record, *methods: str) -> list[Standing]:
    return [each for each in record.standings if each.method in methods]


def _rivals(record: Record, ours: Standing) -> list[Standing]:
    """The other methods, sketches at the same size."""
    return [
        each for each in record.standings if each.method != ours.method and each.swept in ({}, ours.swept)
    ]


def least_regret(method: str) -> Rule:
    return lambda record: (
        _below(ours, theirs, ours.label)
        for ours in _named(record, method)
        for theirs in _rivals(record, ours)
    )


def sketch_times(record: Record) -> Iterator[Prediction]:
    for cbrap in _named(record, "CBRAP"):
        sketches = [each for each in _named(record, "CBSCFD", "SOFUL") if each.swept == cbrap.swept]
        for slow in _named(record, "LinUCB"):
            for fast in (*sketches, cbrap):
                text = f"{slow.label} takes over {FAR_SLOWER:g} times the seconds of {fast.label}"
                excess = np.array(slow.total_seconds) - FAR_SLOWER * np.array(fast.total_seconds)
                yield Prediction(text, excess, cbrap.label)
        for slow in sketches:
            yield _faster(cbrap, slow, cbrap.label)


def _faster(fast: Standing, slow: Standing, reading: str = "") -> Prediction:
    text = f"{fast.label} takes fewer seconds than {slow.label}"
    return Prediction(text, np.subtract(slow.total_seconds, fast.total_seconds), reading)


def steadiest(record: Record) -> Iterator[Prediction]:
    spreads = {
        method: _log_spread(np.array([each.final for each in standings]))
        for method in ("CBSCFD", "LinUCB", "SOFUL")
        if (standings := _named(record, method))
    }
    if (ours := spreads.pop("CBSCFD", None)) is not None:
        for method, theirs in spreads.items():
            yield Prediction(
                f"ln(most ÷ fewest mistakes over λ) is less for CBSCFD than for {method}", theirs - ours
            )


def _log_spread(mistakes: FloatArray) -> FloatArray:
    """Jackknife pseudo-values of ln(max ÷ min) of the rows' means, which stand in for values by run."""
    runs = mistakes.shape[1]
    totals = mistakes.sum(axis=1, keepdims=True) + 1  # one more mistake keeps the logarithm finite
    whole, without_one = (np.log(sums.max(axis=0) / sums.min(axis=0)) for sums in (totals, totals - mistakes))
    return np.asarray(runs * whole - (runs - 1) * without_one)


def _lmc_leads(record: Record) -> Iterator[Prediction]:
    for ours in _named(record, "LMC-TS"):
        yield from (_below(ours, theirs) for theirs in _rivals(record, ours))


def lmc_first_linear_last(record: Record) -> Iterator[Prediction]:
    yield from _lmc_leads(record)
    for neural in _named(record, "NeuralUCB", "NeuralTS", "Neural-LinUCB", "Neural ε-greedy"):
        yield from (_below(neural, linear) for linear in _named(record, "LinUCB", "LinTS"))


def quadratic_order(record: Record) -> Iterator[Prediction]:
    yield from _lmc_leads(record)
    for neural in _named(record, "NeuralUCB", "NeuralTS", "Neural ε-greedy"):
        yield from (_below(neural, worse) for worse in _named(record, "Neural-LinUCB", "LinUCB", "LinTS"))


def lmc_first_and_slowing(record: Record) -> Iterator[Prediction]:
    yield from _lmc_leads(record)
    for ours in _named(record, "LMC-TS"):
        text = f"{ours.label} has less regret in the second half than in the first"
        yield Prediction(text, 2 * np.array(ours.halfway) - ours.final)


def few_steps_suffice(record: Record) -> Iterator[Prediction]:
    finals = {each.swept.get("steps"): np.array(each.final) for each in _named(record, "LMC-TS")}
    if finals.keys() >= {10, 100}:
        text = f"10 steps a round give under {LITTLE_WORSE:g} times the regret of 100"
        yield Prediction(text, LITTLE_WORSE * finals[100] - finals[10])


def lmc_is_faster(record: Record) -> Iterator[Prediction]:
    return (
        _faster(ours, theirs) for ours in _named(record, "LMC-TS") for theirs in _named(record, "NeuralTS")
    )


# For each claim: the experiments that bear on it, and its rule.
RULES: dict[str, tuple[tuple[str, ...], Rule]] = {
    "scfd.exp-synthetic-regret": (("scfd-synthetic",), least_regret("CBSCFD")),
    "scfd.exp-time": (("scfd-synthetic",), sketch_times),
    "scfd.exp-classification": (("scfd-mnist", "scfd-cifar10"), least_regret("CBSCFD")),
    "scfd.exp-robustness": (("scfd-robustness",), steadiest),
    "lmc.exp-linear-fixed": (("lmc-linear",), least_regret("LMC-TS")),
    "lmc.exp-linear": (("lmc-linear-changing",), least_regret("LMC-TS")),
    "lmc.exp-logistic": (("lmc-logistic",), least_regret("LMC-TS")),
    "lmc.exp-quadratic": (("lmc-quadratic",), quadratic_order),
    "lmc.exp-uci": (("lmc-shuttle", "lmc-magic", "lmc-mushroom", "lmc-covertype"), lmc_first_linear_last),
    "lmc.exp-cifar": (("lmc-cifar10",), lmc_first_and_slowing),
    "lmc.exp-few-steps": (("lmc-steps",), few_steps_suffice),
    "lmc.table-2": (("lmc-timing",), lmc_is_faster),
}
