"""A paper's experiments: its folder `experiments` holds each NAME.toml, and its record NAME.json.

Each further reading of the paper has a record NAME.READING.json.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from regretcheck.engine import Catalog, Claim, Finding, Paper, Procedure, Trial
from regretcheck.experiments.rules import Rule


def definitions(*papers: Paper) -> dict[str, Path]:
    """Their files, by name."""
    found = sorted(path for paper in papers for path in (paper.folder / "experiments").glob("*.toml"))
    return {path.stem: path for path in found}


@dataclass(frozen=True)
class Recorded:
    paper: Paper
    experiments: Sequence[str]
    rule: Rule

    def __call__(self, trial: Trial) -> Finding:
        from regretcheck.experiments.definition import load_protocols
        from regretcheck.experiments.findings import decide
        from regretcheck.experiments.record import read_record

        if self.paper.schedules and trial.schedule != self.paper.schedules[0]:
            evidence = f"The experiments were recorded on the schedule {self.paper.schedules[0]} alone."
            return Finding("undecided", evidence, basis=None)
        files = [definitions(self.paper)[name] for name in self.experiments]
        paths = {name: file.with_name(f"{name}.json") for file in files for name in load_protocols(file)}
        records = {name: read_record(path) for name, path in paths.items() if path.exists()}
        return decide(self, records, reverse=trial.sabotaged)


def recorded(paper: Paper, *experiments: str) -> Callable[[Rule], Procedure]:
    """Make a rule the check of a claim, which is then decided from the records of these experiments."""
    for name in experiments or ["NAME"]:
        if name not in definitions(paper):
            raise ValueError(f"there is no experiment {paper.folder / 'experiments' / name}.toml")
    sabotage = "the recorded differences with their signs reversed"
    return lambda rule: Procedure(Recorded(paper, experiments, rule), sabotage, in_setting=False)


def claims_on(experiment: str, catalog: Catalog) -> dict[Claim, Recorded]:
    return {
        claim: check.run
        for claim in catalog.claims.values()
        for check in claim.checks
        if isinstance(check, Procedure)
        and isinstance(check.run, Recorded)
        and experiment in check.run.experiments
    }
