"""What an implementation can be checked as."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from numpy.random import Generator

from regretcheck.conform.candidate import Candidate
from regretcheck.conform.chains import FALSE_ALARM_RATE, LAW, chain_scripts, judge_chain
from regretcheck.conform.scores import SCORES, judge_scores
from regretcheck.conform.script import Outcome, Script
from regretcheck.conform.sketches import FD_CLAIMS, SCFD_CLAIMS, judge_sketch
from regretcheck.conform.streams import bandit_scripts, sketch_scripts

RUNS = "conform.runs"

TITLES = {
    "scfd.lemma-2": "Lemma 2 (the sketch never exceeds the data, and loses at most Δ in any direction)",
    "scfd.fd-bound": "The bound on the error of Frequent Directions by the tail of the spectrum",
    "scfd.theorem-1": "Theorem 1 (the error is bounded by the tail of the spectrum)",
    "scfd.property-1": "Property 1 (the estimate never falls)",
    SCORES: "Agreement with the scores of Algorithm 2",
    LAW: "The exact law of the Langevin iterate",
}


@dataclass(frozen=True)
class Kind:
    properties: Sequence[str]
    scripts: Callable[[Generator, bool], Iterator[Script]]
    judge: Callable[[Candidate, Script], Outcome]
    output: str  # how the output is read, as Python
    remark: str = ""


KINDS: Mapping[str, Kind] = {
    "fd": Kind(FD_CLAIMS, sketch_scripts, partial(judge_sketch, compensated=False), "rows"),
    "scfd": Kind(SCFD_CLAIMS, sketch_scripts, partial(judge_sketch, compensated=True), "rows"),
    "cbscfd": Kind([SCORES], bandit_scripts, judge_scores, "scores(arms)"),
    "lmc": Kind(
        [LAW],
        chain_scripts,
        judge_chain,
        "sample()",
        f" A right sampler fails with probability below {FALSE_ALARM_RATE:g}.",
    ),
}
