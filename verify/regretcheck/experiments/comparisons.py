"""A rule's predictions on one record, as paired intervals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regretcheck.engine import InputError, Verdict
from regretcheck.engine.user_code import describe_error
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import Rule, Standing, Standings
from regretlab.arms import FloatArray


@dataclass(frozen=True)
class Comparison:
    """A paired interval for a difference that the paper says is positive."""

    text: str
    reading: str
    mean: float
    margin: float
    level_within: float  # the experiment's margin, if the difference is shown to be smaller; else 0

    @property
    def verdict(self) -> Verdict:
        if abs(self.mean) <= self.margin:
            return "refuted" if self.level_within else "undecided"
        return "holds" if self.mean > 0 else "refuted"

    def __str__(self) -> str:
        answer = {"holds": "yes", "refuted": "no", "undecided": "open"}[self.verdict]
        if self.level_within and abs(self.mean) <= self.margin:
            answer = f"no, any lead is under {100 * self.level_within:g}%"
        return f"{self.text}: {answer} ({self.mean:+.5g} ± {self.margin:.4g})"


class _Differences(NamedTuple):
    """A `Prediction` as arrays."""

    text: str
    reading: str
    by_run: FloatArray
    scale: FloatArray

    def is_complete(self, runs: int) -> bool:
        return self.by_run.shape == (runs,) and bool(np.isfinite(self.by_run).all())

    def compared(self, sign: int, share: float, among: int) -> Comparison:
        mean, margin = mean_and_margin(sign * self.by_run, among)
        excess, doubt = mean_and_margin(sign * self.by_run - share * self.scale, among)
        level_within = share if excess + doubt < 0 else 0.0
        return Comparison(self.text, self.reading, float(mean), float(margin), level_within)


def _predict(rule: Rule, standings: Iterable[Standing], name: str, runs: int) -> list[_Differences]:
    try:
        predictions = [
            (each, np.asarray(each.by_run, float), np.broadcast_to(np.asarray(each.scale, float), runs))
            for each in rule(Standings(standings))
        ]
    except Exception as error:
        raise InputError(f"a rule on {name} raised {describe_error(error)}") from error
    return [_Differences(each.text, each.reading, by_run, scale) for each, by_run, scale in predictions]


def _in_playoff(rule: Rule, record: Record) -> list[_Differences]:
    """The predictions that rest on the playoff's methods alone. The others' results are given as NaN."""
    if not record.playoff:
        return []
    played, unknown = {each.label: each for each in record.playoff}, [math.nan] * record.playoff_runs
    standings = [
        played.get(each.label)
        or replace(each, halfway=unknown, final=unknown, select_seconds=unknown, total_seconds=unknown)
        for each in record.standings
    ]
    predictions = _predict(rule, standings, record.experiment.name, record.playoff_runs)
    return [each for each in predictions if each.is_complete(record.playoff_runs)]


def compare(rule: Rule, record: Record, sign: int) -> list[Comparison]:
    """The intervals are widened so that all of them hold together. A playoff has half of the error rate."""
    name, runs, share = record.experiment.name, record.experiment.runs, record.experiment.margin
    predictions, replayed = _predict(rule, record.standings, name, runs), _in_playoff(rule, record)
    parts = 2 if replayed else 1
    comparisons = []
    for each in predictions:
        if not each.is_complete(runs):
            raise InputError(f"{each.text!r} needs one finite number for each of the {runs} runs of {name}")
        # The first runs may have chosen the playoff's methods, so they are not pooled with its own.
        anew = [
            later._replace(text=f"{later.text}, in the playoff").compared(sign, share, parts * len(replayed))
            for later in replayed
            if (later.text, later.reading) == (each.text, each.reading)
        ]
        comparisons += anew or [each.compared(sign, share, parts * len(predictions))]
    return comparisons
