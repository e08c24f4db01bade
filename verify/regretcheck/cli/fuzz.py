"""`fuzz`."""

import contextlib
import math
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from regretcheck.cli import common
from regretcheck.errors import InputError

if TYPE_CHECKING:
    from regretcheck.engine.results import Witness

_SECONDS = {"quick": 60.0, "full": 600.0}
# A function that is still in one round this long after the end is taken to hang.
_HANG_SECONDS = 10


def fuzz(
    spec: Annotated[str, typer.Argument(metavar="ID or FILE.py:NAME")],
    seconds: Annotated[
        float | None, typer.Option(show_default="60; 600 with --profile full", help="How long to search.")
    ] = None,
    cases: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many cases, so that a run repeats exactly.")
    ] = None,
    cold: Annotated[bool, typer.Option("--cold", help="Use no stored witness or tight instance.")] = False,
    tighten: Annotated[float, typer.Option(metavar="FACTOR", help="Search the bound times this.")] = 1.0,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where a witness is saved.")] = Path(),
    schedule: Annotated[
        Literal["paper", "empty", "every_round"] | None,
        typer.Option(show_default="the conjecture's, or paper", help="When the sketch shrinks."),
    ] = None,
    profile: common.Profile = "quick",
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Hunt for a counterexample to a claim, or to your own conjecture. Exits 1 if it finds one.

    Example: regretcheck fuzz scfd.lemma-1 --cold --seconds 30
    """
    from regretcheck.fuzz.budget import Budget
    from regretcheck.fuzz.hunt import hunt
    from regretcheck.fuzz.targets import resolve

    if seconds is None:
        seconds = math.inf if cases else _SECONDS[profile]
    elif not 0 < seconds < math.inf:
        raise InputError(f"--seconds must be a positive number, not {seconds}")
    if out.exists() and not out.is_dir():
        raise InputError(f"--out must be a folder, and {out} is a file")
    target = resolve(spec, schedule).tightened(tighten)
    with _contained(seconds), common.progress(f"Searching {target.name}") as advance:
        budget = Budget(seconds, cases or math.inf)
        outcome = hunt(target.cold() if cold else target, budget, seed, lambda: advance(budget.share_used, 1))
    finding, took = outcome.finding, round(budget.elapsed, 1)
    unmet = finding.verdict == "inapplicable" and target.statement is not None
    path = finding.witness and _saved(finding.witness, out)
    if as_json:
        result = outcome.to_json() | {"saved": str(path) if path else None}
        common.print_json([result], profile=profile, seed=seed, cold=cold, seconds=took)
    elif not unmet:
        common.console().print(
            f"{outcome}\nProfile {profile}, seed {seed}, {took:g} s{', cold' if cold else ''}."
        )
        if finding.witness and path:
            _offer(finding.witness, path)
    if unmet:
        raise InputError(f"{target.name} was never put to the test. {finding.evidence}")
    raise typer.Exit(1 if finding.verdict == "refuted" else 0)


@contextlib.contextmanager
def _contained(seconds: float) -> Iterator[None]:
    """Keep the user's prints off standard output and Hypothesis's cache out of their folder; end a hang."""
    from regretcheck.fuzz.budget import Hang
    from regretcheck.user_code import describe_error

    def interrupt(number: int, frame: object) -> None:
        raise Hang

    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        if "hypothesis" not in sys.modules:
            os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = stack.enter_context(tempfile.TemporaryDirectory())
        if hasattr(signal, "SIGALRM") and seconds < 1e8:
            stack.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
            stack.callback(signal.alarm, 0)
            signal.alarm(math.ceil(seconds) + _HANG_SECONDS)
        try:
            yield
        except Hang as hang:
            raise InputError(
                f"one round was still running well after --seconds: {describe_error(hang)}"
            ) from None


def _saved(witness: "Witness", folder: Path) -> Path | None:
    """A find is still printed if it cannot be saved."""
    from regretcheck.fuzz.witnesses import save

    try:
        return save(witness, folder)
    except OSError as error:
        common.console(stderr=True).print(
            f"The witness could not be saved ({error}); choose a folder with --out."
        )
        return None


def _offer(witness: "Witness", path: Path) -> None:
    from regretcheck.fuzz.witnesses import pytest_case

    common.console().print(f"\nSaved. Certify it again: regretcheck replay {shlex.quote(str(path))}")
    common.console().print(f"As a pytest case:\n\n{pytest_case(witness, path)}")
