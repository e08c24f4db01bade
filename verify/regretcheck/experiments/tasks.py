"""The unit of work: one setting of each contender, played together on one seed."""

import math
import time
from dataclasses import dataclass
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from regretcheck.errors import InputError
from regretcheck.experiments.contenders import Setting
from regretcheck.experiments.definition import Experiment, Strict
from regretcheck.experiments.policies import Game, make_policy
from regretcheck.experiments.problems import Samples, make_environment
from regretlab.arms import BlockArms, FloatArray
from regretlab.environments import BlockBandit, Environment, play_together
from regretlab.langevin import DivergenceError
from regretlab.policies import Uniform
from regretlab.policy import Policy

CHECKPOINTS = 100


class Entry(Strict):
    label: str
    policy: str
    setting: Setting


@dataclass(frozen=True)
class Task:
    key: str
    experiment: Experiment
    seed: int
    purpose: Literal["tuning", "report"]
    run: int
    entries: list[Entry]


class Play(Strict):
    entry: Entry
    regret: list[float]  # cumulative, at the checkpoints
    diverged: bool
    select_seconds: float
    update_seconds: float


class Outcome(Strict):
    format: Literal[1] = 1
    key: str
    plays: list[Play]
    cpu_seconds: float


def checkpoints(horizon: int) -> list[int]:
    """The rounds at which regret is kept: evenly spaced, ending at the horizon."""
    return sorted({math.ceil(horizon * step / CHECKPOINTS) for step in range(1, CHECKPOINTS + 1)})


class _UntilDiverged:
    """A policy that plays at random once its chain or its training has diverged."""

    def __init__(self, policy: Policy, game: Game) -> None:
        self._policy = policy
        self._fallback = Uniform(game.dim, game.seed)

    @property
    def diverged(self) -> bool:
        return self._policy is self._fallback

    def select(self, arms: FloatArray | BlockArms) -> int:
        try:
            return self._policy.select(arms)
        except DivergenceError:
            self._policy = self._fallback
            return self._policy.select(arms)

    def update(self, x: FloatArray, reward: float) -> None:
        try:
            self._policy.update(x, reward)
        except DivergenceError:
            self._policy = self._fallback


def set_up(task: Task, samples: Samples | None) -> tuple[Environment, Game]:
    """Tuning and reported runs draw from separate streams, and so do the problem and the policies."""
    stream = np.random.SeedSequence(task.seed, spawn_key=(int(task.purpose == "tuning"), task.run))
    problem_seed, policy_seed = map(int, stream.generate_state(2, np.uint64))
    try:
        environment = make_environment(task.experiment.problem, samples, task.run, problem_seed)
    except (ValueError, TypeError) as error:
        raise InputError(f"problem: {error}") from error
    blocks = len(environment.classes) if isinstance(environment, BlockBandit) else 1
    game = Game(environment.dim, task.experiment.horizon, blocks, policy_seed, task.experiment.device)
    return environment, game


def build(entry: Entry, game: Game) -> Policy:
    try:
        return make_policy(entry.policy, entry.setting, game)
    except (ValueError, TypeError, ImportError, MemoryError) as error:
        raise InputError(f"methods.{entry.label}: {error}") from error


def run_task(task: Task, samples: Samples | None) -> Outcome:
    began = time.thread_time()
    environment, game = set_up(task, samples)
    players = [_UntilDiverged(build(entry, game), game) for entry in task.entries]
    # One thread, so that results do not depend on the machine's cores. This comes after the policies
    # are built, as that may load torch, and is not undone, as other tasks may share the process.
    threadpool_limits(1)
    try:
        traces = play_together(players, environment, game.horizon)
    except ValueError as error:
        raise InputError(f"a policy could not go on in {task.key}: {error}") from error
    kept = np.array(checkpoints(game.horizon)) - 1
    plays = [
        Play(
            entry=entry,
            regret=np.cumsum(trace.regret)[kept].round(6).tolist(),
            diverged=player.diverged,
            select_seconds=trace.select_seconds,
            update_seconds=trace.update_seconds,
        )
        for entry, player, trace in zip(task.entries, players, traces, strict=True)
    ]
    return Outcome(key=task.key, plays=plays, cpu_seconds=time.thread_time() - began)
