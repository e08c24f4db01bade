"""How far a run was the paper's protocol."""

from regretcheck.experiments.definition import Experiment, Labelled
from regretcheck.experiments.record import Record


def departures(record: Record, paper: Experiment | None) -> list[str]:
    """The ways in which the run was not the paper's protocol on the paper's data, if there is one."""
    ran = record.experiment
    if paper is None:
        return []
    found = [
        f"{ours:,} {what}, not {theirs:,}"
        for what, ours, theirs in (("rounds", ran.horizon, paper.horizon), ("runs", ran.runs, paper.runs))
        if ours != theirs
    ]
    for key in {**paper.shared, **ran.shared}:
        if (values := ran.shared.get(key)) != paper.shared.get(key):
            found.append(f"{key} = {' or '.join(map(str, values or ['its default']))}")
    found += [
        f"other {part}"
        for part in ("margin", "tuning", "methods", "playoff")
        if getattr(ran, part) != getattr(paper, part)
    ]
    if ran.problem != paper.problem:
        found.append("another problem")
    elif isinstance(paper.problem, Labelled) and (record.rows or 0) < paper.problem.paper_rows:
        found.append(f"{record.rows or 0:,} rows of data, not {paper.problem.paper_rows:,}")
    return found


def describe_scale(record: Record) -> str:
    data = f" on {record.data}" if record.data else ""
    return f"{record.experiment.runs:,} runs of {record.experiment.horizon:,} rounds{data}"


def describe_run(record: Record, protocol: Experiment | None) -> str:
    """Its scale and data, and whether it counts as a reproduction."""
    device = f", networks on {record.experiment.device}" if record.experiment.device else ""
    playoff = f", and a playoff of {record.playoff_runs:,} runs" if record.playoff else ""
    scale = f"{describe_scale(record)}{playoff}; profile {record.profile}, seed {record.seed}{device}."
    if protocol is None:
        return scale
    if found := departures(record, protocol):
        return f"{scale} This is no reproduction: it has {'; '.join(found)}."
    return f"{scale} This is the paper's protocol."
