"""The output folder, which keeps each finished task so that an interrupted run can go on."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from regretcheck.errors import InputError
from regretcheck.experiments.definition import Experiment, Strict
from regretcheck.experiments.files import write_whole
from regretcheck.experiments.tasks import Outcome, Task, checkpoints

OUTPUTS = ("regret.csv", "settings.csv", "timings.csv", "regret.png", "regret.svg", "record.json")


class Plan(Strict):
    """All that the results depend on."""

    format: Literal[1] = 1
    experiment: Experiment
    seed: int
    data: str | None  # a digest of the rows


class Folder:
    def __init__(self, path: Path, plan: Plan) -> None:
        """Make the folder, or take up one that was made with the same plan."""
        self.path = path
        marker = path / "plan.json"
        try:
            if marker.exists():
                self._check(marker.read_bytes(), plan)
            elif taken := [name for name in (*OUTPUTS, "tasks") if (path / name).exists()]:
                raise InputError(f"{path} has a {taken[0]} but no plan.json; choose another --out")
            else:
                path.mkdir(parents=True, exist_ok=True)
                write_whole(marker, plan.model_dump_json(indent=1).encode())
            (path / "tasks").mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {path} as the output folder: {error.strerror}") from error

    def _check(self, stored: bytes, plan: Plan) -> None:
        try:
            earlier = Plan.model_validate_json(stored)
        except ValidationError as error:
            raise InputError(
                f"the plan.json in {self.path} is damaged, newer or not ours; choose another --out"
            ) from error
        ours, theirs = (
            {**dict(each.experiment), "seed": each.seed, "data": each.data} for each in (plan, earlier)
        )
        if changed := [key for key in ours if ours[key] != theirs[key]]:
            raise InputError(
                f"{self.path} was made with other settings ({', '.join(changed)}); choose another --out"
            )

    def recall(self, task: Task) -> Outcome | None:
        """The stored outcome of `task`. One that is missing or damaged is simply computed again."""
        try:
            outcome = Outcome.model_validate_json(self._file(task.key).read_bytes())
        except (OSError, ValidationError):
            return None
        stored = {play.entry.label: (play.entry, len(play.regret)) for play in outcome.plays}
        length = len(checkpoints(task.experiment.horizon))
        wanted = {entry.label: (entry, length) for entry in task.entries}
        return outcome if outcome.key == task.key and stored == wanted else None

    def keep(self, outcome: Outcome) -> None:
        write_whole(self._file(outcome.key), outcome.model_dump_json().encode())

    def _file(self, key: str) -> Path:
        return self.path / "tasks" / f"{key}.json"
