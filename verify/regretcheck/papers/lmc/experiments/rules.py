"""What each finding predicts of its experiments."""

from collections.abc import Iterator

import numpy as np

from regretcheck.experiments import Prediction, Standings, least_regret, recorded
from regretcheck.papers.lmc import PAPER

LITTLE_WORSE = 1.25

_leads = least_regret("LMC-TS")
first_on_fixed_arms = recorded(PAPER, "lmc-linear")(_leads)
first_on_changing_arms = recorded(PAPER, "lmc-linear-changing")(_leads)
first_on_logistic = recorded(PAPER, "lmc-logistic")(_leads)
first_on_quadratic = recorded(PAPER, "lmc-quadratic")(_leads)


@recorded(PAPER, "lmc-quadratic")
def quadratic_order(standings: Standings) -> Iterator[Prediction]:
    yield from _leads(standings)
    for neural in standings.named("NeuralUCB", "NeuralTS", "Neural ε-greedy"):
        yield from map(neural.beats, standings.named("Neural-LinUCB", "LinUCB", "LinTS"))


@recorded(PAPER, "lmc-shuttle", "lmc-magic", "lmc-mushroom", "lmc-covertype")
def first_and_linear_last(standings: Standings) -> Iterator[Prediction]:
    yield from _leads(standings)
    for neural in standings.named("NeuralUCB", "NeuralTS", "Neural-LinUCB", "Neural ε-greedy"):
        yield from map(neural.beats, standings.named("LinUCB", "LinTS"))


@recorded(PAPER, "lmc-cifar10")
def first_and_slowing(standings: Standings) -> Iterator[Prediction]:
    yield from _leads(standings)
    for ours in standings.named("LMC-TS"):
        text = f"{ours.label} has less regret in the second half than in the first"
        yield Prediction(text, 2 * np.array(ours.halfway) - ours.final)


@recorded(PAPER, "lmc-steps")
def few_steps_suffice(standings: Standings) -> Iterator[Prediction]:
    finals = {each.swept.get("steps"): np.array(each.final) for each in standings.named("LMC-TS")}
    if finals.keys() >= {10, 100}:
        text = f"10 steps a round give under {LITTLE_WORSE:g} times the regret of 100"
        yield Prediction(text, LITTLE_WORSE * finals[100] - finals[10])


@recorded(PAPER, "lmc-timing")
def faster(standings: Standings) -> Iterator[Prediction]:
    for ours in standings.named("LMC-TS"):
        yield from map(ours.outruns, standings.named("NeuralTS"))
