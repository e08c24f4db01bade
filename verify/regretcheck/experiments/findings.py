"""Whether the records bear out a published finding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from regretcheck.engine.results import Finding, Verdict
from regretcheck.experiments.curves import plots_of
from regretcheck.experiments.fidelity import departures, describe_run
from regretcheck.experiments.intervals import mean_and_margin
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import RULES, Prediction

_AT_THIS_SCALE = {
    "holds": "Every paired interval agrees with the paper",
    "refuted": "A paired interval goes against the paper",
    "undecided": "The paired intervals do not settle it",
}


@dataclass(frozen=True)
class Comparison:
    """A paired interval for a difference that the paper says is positive."""

    text: str
    reading: str
    mean: float
    margin: float

    @property
    def verdict(self) -> Verdict:
        if abs(self.mean) <= self.margin:
            return "undecided"
        return "holds" if self.mean > 0 else "refuted"

    def __str__(self) -> str:
        answer = {"holds": "yes", "refuted": "no", "undecided": "open"}[self.verdict]
        return f"{self.text}: {answer} ({self.mean:+.5g} ± {self.margin:.4g})"


def compare(predictions: Sequence[Prediction]) -> list[Comparison]:
    """The intervals are widened so that all of them hold together."""
    return [
        Comparison(each.text, each.reading, *map(float, mean_and_margin(each.by_run, len(predictions))))
        for each in predictions
    ]


def _all_of(verdicts: Sequence[Verdict]) -> Verdict:
    if "refuted" in verdicts:
        return "refuted"
    return "holds" if set(verdicts) == {"holds"} else "undecided"


def _under_every_reading(comparisons: Sequence[Comparison]) -> Verdict:
    readings = {each.reading for each in comparisons}
    verdicts = {_all_of([each.verdict for each in comparisons if each.reading == one]) for one in readings}
    return verdicts.pop() if len(verdicts) == 1 else "undecided"


def decide(claim_id: str, record_of: Callable[[str], Record | None], *, reverse: bool = False) -> Finding:
    """Only a record of the paper's protocol can make a claim hold or refute it."""
    experiments, rule = RULES[claim_id]
    records = {name: record for name in experiments if (record := record_of(name))}
    verdicts: list[Verdict] = []
    evidence = []
    for name in experiments:
        if (record := records.get(name)) is None:
            verdicts.append("undecided")
            evidence.append(f"{name}: no record.")
            continue
        predictions = [each.reversed() if reverse else each for each in rule(record)]
        comparisons = compare(predictions)
        verdict = _under_every_reading(comparisons)
        departed = bool(departures(record))
        verdicts.append("undecided" if departed else verdict)
        summary = _AT_THIS_SCALE[verdict] + (" at this scale." if departed else ".")
        lines = [f"{name}: {describe_run(record)} {summary}", *(f"• {each}." for each in comparisons)]
        if diverged := sum(each.runs_diverged for each in record.standings):
            lines.append(f"Runs that diverged and went on at random: {diverged}.")
        evidence.append("\n".join(lines))
    return Finding(
        _all_of(verdicts),
        "\n\n".join(evidence),
        cases=sum(record.experiment.runs for record in records.values()),
        plots=[plot for record in records.values() for plot in plots_of(record)],
    )
