"""Who competes in an experiment, and the settings that each may try: the same number for all."""

import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

import numpy as np

from regretcheck.errors import InputError
from regretcheck.experiments.definition import Experiment, Method
from regretcheck.experiments.policies import parameters_of
from regretcheck.experiments.rules import Value

Setting: TypeAlias = dict[str, Value]
MAX_CONTENDERS = 200


@dataclass(frozen=True)
class Contender:
    """A method, at one value of its swept parameter if it has one."""

    method: str
    swept: Setting
    policy: str
    candidates: list[Setting]

    @property
    def label(self) -> str:
        return self.method + "".join(f" ({name} = {value})" for name, value in self.swept.items())


def describe_setting(setting: Setting) -> str:
    return ", ".join(f"{name}={value}" for name, value in setting.items())


def contenders_of(experiment: Experiment, folder: Path = Path()) -> list[Contender]:
    if any(later.settings > earlier.settings for earlier, later in pairwise(experiment.tuning)):
        raise InputError("tuning: a stage cannot keep more settings than the one before it tried")
    contenders: list[Contender] = []
    for name, method in experiment.methods.items():
        try:
            contenders += _entries(name, method, experiment, folder)
        except ValueError as error:
            raise InputError(f"methods.{name}: {error}") from error
        if len(contenders) > MAX_CONTENDERS:
            raise InputError(f"methods: with their sweeps there are more than the limit of {MAX_CONTENDERS}")
    taken = {name for contender in contenders for name in parameters_of(contender.policy, folder)}
    if unused := sorted(experiment.shared.keys() - taken):
        raise InputError(f"shared.{unused[0]}: no method has this parameter")
    for name in experiment.playoff.methods if experiment.playoff else []:
        if name not in experiment.methods:
            raise InputError(f"playoff: {name!r} is not among the methods, {', '.join(experiment.methods)}")
    if experiment.device is not None and "network" not in taken:
        raise InputError("device: only a network can run on one, and no method has a network")
    if len({contender.label for contender in contenders}) < len(contenders):
        raise InputError("methods: two have the same label")
    return contenders


def _entries(name: str, method: Method, experiment: Experiment, folder: Path) -> list[Contender]:
    known = parameters_of(method.policy, folder)
    own = method.model_extra or {}
    if unknown := sorted((own.keys() | method.sweep.keys()) - set(known)):
        raise ValueError(
            f"{method.policy} has no parameter {unknown[0]!r}; it has {', '.join(known) or 'none'}"
        )
    grid = experiment.shared | own
    # In the policy's order, so that the order of keys in the file does not matter.
    grid = {key: grid[key] for key in known if key in grid and key not in method.sweep}
    settings = _spread(grid, experiment.tuning[0].settings if experiment.tuning else None)
    sweep = [{key: value} for key, values in method.sweep.items() for value in values] or [{}]
    return [Contender(name, swept, method.policy, [each | swept for each in settings]) for swept in sweep]


def _spread(grid: dict[str, list[Value]], budget: int | None) -> list[Setting]:
    """`budget` cells of the grid, with each parameter's values used about equally often."""
    size = math.prod(map(len, grid.values()))
    if size == 1:
        return [{key: values[0] for key, values in grid.items()}]
    if budget is None:
        raise ValueError("it has several settings, so the experiment needs `tuning`")
    if size < budget:
        raise ValueError(
            f"it has {size} settings, but every tuned method tries {budget}: add values, or tune on fewer"
        )
    rng = np.random.default_rng(0)
    cells: dict[tuple[int, ...], None] = {}
    while len(cells) < budget:  # Latin hypercubes, until enough cells are distinct
        columns = [(2 * rng.permutation(budget) + 1) * len(axis) // (2 * budget) for axis in grid.values()]
        cells |= dict.fromkeys(zip(*columns, strict=True))
    chosen = sorted(list(cells)[:budget])
    return [{key: grid[key][index] for key, index in zip(grid, cell, strict=True)} for cell in chosen]
