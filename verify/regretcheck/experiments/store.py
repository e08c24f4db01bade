"""The finished tasks, kept in the output folder so that an interrupted run can go on."""

from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from regretcheck.engine.folder import Folder, write_whole
from regretcheck.errors import InputError
from regretcheck.experiments.definition import Experiment, Strict
from regretcheck.experiments.tasks import Outcome, Task, checkpoints

OUTPUTS = ("regret.csv", "settings.csv", "timings.csv", "regret.png", "regret.svg", "record.json")


class Plan(Strict):
    """All that the results depend on."""

    format: Literal[1] = 1
    experiment: Experiment
    seed: int
    data: str | None  # a digest of the rows
    code: dict[str, str] = Field(default={})  # and of the file of each policy that is the user's own


class Store:
    def __init__(self, path: Path, plan: Plan) -> None:
        """Start the folder, or take up one made with the same plan, which then vouches for `tasks`."""
        self.path = path
        resumed = (path / "plan.json").is_file()
        earlier = self._checked((path / "plan.json").read_bytes(), plan) if resumed else None
        names = OUTPUTS if resumed else (*OUTPUTS, "plan.json", "tasks")
        self.folder = Folder(path, "experiment", names, inherit=resumed)
        text = plan.model_dump_json(indent=1).encode()
        if earlier is None:
            self.folder.write({"plan.json": text})
        elif earlier.experiment.playoff != plan.experiment.playoff:
            write_whole(path / "plan.json", text)
        (path / "tasks").mkdir(exist_ok=True)

    def _checked(self, stored: bytes, plan: Plan) -> Plan:
        try:
            earlier = Plan.model_validate_json(stored)
        except ValidationError as error:
            raise InputError(
                f"the plan.json in {self.path} is damaged, newer or not ours; choose another --out"
            ) from error
        ours, theirs = (
            {**dict(each.experiment), "seed": each.seed, "data": each.data, "a policy's code": each.code}
            for each in (plan, earlier)
        )
        # A playoff can be added, but not changed: one that went on until it decided would prove nothing.
        theirs["playoff"] = theirs["playoff"] or ours["playoff"]
        if changed := [key for key in ours if ours[key] != theirs[key]]:
            raise InputError(
                f"{self.path} was made with other settings ({', '.join(changed)}); choose another --out"
            )
        return earlier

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
