"""From a first failure to the smallest stream that shows it, and its likely cause."""

from contextlib import suppress
from dataclasses import replace

from regretcheck.conform.candidate import Candidate, MisbehaviourError, OutOfTimeError, RefusedShapeError
from regretcheck.conform.kinds import RUNS, Kind
from regretcheck.conform.script import Failure, Outcome, Script
from regretcheck.conform.simplify import circumstance, simpler

_SIMPLIFYING_CALLS = 15_000
_SINGLE_ROUNDING = 1e-5  # what float32 leaves in a short stream
_UNREPEATABLE = "the same calls pass on one object and fail on another: look for shared state, or chance"


def attempt(candidate: Candidate, kind: Kind, script: Script) -> Outcome:
    """Judge one script. Misbehaviour is a failure of `RUNS`."""
    try:
        return kind.judge(candidate, script)
    except MisbehaviourError as error:
        return Outcome({RUNS: Failure(error.rounds, str(error))})
    except RefusedShapeError:
        return Outcome(refused=True)


def diagnose(
    candidate: Candidate, kind: Kind, name: str, script: Script, failure: Failure, passed: Script | None
) -> tuple[Script, Failure, list[str]]:
    """`passed` is one that an earlier object passed. If time runs out, this gives what it has."""
    sort = failure.detail.partition(":")[0]

    def failure_on(other: Script, judged: Candidate = candidate) -> Failure | None:
        found = attempt(judged, kind, other).failures.get(name)
        return found if found and (name != RUNS or found.detail.startswith(sort)) else None

    whole, script = script, script.prefix(failure.rounds)
    causes: list[str | None] = []
    with suppress(OutOfTimeError):
        # The first stream has the more data, so it is the one to explain.
        with suppress(MisbehaviourError, RefusedShapeError):
            causes.append(failure.cause())
        if not failure_on(script) or (passed and attempt(candidate, kind, passed).failures):
            return script, failure, [_UNREPEATABLE]
        lenient = replace(candidate, epsilon=_SINGLE_ROUNDING**2)
        if name != RUNS and script.chains == 1 and not failure_on(whole, lenient):
            causes = ["the error is as small as float32 rounding: try --precision float32"]
        last_call = candidate.watch.calls + _SIMPLIFYING_CALLS
        options = simpler(script)
        while candidate.watch.calls < last_call and (option := next(options, None)):
            if found := failure_on(option):
                script, failure = option.prefix(found.rounds), found
                options = simpler(script)
        causes.insert(0, circumstance(script, lambda other: bool(failure_on(other))))
    return script, failure, [cause for cause in causes if cause]
