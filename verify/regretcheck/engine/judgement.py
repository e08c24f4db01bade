"""From an inequality's tally and stored witnesses to its verdict, evidence and plot."""

from collections.abc import Iterable, Sequence
from typing import Any

from regretcheck.arithmetic import Undecidable
from regretcheck.engine.choices import Choices
from regretcheck.engine.declaration import Inequality
from regretcheck.engine.fields import Case
from regretcheck.engine.relations import Comparison
from regretcheck.engine.results import Curve, Finding, Plot, Verdict, Witness
from regretcheck.engine.survey import Tally, survey, trace, worst
from regretcheck.engine.witness import certify, describe


def first_witness(claim_id: str, check: Inequality[Any], cases: Iterable[Case]) -> Witness | None:
    for case in cases:
        try:
            if witness := certify(claim_id, check, case):
                return witness
        except Undecidable:
            continue
    return None


def judge(
    claim_id: str, check: Inequality[Any], tally: Tally, stored: Sequence[Case], schedule: str | None
) -> Finding:
    """A stored witness is only a case to try: it is certified afresh, under the schedule in force."""
    subject = check.subject
    [tight] = survey([check], [subject.scheduled(case, schedule) for case in check.tight])
    drawn = _searched(check, tally)
    tally.add(tight)
    candidates = [subject.scheduled(case, schedule) for case in stored]
    if witness := first_witness(claim_id, check, candidates + [case for _, case in tally.suspects]):
        tally.add(shown := survey([check], [witness["inputs"]])[0])
        evidence = f"{'Example' if check.exists else 'Witness'}: {describe(witness)}. {drawn}".strip()
        plots = _plots("The witness", shown if len(shown.closest) > 1 else tally)
        ratio = None if check.exists else tally.worst_ratio
        return Finding("holds" if check.exists else "refuted", evidence, tally.cases, ratio, witness, plots)
    verdict, reason = _without_witness(check, tally, schedule)
    if tight.worst_ratio is not None:
        reason += f" Its tight instance reaches the ratio {tight.worst_ratio:.4g}."
    plots = _plots("The case nearest to failing", tally)
    return Finding(verdict, (drawn + reason).strip(), tally.cases, tally.worst_ratio, None, plots)


def _without_witness(check: Inequality[Any], tally: Tally, schedule: str | None) -> tuple[Verdict, str]:
    if tally.violating:
        return "undecided", " Exact arithmetic did not confirm the float violations: suspect the float path."
    if not tally.cases:
        return "inapplicable", ""
    if check.exists:
        return "undecided", " No example was found."
    if check.unproved is True or (check.unproved and schedule in check.unproved):
        return "undecided", " No proof is known, and a fruitless search is none."
    return "holds", ""


def _searched(check: Inequality[Any], tally: Tally) -> str:
    if not tally.cases:
        return f"None of {tally.drawn:,} generated cases met the hypotheses."
    text = f"{tally.violating:,} of" if tally.violating else "No violation in"
    text += f" {tally.cases:,} generated cases"
    text += f" ({tally.rounds:,} rounds)" if tally.rounds > tally.cases else ""
    text += " fail in floats" if tally.violating else ", in floats"
    if tally.cases < tally.drawn:
        text += f"; {tally.drawn - tally.cases:,} more did not meet the hypotheses"
    if check.subject.stressed is not None:
        text += f"; in {tally.stressed / tally.cases:.0%} {check.subject.stress}"
    return text + "."


def _plots(title: str, tally: Tally) -> list[Plot]:
    if len(tally.closest) > 1:
        rounds, comparisons = zip(*tally.closest, strict=True)
        return [_plot(title, "round", rounds, comparisons)]
    if not tally.samples:
        return []
    samples = sorted([*tally.samples, worst(tally.closest)], key=lambda found: found.right + found.tolerance)
    return [
        _plot("A sample of the cases", "case, in order of its bound", range(1, len(samples) + 1), samples)
    ]


def _plot(title: str, x_label: str, x: Sequence[float], comparisons: Sequence[Comparison]) -> Plot:
    failing = [index for index, found in enumerate(comparisons) if found.violated]
    lefts, rights = [found.left for found in comparisons], [found.right for found in comparisons]
    labels = "left side", "bound"
    if not any(rights):
        labels, rights = (
            ("excess over the right side", "rounding allowance"),
            [c.tolerance for c in comparisons],
        )
    curves = [
        Curve(labels[0], list(x), lefts, violations=failing),
        Curve(labels[1], list(x), rights, "bound"),
    ]
    positive = [value for value in lefts + rights if value > 0]
    # Zeros, which a logarithmic axis drops, are worth showing unless the rest would be flattened.
    span = 100 if len(positive) == 2 * len(lefts) else 10**4
    wide = bool(positive) and max(positive) > span * min(positive)
    return Plot(title, x_label, "value", curves, log_y=wide)


def expose(claim_id: str, check: Inequality[Any], schedule: str | None, most: int = 3000) -> Witness | None:
    """Hunt among tight and generated cases for a certified violation: a sabotaged check must yield one."""
    subject, choices = check.subject, Choices.seeded("expose")
    cases = (
        subject.scheduled(check.tight[n], schedule)
        if n < len(check.tight)
        else subject.draw(choices, schedule)
        for n in range(most)
    )
    failing = (case for case in cases if any(found.violated for _, found in trace(check, case)))
    return first_witness(claim_id, check, failing)
