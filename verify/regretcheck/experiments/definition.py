"""An experiment as data, and its TOML file."""

import math
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from regretcheck.engine import JSON_FORMAT, InputError, Printed
from regretcheck.experiments.rules import Value

MAX_FILE_BYTES = 2**16

Count: TypeAlias = Annotated[int, Field(ge=1, le=1000)]
Rounds: TypeAlias = Annotated[int, Field(ge=2, le=10**7)]
Runs: TypeAlias = Annotated[int, Field(ge=2, le=10**4)]
Positive: TypeAlias = Annotated[float, Field(gt=0)]
Name: TypeAlias = Annotated[str, Field(max_length=400)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", allow_inf_nan=False)


class _Range(Strict):
    low: Positive
    high: Positive
    count: Count


def _as_values(given: object) -> object:
    """One value, a list, or {low, high, count} for values evenly spaced on a log scale."""
    if isinstance(given, dict):
        span = _Range.model_validate(given)
        logs = np.linspace(math.log10(span.low), math.log10(span.high), span.count)
        with np.errstate(over="ignore"):
            given = [float(f"{value:.3g}") for value in 10**logs]
    values = given if isinstance(given, list) else [given]
    if not values or any(type(value) not in (int, float, str) for value in values):
        raise ValueError("give a number, a word, a list of these, or {low, high, count}")
    if any(isinstance(value, float) and not math.isfinite(value) for value in values):
        raise ValueError("numbers must be finite")
    return list(dict.fromkeys(values))


Values: TypeAlias = Annotated[list[Value], BeforeValidator(_as_values)]


class Method(Strict):
    """A policy and its parameters. Those with several values are tuned; a swept one is reported at each."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Values] = Field(init=False)
    policy: str
    sweep: Annotated[dict[str, Values], Field(max_length=1)] = {}


class Simulated(Strict):
    kind: Literal["linear", "logistic", "quadratic"]
    dim: Annotated[int, Field(ge=1, le=10**6)]
    arms: Annotated[int, Field(ge=2, le=10**4)]
    fixed: bool = False
    noise: Annotated[float, Field(ge=0, le=1e6)] | None = None
    contexts: Literal["sphere", "gaussian"] | None = None


class Labelled(Strict):
    kind: Literal["target-class", "blocks"]
    dataset: str
    part: str = "all"
    scaling: Literal["largest", "unit-rows"] = "largest"
    paper_rows: int = 0


class Stage(Strict):
    """The best `settings` of the stage before, each played on `seeds` new seeds, for at most `rounds`."""

    settings: Count
    seeds: Count
    rounds: Rounds | None = None


class Playoff(Strict):
    """Further runs, on new seeds, of the few methods that are hard to tell apart."""

    methods: Annotated[list[Name], Field(min_length=1, max_length=50)]
    runs: Runs
    # Towards a refutation, a method's regret in a run counts as at most this many times the rival's.
    cap: Annotated[float, Field(gt=1)] | None = None


class Experiment(Strict):
    format: Literal[1]
    name: Name
    title: Name = ""
    horizon: Rounds
    runs: Runs
    playoff: Playoff | None = None
    # Only the default: a plan and a record hold the seed that was played.
    seed: Annotated[int, Field(ge=0, exclude=True)] = 0
    # A lead below this share of the rival's regret counts as level.
    margin: Annotated[float, Field(ge=0, lt=1)] = 0.0
    tuning: Annotated[list[Stage], Field(max_length=10)] = []
    problem: Annotated[Simulated | Labelled, Field(discriminator="kind")]
    device: Name | None = None  # where the networks run; no part of the protocol
    shared: dict[str, Values] = {}
    methods: Annotated[dict[Name, Method], Field(min_length=1, max_length=50)]

    def changed(self, **changes: object) -> "Experiment":
        """None leaves a field as it is."""
        return _validated(dict(self) | {key: value for key, value in changes.items() if value is not None})


@dataclass(frozen=True, repr=False)
class Definition(Printed):
    """An experiment's file."""

    path: Path
    text: str

    def experiment(self, profile: str) -> Experiment:
        try:
            return parse_experiment(self.text, profile)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error

    def to_json(self) -> dict[str, object]:
        return {"format": JSON_FORMAT, "path": str(self.path), "text": self.text}

    def __str__(self) -> str:
        return self.text.removesuffix("\n")


def find_definition(name_or_path: str, published: Mapping[str, Path]) -> Definition:
    if name_or_path not in published and not os.path.exists(name_or_path):
        choice = f"choose from {', '.join(published)}" if published else "the paper has none"
        raise InputError(f"{name_or_path} is no file and no experiment; {choice}")
    return read_definition(published.get(name_or_path, Path(name_or_path)))


def read_definition(path: Path) -> Definition:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes, the limit for an experiment file")
        return Definition(path, data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be") from error


def load_protocols(path: Path) -> dict[str, Experiment]:
    """A paper's experiment at its full scale under each reading, by the name of its record."""
    definition = read_definition(path)
    protocols = {path.stem: definition.experiment("full")}
    for reading in tomllib.loads(definition.text).get("readings", []):
        protocols[f"{path.stem}.{reading}"] = definition.experiment(reading)
    if any(protocol.name != path.stem for protocol in protocols.values()):
        raise InputError(
            f'{path} must say `name = "{path.stem}"`, by which its claims and its record find it'
        )
    return protocols


def record_name(path: Path, profile: str) -> str:
    """NAME.READING for a profile that is one of the readings of this paper's experiment, and else NAME."""
    return name if (name := f"{path.stem}.{profile}") in load_protocols(path) else path.stem


def parse_experiment(text: str, profile: str) -> Experiment:
    """The file as written is the profile `full`; each table under `profiles` overrides parts of it.

    A method, a shared parameter or a playoff that is set to false is left out.
    """
    try:
        table: dict[str, object] = tomllib.loads(text)
        _refuse_controls(table)
    except ValueError as error:
        raise InputError(f"cannot be parsed: {error}") from error
    except RecursionError:
        raise InputError("cannot be parsed: it is nested too deeply") from None
    profiles = table.pop("profiles", {"quick": {}})
    if not isinstance(profiles, dict) or not all(isinstance(each, dict) for each in profiles.values()):
        raise InputError("profiles: each must be a table, such as [profiles.quick]")
    readings = table.pop("readings", [])
    if not isinstance(readings, list) or not all(
        isinstance(each, str) and each in profiles and re.fullmatch(r"[\w-]+", each) for each in readings
    ):
        raise InputError(
            "readings: give a list of this file's profiles, named by letters, digits and hyphens"
        )
    profiles = {"full": {}, **profiles}
    if profile not in profiles:
        raise InputError(f"there is no profile {profile!r}; choose from {', '.join(profiles)}")
    if table.get("format") != 1:
        raise InputError("it must say `format = 1`; any other format needs a newer regretcheck")
    fields = _overridden(table, profiles[profile], depth=3)
    assert isinstance(fields, dict)
    for part in "shared", "methods":
        if isinstance(entries := fields.get(part), dict):
            fields[part] = {key: value for key, value in entries.items() if value is not False}
    if fields.get("playoff") is False:
        del fields["playoff"]
    return _validated(fields)


def _validated(fields: object) -> Experiment:
    try:
        return Experiment.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error


def _refuse_controls(value: object) -> None:
    """Keys and words are echoed to the terminal, which would act on an escape sequence."""
    if isinstance(value, str) and not value.isprintable():
        raise ValueError(f"{value!r:.60} holds a control character")
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _refuse_controls(part)


def _overridden(base: object, changes: object, depth: int) -> object:
    if depth and isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: _overridden(base.get(key), value, depth - 1) for key, value in changes.items()}
    return changes


def describe_invalid(error: ValidationError) -> str:
    """The first few faults, each with its place."""
    faults = []
    for fault in error.errors()[:5]:
        message = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
        place = ".".join(map(str, fault["loc"]))
        faults.append(f"{place}: {message.removeprefix('Value error, ')}".removeprefix(": "))
    return "; ".join(faults)
