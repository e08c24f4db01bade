"""A record as plots, for its figure and for the report."""

from dataclasses import replace

import numpy as np

from regretcheck.engine.results import Curve, Plot
from regretcheck.experiments.definition import Experiment
from regretcheck.experiments.fidelity import departures, describe_scale
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import Standing


def plots_of(record: Record, protocol: Experiment | None) -> list[Plot]:
    """Regret against the round beside regret against cost; or both against a widely swept parameter."""
    name = record.experiment.title or record.experiment.name
    name += "" if record.profile == "full" else f", profile {record.profile}"
    title = f"{name}{' (no reproduction)' if departures(record, protocol) else ''}: {describe_scale(record)}"
    final, cost = "final regret, 95% interval", "CPU milliseconds a round"
    if sweep := _wide_sweep(record):
        parameter, groups = sweep
        regrets, costs = [], []
        for method, group in groups.items():
            x = [float(each.swept[parameter]) for each in group]
            regrets.append(_banded(method, x, [s.curve[-1] for s in group], [s.margin[-1] for s in group]))
            costs.append(Curve(method, x, [1000 * record.seconds_per_round(each) for each in group]))
        return [
            Plot(title, parameter, final, regrets, log_x=True),
            Plot("The time of a round", parameter, cost, costs, log_x=True, log_y=True),
        ]
    bars = [
        Curve(
            each.label,
            [1000 * record.seconds_per_round(each)] * 3,
            [max(each.curve[-1] + side * each.margin[-1], 0) for side in (-1, 0, 1)],
        )
        for each in record.standings
    ]
    ends = [end for bar in bars for end in bar.y]
    far_apart = 0 < 20 * min(ends) < max(ends)  # one poor method would flatten the others
    playoff = f"{name}: a playoff of {record.playoff_runs:,} further runs"
    return [
        _growth(title, record, record.standings),
        Plot(f"{name}: regret against the time of a round", cost, final, bars, log_x=True, log_y=far_apart),
        *([_growth(playoff, record, record.playoff)] if record.playoff else []),
    ]


def _growth(title: str, record: Record, standings: list[Standing]) -> Plot:
    labels, regrets = [each.label for each in record.standings], []
    for each in standings:
        curve = _banded(each.label, [0, *record.rounds], [0, *each.curve], [0, *each.margin])
        regrets.append(replace(curve, place=labels.index(each.label)))
    return Plot(title, "round", "cumulative regret, 95% interval", regrets)


def _wide_sweep(record: Record) -> tuple[str, dict[str, list[Standing]]] | None:
    """The parameter that every method sweeps over three or more positive values, and each method's sweep."""
    groups: dict[str, list[Standing]] = {}
    for each in record.standings:
        if not any(not isinstance(value, str) and value > 0 for value in each.swept.values()):
            return None
        groups.setdefault(each.method, []).append(each)
    parameters = {name for each in record.standings for name in each.swept}
    return (parameters.pop(), groups) if len(parameters) == 1 and min(map(len, groups.values())) > 2 else None


def _banded(label: str, x: list[float], mean: list[float], margin: list[float]) -> Curve:
    lower = np.maximum(np.subtract(mean, margin), 0)
    return Curve(label, x, mean, band=(lower.tolist(), np.add(mean, margin).tolist()))
