"""How surely and how fast a cold search finds what is known to be there.

    python -m benchmarks.fuzz_power [--seeds N] [GLOB ...]

Each search gets 60 CPU-seconds, so that the machine's load does not bear on the result. Finished searches
are kept in the log, and the same command goes on from there.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from regretcheck.engine import Inequality, catalog
from regretcheck.engine.survey import trace
from regretcheck.fuzz.budget import Budget
from regretcheck.fuzz.hunt import hunt
from regretcheck.fuzz.targets import Target, of_claim

SECONDS = 60
TIGHTENED = 0.98


def is_tight(check: Inequality[Any], schedule: str | None) -> bool:
    """By its own declaration: its tight instance, or the test that it can fail, breaks it at 2 %."""
    tightened = replace(check, tighten=TIGHTENED)
    cases = (check.subject.scheduled(case, schedule) for case in check.tight)
    broken = any(found.violated for case in cases for _, found in trace(tightened, case))
    return broken or check.sabotage == TIGHTENED


def targets(patterns: Sequence[str], schedule: str) -> Iterator[Target]:
    for claim in catalog.select(patterns):
        if claim.inequalities and not any(check.exists for check in claim.inequalities):
            target = of_claim(claim.id, schedule)
            if target.expected == "refuted":
                yield target
            elif target.expected == "holds" and any(
                is_tight(check, target.schedule) for check in target.checks
            ):
                yield target.tightened(TIGHTENED)


def measure(target: Target, seed: int) -> dict[str, Any]:
    budget = Budget(SECONDS, clock=time.process_time)
    witness = hunt(target.cold(), budget, seed).finding.witness
    return {"found": witness is not None and budget.elapsed <= SECONDS, "seconds": round(budget.elapsed, 2)}


def summarise(title: str, runs: dict[str, list[dict[str, Any]]]) -> None:
    times = [run["seconds"] for each in runs.values() for run in each]
    found = sum(run["found"] for each in runs.values() for run in each)
    print(f"{title}: {len(runs)} claims, {found} of {len(times)} searches succeeded")
    print(f"  CPU-seconds in all: median {statistics.median(times):.1f}, most {max(times):.1f}")
    for name, each in sorted(runs.items(), key=lambda pair: -sum(run["seconds"] for run in pair[1]))[:6]:
        seconds = [run["seconds"] for run in each]
        hits = f"{sum(run['found'] for run in each)} of {len(each)}"
        print(f"  {name}: {hits}, median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="GLOB")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--schedule", default="paper")
    parser.add_argument(
        "--log", type=Path, default=Path(tempfile.gettempdir(), "regretcheck-fuzz-power.jsonl")
    )
    options = parser.parse_args()
    lines = options.log.read_text().splitlines() if options.log.exists() else []
    done = {tuple(run["key"]): run for run in map(json.loads, lines)}
    runs: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    chosen = list(targets(options.patterns, options.schedule))
    with threadpool_limits(1), options.log.open("a") as log:
        for seed in range(options.seeds):
            for target in chosen:
                key = target.name, target.schedule, seed
                if key not in done:
                    done[key] = {"key": key, **measure(target, seed)}
                    print(json.dumps(done[key]), file=log, flush=True)
                runs["False" if target.tighten == 1 else "Tight, less 2 %"][target.name].append(done[key])
    for title, group in runs.items():
        summarise(title, group)


if __name__ == "__main__":
    main()
