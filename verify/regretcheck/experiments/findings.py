"""Whether the records bear out a published finding."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from regretcheck.engine import Claim, Finding, Result, Results, Verdict
from regretcheck.experiments.comparisons import compare
from regretcheck.experiments.curves import plots_of
from regretcheck.experiments.definition import Experiment, load_protocols
from regretcheck.experiments.fidelity import departures, describe_run
from regretcheck.experiments.intervals import FALSE_ALARM
from regretcheck.experiments.published import Recorded, definitions
from regretcheck.experiments.record import Record
from regretcheck.experiments.rules import Rule

_AT_THIS_SCALE = {
    "holds": "Every paired interval agrees with the paper",
    "refuted": "A paired interval goes against the paper",
    "undecided": "The paired intervals do not settle it",
}
_REASONS = {
    "holds": "In runs of the paper's protocol, every paired interval agrees with the paper.",
    "refuted": "In runs of the paper's protocol, a paired interval goes against the paper.",
    "undecided": "The runs do not settle it under every reading, or are not of the paper's protocol.",
}


def _all_of(verdicts: Sequence[Verdict]) -> Verdict:
    if "refuted" in verdicts:
        return "refuted"
    return "holds" if set(verdicts) == {"holds"} else "undecided"


def _agreed(verdicts: Iterable[Verdict]) -> Verdict:
    """A verdict stands only if every reading gives it."""
    distinct = set(verdicts)
    return distinct.pop() if len(distinct) == 1 else "undecided"


def _judge(rule: Rule, record: Record, protocol: Experiment, sign: int) -> tuple[Verdict, str]:
    """What one record says, and the evidence."""
    comparisons = compare(rule, record, sign)
    readings = {each.reading for each in comparisons}
    verdict = _agreed(
        _all_of([each.verdict for each in comparisons if each.reading == one]) for one in readings
    )
    departed = bool(departures(record, protocol))
    heading = (
        f"{describe_run(record, protocol)} {_AT_THIS_SCALE[verdict]}{' at this scale' * departed}. "
        f"The error rate is {FALSE_ALARM:.0%}: the chance that any of these intervals misses its mean."
    )
    lines = [heading, *(f"• {each}." for each in comparisons)]
    if diverged := sum(each.runs_diverged for each in (*record.standings, *record.playoff)):
        lines.append(f"Runs that diverged and went on at random: {diverged}.")
    return "undecided" if departed else verdict, "\n".join(lines)


def decide(
    check: Recorded, records: Mapping[str, Record], *, reverse: bool = False, fresh: bool = False
) -> Finding:
    """Only records of the paper's protocol, one for each reading, can make a claim hold or refute it."""
    verdicts, evidence, plots = [], [], []
    for experiment in check.experiments:
        by_reading: list[Verdict] = []
        for name, protocol in load_protocols(definitions(check.paper)[experiment]).items():
            if (record := records.get(name)) is None:
                by_reading.append("undecided")
                evidence.append(f"{name}: {'not run' if fresh else 'no record'}.")
                continue
            verdict, words = _judge(check.rule, record, protocol, -1 if reverse else 1)
            by_reading.append(verdict)
            evidence.append(
                f"{name}, {'on this run alone' if fresh else 'recorded earlier and not run now'}: {words}"
            )
            plots += plots_of(record, protocol)
        verdicts.append(_agreed(by_reading))
    cases = sum(record.experiment.runs + record.playoff_runs for record in records.values())
    verdict = _all_of(verdicts)
    found = Finding(verdict, "\n\n".join(evidence), cases, plots=plots, basis=None)
    return replace(found, basis="statistical", reason=_REASONS[verdict]) if records else found


def judge_run(name: str, record: Record, claims: Mapping[Claim, Recorded]) -> Results:
    """What this run alone, as the record `name`, says of the claims that it bears on."""
    return Results(
        Result(claim.id, claim.expected_on(None), None, decide(check, {name: record}, fresh=True))
        for claim, check in claims.items()
    )
