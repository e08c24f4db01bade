"""`regretcheck reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from regretcheck import api
from regretcheck.cli.common import Jobs, Json, Paper, print_answer
from regretcheck.cli.contest import OUT_HELP, Scheduler, resumable
from regretcheck.engine import Catalog
from regretcheck.experiments.published import definitions

NAMES = f"The built-in experiments: {', '.join(definitions(*Catalog.of().papers.values()))}."


def reproduce(
    name: Annotated[str, typer.Argument(help="An experiment's name, or a TOML file of your own.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help=OUT_HELP)] = None,
    paper: Paper = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", show_default="$REGRETLAB_DATA", help="Where the data sets are."),
    ] = None,
    profile: Annotated[
        str, typer.Option(help="quick, full (the paper's protocol), or another that the file defines.")
    ] = "quick",
    seed: Annotated[
        int | None, typer.Option(min=0, show_default="the file's, or 0", help="Fixes every random draw.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run the networks on this torch device, such as cuda.")
    ] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print the experiment's file, and run nothing.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Make this the paper's record, from which `run` decides.")
    ] = False,
    json: Json = False,
) -> None:
    """Run a paper's experiment, with equal tuning and paired intervals.

    Example: regretcheck reproduce NAME --out results
    """
    with resumable(name, out) as advance:
        answer = api.reproduce(
            name,
            out=out,
            paper=paper,
            data=data,
            profile=profile,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            device=device,
            show=show,
            record=record,
            progress=advance,
        )
    return print(answer) if show and not json else print_answer(answer, json)
