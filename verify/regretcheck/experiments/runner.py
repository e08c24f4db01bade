"""Tune every contender on the same budget and seeds, then play the winners on new seeds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from regretcheck.engine.folder import Folder
from regretcheck.experiments.contenders import Contender, contenders_of
from regretcheck.experiments.definition import Experiment
from regretcheck.experiments.own_policies import OwnPolicy, is_own
from regretcheck.experiments.problems import Samples
from regretcheck.experiments.store import Plan, Store
from regretcheck.experiments.tasks import Entry, Outcome, Play, Task, build, set_up
from regretcheck.experiments.workers import open_pool


@dataclass
class Trial:
    """A candidate setting, and its final regret on each tuning seed that it has played."""

    entry: Entry
    finals: list[float] = field(default_factory=list)

    @property
    def score(self) -> float:
        return fmean(self.finals) if self.finals else math.nan


@dataclass
class Showing:
    """All that one contender did: its trials, best first, and the reported runs of the best.

    Those of a playoff come after the experiment's own.
    """

    contender: Contender
    trials: list[Trial]
    plays: list[Play] = field(default_factory=list)


@dataclass(frozen=True)
class Contest:
    showings: list[Showing]
    cpu_seconds: float
    folder: Folder


def run_experiment(
    experiment: Experiment,
    samples: Samples | None,
    out: Path,
    *,
    folder: Path = Path(),
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Contest:
    """Run what `out` does not hold yet. `progress` is told the new tasks done, and how many there are.

    The files of a user's own policies are sought from `folder`.
    """
    showings = [
        Showing(
            each, [Trial(Entry(label=each.label, policy=each.policy, setting=s)) for s in each.candidates]
        )
        for each in contenders_of(experiment, folder)
    ]
    # A bad parameter is refused now, before the folder is made and hours are spent.
    _, game = set_up(Task("check", experiment, seed, "tuning", 0, [], folder), samples)
    for showing in showings:
        for trial in showing.trials:
            build(trial.entry, game)
    own = {method.policy for method in experiment.methods.values() if is_own(method.policy)}
    code = {spec: OwnPolicy(spec, folder).digest for spec in sorted(own)}
    data = samples.fingerprint() if samples else None
    store = Store(out, Plan(experiment=experiment, seed=seed, data=data, code=code))
    tuned = [showing for showing in showings if len(showing.trials) > 1]
    line_ups = _line_ups(showings, experiment)
    total = len(line_ups) + sum(stage.settings * stage.seeds for stage in experiment.tuning if tuned)
    done: dict[str, Outcome] = {}
    recalled: set[str] = set()

    with open_pool(samples, jobs, scheduler) as pool:

        def complete(tasks: Sequence[Task]) -> list[dict[str, Play]]:
            for task in tasks:
                if outcome := store.recall(task):
                    done[task.key] = outcome
                    recalled.add(task.key)
            progress(len(done) - len(recalled), total - len(recalled))
            for outcome in pool([task for task in tasks if task.key not in done]):
                store.keep(outcome)
                done[outcome.key] = outcome
                progress(len(done) - len(recalled), total - len(recalled))
            return [{play.entry.label: play for play in done[task.key].plays} for task in tasks]

        if tuned:
            _tune(tuned, experiment, folder, seed, complete)
        tasks = [
            Task(f"run-{run}", experiment, seed, "report", run, [s.trials[0].entry for s in line_up], folder)
            for run, line_up in enumerate(line_ups)
        ]
        for line_up, plays in zip(line_ups, complete(tasks), strict=True):
            for showing in line_up:
                showing.plays.append(plays[showing.contender.label])
    return Contest(showings, sum(outcome.cpu_seconds for outcome in done.values()), store.folder)


def _line_ups(showings: list[Showing], experiment: Experiment) -> list[list[Showing]]:
    """Who plays in each reported run."""
    line_ups = [showings] * experiment.runs
    if playoff := experiment.playoff:
        line_ups += [[each for each in showings if each.contender.method in playoff.methods]] * playoff.runs
    return line_ups


def _tune(
    showings: list[Showing],
    experiment: Experiment,
    folder: Path,
    seed: int,
    complete: Callable[[Sequence[Task]], list[dict[str, Play]]],
) -> None:
    """Rank each contender's trials. A task holds one of each, so that all tasks cost about the same."""
    first_run = 0
    for stage in experiment.tuning:
        runs = range(first_run, first_run + stage.seeds)
        slots = [(run, rank) for run in runs for rank in range(stage.settings)]
        played = experiment.changed(horizon=min(stage.rounds or experiment.horizon, experiment.horizon))
        entries = [[showing.trials[rank].entry for showing in showings] for rank in range(stage.settings)]
        tasks = [
            Task(f"tune-{run}-{rank}", played, seed, "tuning", run, entries[rank], folder)
            for run, rank in slots
        ]
        for (_, rank), plays in zip(slots, complete(tasks), strict=True):
            for showing in showings:
                play = plays[showing.contender.label]
                showing.trials[rank].finals.append(math.inf if play.diverged else play.regret[-1])
        for showing in showings:
            # Those dropped earlier saw fewer seeds, and come back only ahead of a setting that diverged.
            showing.trials.sort(key=lambda trial: (math.isinf(trial.score), -len(trial.finals), trial.score))
        first_run += stage.seeds
