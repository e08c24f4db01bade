"""Decide claims on all cores. Work is cut and seeded so that results do not depend on how many."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

from regretcheck.engine import catalog
from regretcheck.engine.choices import Choices
from regretcheck.engine.declaration import Claim, Inequality, Procedure, Profile, Trial
from regretcheck.engine.judgement import judge
from regretcheck.engine.results import Finding, Result
from regretcheck.engine.survey import Tally, survey

T = TypeVar("T")
# Workers are sent a claim's id and the index of its check, and look the check up.
Address: TypeAlias = tuple[str, int]
Progress: TypeAlias = Callable[[int, int], None]

_CHUNK = 100
# Where one witness decides, drawn cases only show how often the claim fails.
_CASES_BESIDE_A_WITNESS = 5000
# Below this many tasks, starting workers takes longer than the work.
_WORTH_WORKERS = 16


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    profile: Profile = "quick"
    schedule: str | None = None
    jobs: int = -1  # all cores


def decide(claims: Sequence[Claim], settings: Settings, progress: Progress | None = None) -> list[Result]:
    """`progress` is told the tasks done and the tasks in all."""
    tasks = _plan(claims, settings)
    findings: dict[Address, Finding] = {}
    tallies: dict[Address, Tally] = defaultdict(Tally)
    total = len(tasks) + sum(len(claim.inequalities) for claim in claims)
    report = progress or (lambda done, total: None)
    for done, outcomes in enumerate(in_parallel(tasks, settings.jobs), start=1):
        for address, outcome in outcomes.items():
            if isinstance(outcome, Tally):
                tallies[address].add(outcome)
            else:
                findings[address] = outcome
        report(done, total)
    judgements = [partial(_judge, address, tally, settings) for address, tally in tallies.items()]
    for done, outcomes in enumerate(in_parallel(judgements, settings.jobs), start=len(tasks) + 1):
        findings.update(outcomes)
        report(done, total)
    return [_result(claim, findings, settings) for claim in claims]


def _plan(claims: Sequence[Claim], settings: Settings) -> list[partial[dict[Address, Any]]]:
    """One task for the procedures of each note, and one for each chunk of a subject's cases."""
    by_note: dict[object, list[Address]] = defaultdict(list)
    by_subject: dict[object, list[Address]] = defaultdict(list)
    for claim in claims:
        for index, check in enumerate(claim.checks):
            if isinstance(check, Procedure):
                by_note[claim.paper, claim.note].append((claim.id, index))
            else:
                by_subject[claim.paper, check.subject].append((claim.id, index))
    queues = [[partial(_run_procedures, group, settings) for group in by_note.values()]]
    for group in by_subject.values():
        count = _inequality(group[0]).subject.effort[settings.profile == "full"]
        unsettled = [address for address in group if not _rests_on_witness(address, settings)]
        queues.append([])
        for start in range(0, count, _CHUNK):
            if chunk := group if start < _CASES_BESIDE_A_WITNESS else unsettled:
                queues[-1].append(partial(_survey_chunk, chunk, settings, start, min(_CHUNK, count - start)))
    # Tasks of unlike cost are mixed evenly, or the estimate of the time left would be far off.
    placed = [(index / len(queue), task) for queue in queues for index, task in enumerate(queue)]
    return [task for _, task in sorted(placed, key=lambda pair: pair[0])]


def in_parallel(tasks: Sequence[Callable[[], T]], jobs: int) -> Iterator[T]:
    """The tasks' results in order, each computed with one BLAS thread so that rounding is the same."""
    import scipy.linalg  # noqa: F401  (a limit reaches only the BLAS libraries already loaded)
    from joblib import Parallel, delayed, parallel_config
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        workers = Parallel(jobs if len(tasks) >= _WORTH_WORKERS else 1, return_as="generator", batch_size=1)
        yield from workers(delayed(task)() for task in tasks)


def _inequality(address: Address) -> Inequality[Any]:
    check = catalog.find(address[0]).checks[address[1]]
    assert isinstance(check, Inequality)
    return check


def _schedule(address: Address, settings: Settings) -> str | None:
    return catalog.schedule_of(catalog.find(address[0]), settings.schedule)


def _rests_on_witness(address: Address, settings: Settings) -> bool:
    expected = catalog.find(address[0]).expected_on(_schedule(address, settings))
    return expected == "refuted" or _inequality(address).exists


def _run_procedures(group: Sequence[Address], settings: Settings) -> dict[Address, Any]:
    trial = Trial(settings.seed, settings.profile, _schedule(group[0], settings) or "")
    checks = {(claim_id, index): catalog.find(claim_id).checks[index] for claim_id, index in group}
    return {address: check.run(trial) for address, check in checks.items() if isinstance(check, Procedure)}


def _survey_chunk(group: Sequence[Address], settings: Settings, start: int, count: int) -> dict[Address, Any]:
    checks = [_inequality(address) for address in group]
    subject, schedule = checks[0].subject, _schedule(group[0], settings)
    choices = Choices.seeded(settings.seed, subject.name, start)
    tallies = survey(checks, (subject.draw(choices, schedule) for _ in range(count)))
    return dict(zip(group, tallies, strict=True))


def _judge(address: Address, tally: Tally, settings: Settings) -> dict[Address, Any]:
    claim, check = catalog.find(address[0]), _inequality(address)
    stored = [
        each["inputs"] for each in catalog.stored_witnesses(claim) if each["subject"] == check.subject.name
    ]
    return {address: judge(claim.id, check, tally, stored, _schedule(address, settings))}


def _result(claim: Claim, findings: dict[Address, Finding], settings: Settings) -> Result:
    schedule = catalog.schedule_of(claim, settings.schedule)
    finding = Finding.combined([findings[claim.id, index] for index in range(len(claim.checks))])
    return Result(claim.id, claim.expected_on(schedule), schedule, finding)
