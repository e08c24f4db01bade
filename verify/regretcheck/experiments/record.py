"""The small summary of a finished experiment, from which its figure and its verdict follow."""

from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from pydantic import Field, ValidationError, model_validator

from regretcheck.errors import InputError
from regretcheck.experiments.definition import Experiment, Strict, describe_invalid
from regretcheck.experiments.rules import Standing


class Record(Strict):
    format: Literal[1] = 1
    experiment: Experiment
    profile: str
    seed: int
    data: str | None
    rows: int | None
    cpu_seconds: float
    rounds: list[int]
    standings: list[Standing]
    playoff: list[Standing] = Field(default=[])

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        playoff = self.experiment.playoff
        named = [each.label for each in self.standings if playoff and each.method in playoff.methods]
        if [each.label for each in self.playoff] != named:
            raise ValueError("the playoff does not have the methods that the experiment names")
        counts = [(each, self.experiment.runs) for each in self.standings]
        for each, runs in counts + [(each, self.playoff_runs) for each in self.playoff]:
            by_run = (each.halfway, each.final, each.select_seconds, each.total_seconds)
            if {len(values) for values in by_run} != {runs}:
                raise ValueError(f"{each.label} does not have one result for each run")
            if not len(each.curve) == len(each.margin) == len(self.rounds):
                raise ValueError(f"the curve of {each.label} does not match the rounds")
        return self

    @property
    def playoff_runs(self) -> int:
        return self.experiment.playoff.runs if self.experiment.playoff else 0

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"

    def seconds_per_round(self, standing: Standing) -> float:
        return fmean(standing.total_seconds) / self.experiment.horizon


def read_record(path: Path) -> Record:
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"{path} is no record of format 1: {describe_invalid(error)}") from error
