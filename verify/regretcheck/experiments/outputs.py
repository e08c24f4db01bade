"""From a finished contest to its record and the files that a user reads."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from regretcheck.experiments.contenders import Setting
from regretcheck.experiments.curves import plots_of
from regretcheck.experiments.definition import Experiment
from regretcheck.experiments.fidelity import describe_run
from regretcheck.experiments.files import write_whole
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.problems import Samples
from regretcheck.experiments.record import Record, Standing, write_record
from regretcheck.experiments.runner import Contest, Showing
from regretcheck.experiments.tasks import checkpoints
from regretcheck.report.drawing import render
from regretlab.arms import FloatArray


def make_record(
    contest: Contest, experiment: Experiment, samples: Samples | None, profile: str, seed: int
) -> Record:
    rounds = checkpoints(experiment.horizon)
    kept = list(range(len(rounds) - 1, -1, -2))[::-1]
    return Record(
        experiment=experiment,
        profile=profile,
        seed=seed,
        data=samples.description if samples else None,
        rows=len(samples.labels) if samples else None,
        cpu_seconds=round(contest.cpu_seconds, 1),
        rounds=[rounds[index] for index in kept],
        standings=[_standing(showing, kept) for showing in contest.showings],
    )


def _standing(showing: Showing, kept: list[int]) -> Standing:
    regret = np.array([play.regret for play in showing.plays])
    curve, margin = mean_and_margin(regret[:, kept])
    return Standing(
        label=showing.contender.label,
        method=showing.contender.method,
        swept=showing.contender.swept,
        setting=showing.trials[0].entry.setting,
        settings_tried=len(showing.trials),
        settings_diverged=sum(math.isinf(trial.score) for trial in showing.trials),
        runs_diverged=sum(play.diverged for play in showing.plays),
        curve=_short(curve),
        margin=_short(margin),
        halfway=_short(regret[:, (regret.shape[1] - 1) // 2]),
        final=_short(regret[:, -1]),
        select_seconds=_short([play.select_seconds for play in showing.plays]),
        total_seconds=_short([play.select_seconds + play.update_seconds for play in showing.plays]),
    )


def _short(values: FloatArray | Sequence[float]) -> list[float]:
    return [float(f"{value:.6g}") for value in values]


def describe_setting(setting: Setting) -> str:
    return ", ".join(f"{name}={value}" for name, value in setting.items())


def write_outputs(contest: Contest, record: Record, out: Path) -> None:
    _write_tables(contest, record.experiment.horizon, out)
    for kind in "png", "svg":
        write_whole(out / f"regret.{kind}", render(plots_of(record), kind))
    write_record(record, out / "record.json")


def _write_tables(contest: Contest, horizon: int, out: Path) -> None:
    runs = [
        (each.contender.label, run, play) for each in contest.showings for run, play in enumerate(each.plays)
    ]
    rounds = checkpoints(horizon)
    _write_csv(
        out / "regret.csv",
        ("method", "run", "round", "regret"),
        (
            (label, run, *point)
            for label, run, play in runs
            for point in zip(rounds, play.regret, strict=True)
        ),
    )
    _write_csv(
        out / "timings.csv",
        ("method", "run", "select_seconds", "update_seconds"),
        ((label, run, *_short([play.select_seconds, play.update_seconds])) for label, run, play in runs),
    )
    _write_csv(
        out / "settings.csv",
        ("method", "chosen", "setting", "tuning_seeds", "mean_regret"),
        (
            (
                trial.entry.label,
                rank == 0,
                describe_setting(trial.entry.setting),
                len(trial.finals),
                round(trial.score, 6) if trial.finals else "",
            )
            for showing in contest.showings
            for rank, trial in enumerate(showing.trials)
        ),
    )


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    write_whole(path, text.getvalue().encode())


def _inert(cell: object) -> object:
    """A spreadsheet would take such text for a formula; the apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


class Rank(TypedDict):
    method: str
    regret: float
    regret_margin: float
    behind: float
    behind_margin: float
    seconds_per_round: float
    setting: Setting
    runs_diverged: int


def ranking(record: Record) -> list[Rank]:
    """The contenders, least regret first, each with its paired distance from the first."""
    standings = sorted(record.standings, key=lambda each: each.curve[-1])
    ranks = []
    for each in standings:
        behind, margin = mean_and_margin(np.subtract(each.final, standings[0].final))
        ranks.append(
            Rank(
                method=each.label,
                regret=each.curve[-1],
                regret_margin=each.margin[-1],
                behind=float(behind),
                behind_margin=float(margin),
                seconds_per_round=record.seconds_per_round(each),
                setting=each.setting,
                runs_diverged=each.runs_diverged,
            )
        )
    return ranks


def summary(record: Record) -> dict[str, object]:
    return {
        "experiment": record.experiment.name,
        "profile": record.profile,
        "seed": record.seed,
        "scale": describe_run(record),
        "cpu_seconds": record.cpu_seconds,
        "methods": ranking(record),
    }
