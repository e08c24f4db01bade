"""What a check finds, and what is reported of a claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Verdict: TypeAlias = Literal["holds", "refuted", "vacuous", "undecided", "inapplicable"]
Witness: TypeAlias = dict[str, Any]

# Where a claim has several checks, the first of these that any of them reaches is its verdict.
_PRECEDENCE: tuple[Verdict, ...] = ("refuted", "undecided", "holds", "vacuous", "inapplicable")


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


@dataclass(frozen=True)
class Plot:
    """A figure as data. The report draws it."""

    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: str  # plain sentences
    cases: int = 0
    worst_ratio: float | None = None
    witness: Witness | None = None
    plots: Sequence[Plot] = ()

    @staticmethod
    def combined(findings: Sequence["Finding"]) -> "Finding":
        ratios = [finding.worst_ratio for finding in findings if finding.worst_ratio is not None]
        return Finding(
            verdict=min((finding.verdict for finding in findings), key=_PRECEDENCE.index),
            evidence=" ".join(finding.evidence for finding in findings),
            cases=sum(finding.cases for finding in findings),
            worst_ratio=max(ratios, default=None),
            witness=next((finding.witness for finding in findings if finding.witness), None),
            plots=[plot for finding in findings for plot in finding.plots],
        )


@dataclass(frozen=True)
class Result:
    id: str
    expected: Verdict
    schedule: str | None
    finding: Finding

    @property
    def as_expected(self) -> bool:
        return self.finding.verdict == self.expected

    def to_json(self) -> dict[str, Any]:
        found = self.finding
        return {
            "id": self.id,
            "verdict": found.verdict,
            "expected": self.expected,
            "schedule": self.schedule,
            "evidence": found.evidence,
            "cases": int(found.cases),
            "worst_ratio": None if found.worst_ratio is None else float(found.worst_ratio),
            "witness": found.witness,
        }
