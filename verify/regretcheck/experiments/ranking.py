"""Who won a contest: the result of `reproduce` and `simulate`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from regretcheck.engine import JSON_FORMAT, Printed, Result, table
from regretcheck.experiments.contenders import Setting, describe_setting
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import Standing


@dataclass(frozen=True)
class Rank:
    """A margin is half a 95% interval. `behind` is the paired distance from the first."""

    method: str
    regret: float
    regret_margin: float
    behind: float
    behind_margin: float
    seconds_per_round: float
    setting: Setting
    runs_diverged: int


@dataclass(frozen=True, repr=False)
class Ranking(Printed):
    record: Record
    out: Path
    scale: str
    # What this run alone says of the claims that it bears on.
    results: Sequence[Result] = ()
    # How a table was read and prepared.
    notes: Sequence[str] = ()

    @property
    def methods(self) -> list[Rank]:
        """Least regret first."""
        return self._ranked(self.record.standings)

    @property
    def playoff(self) -> list[Rank]:
        """The same on the playoff's runs alone; empty if there is none."""
        return self._ranked(self.record.playoff)

    def _ranked(self, standings: Sequence[Standing]) -> list[Rank]:
        standings = sorted(standings, key=lambda each: each.curve[-1])
        ranks = []
        for each in standings:
            behind, margin = map(float, mean_and_margin(np.subtract(each.final, standings[0].final)))
            regret, seconds = (each.curve[-1], each.margin[-1]), self.record.seconds_per_round(each)
            ranks.append(Rank(each.label, *regret, behind, margin, seconds, each.setting, each.runs_diverged))
        return ranks

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "experiment": self.record.experiment.name,
            "profile": self.record.profile,
            "seed": self.record.seed,
            "scale": self.scale,
            "cpu_seconds": self.record.cpu_seconds,
            "methods": [asdict(rank) for rank in self.methods],
            "playoff": [asdict(rank) for rank in self.playoff],
            "notes": list(self.notes),
            "results": [result.to_json() for result in self.results],
        }

    def __str__(self) -> str:
        remarks = [
            f"{rank.method}: {describe_setting(rank.setting)}" for rank in self.methods if rank.setting
        ]
        remarks += [
            f"{rank.method} diverged in {rank.runs_diverged} runs{where}, and went on at random."
            for where, ranks in (("", self.methods), (" of the playoff", self.playoff))
            for rank in ranks
            if rank.runs_diverged
        ]
        lines = [
            *([*self.notes, ""] if self.notes else []),
            self.record.experiment.title or self.record.experiment.name,
            self.scale,
            _table("method", self.methods),
            *(["", _table("playoff", self.playoff)] if self.playoff else []),
            "Means with 95% intervals; differences are paired run by run.",
            *remarks,
            f"Wrote regret.png, regret.csv, settings.csv and timings.csv in {self.out}.",
        ]
        return "\n".join([*lines, *(f"\n{result}" for result in self.results)])


def _table(heading: str, ranks: Sequence[Rank]) -> str:
    rows = [[heading, "regret", "behind the best", "ms a round"]]
    for place, rank in enumerate(ranks):
        regret = f"{rank.regret:,.1f} ± {rank.regret_margin:,.1f}"
        behind = f"{rank.behind:,.1f} ± {rank.behind_margin:,.1f}" if place else ""
        rows.append([rank.method, regret, behind, f"{1000 * rank.seconds_per_round:.3g}"])
    return table(rows)
