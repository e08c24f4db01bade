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


class Interval(NamedTuple):
    mean: float
    margin: float

    @property
    def is_negative(self) -> bool:
        return self.mean + self.margin < 0

    def __str__(self) -> str:
        return f"{self.mean:+.5g} ± {self.margin:.4g}"


@dataclass(frozen=True)
class Comparison:
    """A paired interval for a difference that the paper says is positive."""

    text: str
    reading: str
    lead: Interval
    capped: Interval  # the one that can refute; without a cap, the same
    level_within: float  # the experiment's margin, if the difference is shown to be smaller; else 0

    @property
    def verdict(self) -> Verdict:
        if self.lead.mean > self.lead.margin:
            return "holds"
        return "refuted" if self.capped.is_negative or self.level_within else "undecided"

    def __str__(self) -> str:
        answer = {"holds": "yes", "refuted": "no", "undecided": "open"}[self.verdict]
        if self.verdict == "refuted" and not self.capped.is_negative:
            answer = f"no, any lead is under {100 * self.level_within:g}%"
        capped = "" if self.capped == self.lead else f"; {self.capped} with its worst runs capped"
        return f"{self.text}: {answer} ({self.lead}{capped})"


class _Differences(NamedTuple):
    """A `Prediction` as arrays."""

    text: str
    reading: str
    by_run: FloatArray
    scale: FloatArray

    def is_complete(self, runs: int) -> bool:
        return self.by_run.shape == (runs,) and bool(np.isfinite(self.by_run).all())

    def compared(self, sign: int, share: float, among: int, cap: float | None = None) -> Comparison:
        """One ruinous run would widen the interval past zero, and so save the prediction that it harms.

        A cap only raises differences, so what is refuted with it is false without it too.
        """
        leads = sign * self.by_run
        floor = np.where(self.scale > 0, (1 - cap) * self.scale, -math.inf) if cap else -math.inf
        raised = np.maximum(leads, floor)
        lead, capped, excess = (
            Interval(*map(float, mean_and_margin(each, among)))
            for each in (leads, raised, raised - share * self.scale)
        )
        return Comparison(self.text, self.reading, lead, capped, share if excess.is_negative else 0.0)


def _predict(rule: Rule, standings: Iterable[Standing], name: str, runs: int) -> list[_Differences]:
    try:
        return [
            _Differences(
                each.text,
                each.reading,
                np.asarray(each.by_run, float),
                np.broadcast_to(np.asarray(each.scale, float), runs),
            )
            for each in rule(Standings(standings))
        ]
    except Exception as error:
        raise InputError(f"a rule on {name} raised {describe_error(error)}") from error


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
    parts, playoff = 2 if replayed else 1, record.experiment.playoff
    comparisons = []
    for each in predictions:
        if not each.is_complete(runs):
            raise InputError(f"{each.text!r} needs one finite number for each of the {runs} runs of {name}")
        # The first runs may have chosen the playoff's methods, so they are not pooled with its own.
        anew = [
            later.compared(sign, share, parts * len(replayed), playoff.cap if playoff else None)
            for later in replayed
            if (later.text, later.reading) == (each.text, each.reading)
        ]
        comparisons += [replace(found, text=f"{found.text}, in the playoff") for found in anew] or [
            each.compared(sign, share, parts * len(predictions))
        ]
    return comparisons
