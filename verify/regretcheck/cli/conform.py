"""`regretcheck conform`: check someone's implementation."""

import math
from typing import Annotated, Literal

import typer

from regretcheck.cli.common import Json, Profile, Seed, console, print_json, print_results, progress
from regretcheck.errors import InputError

# With diagnosis and start-up, the command then ends within 30 seconds.
_QUICK_SECONDS = 18


def conform(
    implementation: Annotated[
        str,
        typer.Argument(metavar="FILE.py:NAME", help="A class or a factory; package.module:NAME works too."),
    ],
    kind: Annotated[Literal["fd", "scfd", "cbscfd", "lmc"], typer.Option("--as", help="What it implements.")],
    precision: Annotated[
        Literal["float64", "float32"],
        typer.Option(help="What it computes in; float32 widens the tolerances."),
    ] = "float64",
    seconds: Annotated[
        float | None,
        typer.Option(min=0, show_default="18; none if full", help="When to give up on slow code."),
    ] = None,
    timeout: Annotated[
        float, typer.Option(min=1, max=86_400, help="Seconds after which a call is a hang.")
    ] = 10,
    seed: Seed = 0,
    profile: Profile = "quick",
    as_json: Json = False,
) -> None:
    """Check an implementation of FD, SCFD, CBSCFD or LMC-TS. Exits 1 if it fails a check.

    \b
    --as    is called with                  and must offer
    fd      dim, size                       update(x), rows
    scfd    dim, size                       update(x), rows, alpha
    cbscfd  dim, size, reg, exploration     update(x, reward), scores(arms)
    lmc     dim, reg, step_size,            update(x, reward), sample()
            inverse_temperature, steps, seed

    Example: regretcheck conform my_sketch.py:MySketch --as scfd
    """
    from regretcheck.conform.isolation import Request, examine_apart
    from regretcheck.conform.wording import spell_out

    if seconds is None:
        seconds = _QUICK_SECONDS if profile == "quick" else math.inf
    if math.isnan(seconds + timeout):
        raise InputError("--seconds and --timeout must be numbers, not NaN")
    with progress(f"Checking {implementation}") as advance:
        results = examine_apart(
            Request(implementation, kind, precision, seed, profile, seconds, timeout), advance
        )
    verdicts = {result.finding.verdict for result in results}
    if as_json:
        print_json(
            [result.to_json() for result in results],
            kind=kind,
            precision=precision,
            seed=seed,
            profile=profile,
        )
    else:
        print_results(results)
        for result in sorted(results, key=lambda result: result.finding.verdict == "refuted"):
            console().print(f"\n{spell_out(result)}")
        outcome = "passes" if verdicts == {"holds"} else "fails" if "refuted" in verdicts else "is undecided"
        console().print(
            f"\n{implementation} {outcome} as {kind} ({precision}, seed {seed}, {profile} profile)."
        )
    raise typer.Exit(1 if "refuted" in verdicts else 0)
