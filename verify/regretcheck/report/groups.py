"""Figures that set a group of claims against measurement. A paper lists its own in `figures.GROUPS`."""

import importlib
import importlib.util
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regretcheck.engine import Claim, Curve, Finding, Plot, Trial
from regretcheck.engine.survey import measure


@dataclass(frozen=True)
class Group:
    """Groups of one title, from several papers, make one figure."""

    title: str
    # What is drawn, in Markdown. It gives no verdict, as those are computed.
    caption: str
    claims: Sequence[Claim]
    # Is given the findings of `claims`, by id.
    panels: Callable[[Trial, Mapping[str, Finding]], Sequence[Plot]]


def groups_of(paper: str) -> Sequence[Group]:
    module = f"regretcheck.claims.{paper}.figures"
    return importlib.import_module(module).GROUPS if importlib.util.find_spec(module) else ()


def sides(claim: Claim, views: Iterable[Any], left: str, right: str) -> tuple[Curve, Curve]:
    """The claim's own two sides under these labels, in each round that meets its hypotheses."""
    series = measure(claim.inequalities[0], views)
    rounds = [t for t, _ in series]
    failing = [index for index, (_, found) in enumerate(series) if found.violated]
    return (
        Curve(left, rounds, [found.left for _, found in series], violations=failing),
        Curve(right, rounds, [found.right for _, found in series], "bound"),
    )


def digits(trial: Trial, count: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Some of scikit-learn's 8 × 8 digits, shuffled and scaled to length 1, and their labels."""
    from regretlab.datasets import load_dataset

    data = load_dataset("digits")
    chosen = trial.generator("digits").permutation(len(data.labels))[:count]
    rows = np.asarray(data.features[chosen], dtype=float)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), data.labels[chosen]


def with_vacuity(plot: Plot) -> Plot:
    """Say, in the label of each bound, where it is above the plot's trivial bound."""
    trivial = next((curve for curve in plot.curves if curve.role == "trivial"), None)
    if trivial is None:
        return plot

    def labelled(curve: Curve) -> Curve:
        above = np.greater_equal(curve.y, np.interp(curve.x, trivial.x, trivial.y))
        if curve.role != "bound" or not above.any():
            return curve
        rounds = np.asarray(curve.x)[above]
        where = "throughout" if above.all() else f"from round {rounds[0]:,.0f} to {rounds[-1]:,.0f}"
        return replace(curve, label=f"{curve.label}: vacuous {where}")

    return replace(plot, curves=[labelled(curve) for curve in plot.curves])
