"""Hold a contest: run it, sum it up as a record, and write its files."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from regretcheck.errors import InputError
from regretcheck.experiments.definition import Experiment
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.outputs import output_files
from regretcheck.experiments.problems import Samples
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import Standing
from regretcheck.experiments.runner import Showing, run_experiment
from regretcheck.experiments.tasks import Play, checkpoints
from regretlab.arms import FloatArray


def hold_contest(
    experiment: Experiment,
    samples: Samples | None,
    out: Path,
    profile: str,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    progress: Callable[[int, int], None],
    protocol: Experiment | None = None,
    folder: Path = Path(),
) -> Record:
    if type(seed) is not int or seed < 0:
        raise InputError(f"the seed must be a whole number from 0, not {seed!r}")
    contest = run_experiment(
        experiment,
        samples,
        out,
        folder=folder,
        seed=seed,
        jobs=jobs or -1,
        scheduler=scheduler,
        progress=progress,
    )
    rounds = checkpoints(experiment.horizon)
    kept = list(range(len(rounds) - 1, -1, -2))[::-1]
    showings, runs = contest.showings, experiment.runs
    record = Record(
        experiment=experiment,
        profile=profile,
        seed=seed,
        data=samples.description if samples else None,
        rows=len(samples.labels) if samples else None,
        cpu_seconds=round(contest.cpu_seconds, 1),
        rounds=[rounds[index] for index in kept],
        standings=[_standing(each, each.plays[:runs], kept) for each in showings],
        playoff=[_standing(each, each.plays[runs:], kept) for each in showings if each.plays[runs:]],
    )
    contest.folder.write(output_files(contest, record, protocol))
    return record


def _standing(showing: Showing, plays: list[Play], kept: list[int]) -> Standing:
    regret = np.array([play.regret for play in plays])
    curve, margin = mean_and_margin(regret[:, kept])
    return Standing(
        label=showing.contender.label,
        method=showing.contender.method,
        swept=showing.contender.swept,
        setting=showing.trials[0].entry.setting,
        settings_tried=len(showing.trials),
        settings_diverged=sum(math.isinf(trial.score) for trial in showing.trials),
        runs_diverged=sum(play.diverged for play in plays),
        curve=_short(curve),
        margin=_short(margin),
        halfway=_short(regret[:, (regret.shape[1] - 1) // 2]),
        final=_short(regret[:, -1]),
        select_seconds=_short([play.select_seconds for play in plays]),
        total_seconds=_short([play.select_seconds + play.update_seconds for play in plays]),
    )


def _short(values: FloatArray | Sequence[float]) -> list[float]:
    return [float(f"{value:.6g}") for value in values]
