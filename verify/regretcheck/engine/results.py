"""What a check finds, and what is reported of a claim."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Verdict: TypeAlias = Literal["holds", "refuted", "vacuous", "undecided", "inapplicable"]
# How sure a verdict is. None says that no finite check decides it.
Basis: TypeAlias = Literal["proved", "certified", "statistical", "tested", "floats"] | None
Witness: TypeAlias = dict[str, Any]

# The version of what `--json` prints.
JSON_FORMAT = 1

# Where a claim has several checks, the first of these that any of them reaches is its verdict.
_PRECEDENCE: tuple[Verdict, ...] = ("refuted", "undecided", "holds", "vacuous", "inapplicable")
_SUREST_FIRST: tuple[Basis, ...] = ("proved", "certified", "statistical", "tested", "floats", None)


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    role: Literal["measured", "bound", "trivial"] = "measured"
    # The lower and upper edge of a spread or interval around y.
    band: tuple[Sequence[float], Sequence[float]] | None = None
    # Indices of the points that violate the claim.
    violations: Sequence[int] = ()
    # The place that gives it its colour, where it must match a curve of another plot.
    place: int | None = None


@dataclass(frozen=True)
class Plot:
    """A figure as data. The report draws it."""

    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_x: bool = False
    log_y: bool = False
    # What it shows, in plain sentences for a newcomer.
    caption: str = ""


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: str  # plain sentences
    cases: int = 0
    worst_ratio: float | None = None
    witness: Witness | None = None
    plots: Sequence[Plot] = ()
    basis: Basis = "tested"
    # By variable, the least and the greatest value that was tested.
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    # For one that holds: the greatest factor on its bound that the check would notice.
    notices: float | None = None
    # What `worst_ratio` divides.
    ratio_of: str = "left side ÷ bound"
    # Why it has its verdict, where the first sentence of a procedure's evidence does not say.
    reason: str = ""
    # Of a combined finding: those that it was made from.
    parts: Sequence["Finding"] = ()

    @staticmethod
    def combined(findings: Sequence["Finding"]) -> "Finding":
        """A refutation is as sure as its surest check, and any other verdict as its weakest."""
        tightest = max(findings, key=lambda each: -math.inf if each.worst_ratio is None else each.worst_ratio)
        verdict = min((finding.verdict for finding in findings), key=_PRECEDENCE.index)
        bases = [finding.basis for finding in findings if finding.verdict == verdict]
        noticed = [finding.notices for finding in findings]
        witnesses = [
            each.witness for each in sorted(findings, key=lambda f: f.verdict != verdict) if each.witness
        ]
        return Finding(
            verdict=verdict,
            evidence="\n".join(finding.evidence for finding in findings),
            cases=sum(finding.cases for finding in findings),
            worst_ratio=tightest.worst_ratio,
            ratio_of=tightest.ratio_of,
            reason=next((each.reason for each in findings if each.verdict == verdict), ""),
            parts=findings,
            witness=next(iter(witnesses), None),
            plots=[plot for finding in findings for plot in finding.plots],
            basis=(min if verdict == "refuted" else max)(bases, key=_SUREST_FIRST.index),
            notices=max(filter(None, noticed), default=None) if verdict == "holds" else None,
            ranges=next((finding.ranges for finding in findings if finding.ranges), {}),
        )


def just_below(ratio: float) -> float:
    """For `notices`: the greatest factor of three digits under which a case with this ratio fails."""
    unit = 10.0 ** (math.floor(math.log10(ratio * (1 - 1e-5))) - 2)
    return float(f"{math.floor(ratio * (1 - 1e-5) / unit) * unit:.3g}")


class Printed:
    """A notebook shows `repr`, so that is the text that a person should read."""

    def __repr__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Definition:
    """In Coq, as its file has it."""

    name: str
    file: str
    text: str


@dataclass(frozen=True)
class Theorem(Definition):
    # The name of the Python statement that it is tied to, if it can be run.
    check: str | None
    definitions: Sequence[Definition]


@dataclass(frozen=True, repr=False)
class Result(Printed):
    id: str
    expected: Verdict
    schedule: str | None
    finding: Finding
    # With the basis `proved`: the ids of the claims taken as given, and what Coq has checked.
    assumes: Sequence[str] = field(default=(), kw_only=True)
    theorems: Sequence[Theorem] = field(default=(), kw_only=True)

    verdict = property(lambda self: self.finding.verdict)
    basis = property(lambda self: self.finding.basis)
    evidence = property(lambda self: self.finding.evidence)
    worst_ratio = property(lambda self: self.finding.worst_ratio)
    witness = property(lambda self: self.finding.witness)

    @property
    def as_expected(self) -> bool:
        return self.finding.verdict == self.expected

    @property
    def grounds(self) -> str:
        """The basis, and what a proof takes as given."""
        return f"{self.basis or ''}{', given ' if self.assumes else ''}{', '.join(self.assumes)}"

    def to_json(self) -> dict[str, Any]:
        found = self.finding
        return {
            "id": self.id,
            "verdict": found.verdict,
            "basis": found.basis,
            "assumes": list(self.assumes),
            "expected": self.expected,
            "schedule": self.schedule,
            "evidence": found.evidence,
            "cases": int(found.cases),
            "ranges": {name: [_plain(low), _plain(high)] for name, (low, high) in found.ranges.items()},
            "worst_ratio": None if found.worst_ratio is None else float(found.worst_ratio),
            "notices": found.notices,
            "witness": found.witness,
        }

    def __str__(self) -> str:
        return f"{self.id}: {self.verdict}{f' ({self.grounds})' if self.basis else ''}\n{self.evidence}"


def _plain(number: float) -> float:
    return number if isinstance(number, int) else float(number)


class Results(Printed, list[Result]):
    """A list that prints as a table."""

    @property
    def as_expected(self) -> bool:
        return all(result.as_expected for result in self)

    @property
    def summary(self) -> str:
        counts = Counter(result.verdict for result in self)
        surprises = sum(not result.as_expected for result in self)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
        return f"{tally}; {f'{surprises} not' if surprises else 'all'} as expected."

    def __str__(self) -> str:
        rows = [["claim", "verdict", "basis", "cases", "worst ratio"]]
        for each in self:
            verdict = each.verdict + ("" if each.as_expected else f" (expected {each.expected})")
            ratio = "" if each.worst_ratio is None else f"{each.worst_ratio:.4g}"
            rows.append([each.id, verdict, each.basis or "", f"{each.finding.cases:,}", ratio])
        return table(rows)


def table(rows: Sequence[Sequence[str]]) -> str:
    """One line a row, which suits grep."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
