"""What `reproduce` and `simulate` share: run an experiment, write its files and show who won."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regretcheck.cli.common import console, plain_table, progress

if TYPE_CHECKING:
    from regretcheck.experiments.definition import Experiment
    from regretcheck.experiments.problems import Samples
    from regretcheck.experiments.record import Record

OUT_HELP = "Folder for the results. The same command goes on from what it holds."
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask cluster of yours.")
]


def run_and_write(
    experiment: "Experiment",
    samples: "Samples | None",
    out: Path,
    profile: str,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> "Record":
    from regretcheck.experiments.outputs import make_record, write_outputs
    from regretcheck.experiments.runner import run_experiment

    try:
        with progress(experiment.name) as advance:
            contest = run_experiment(
                experiment, samples, out, seed=seed, jobs=jobs or -1, scheduler=scheduler, progress=advance
            )
    except KeyboardInterrupt:
        console(stderr=True).print(f"Interrupted. The same command goes on from the tasks kept in {out}.")
        raise typer.Exit(130) from None
    record = make_record(contest, experiment, samples, profile, seed)
    write_outputs(contest, record, out)
    return record


def print_standings(record: "Record", out: Path) -> None:
    from regretcheck.experiments.fidelity import describe_run
    from regretcheck.experiments.outputs import describe_setting, ranking

    table = plain_table("method", "regret", "behind the best", "ms a round")
    rows = ranking(record)
    for row in rows:
        table.add_row(
            row["method"],
            f"{row['regret']:,.1f} ± {row['regret_margin']:,.1f}",
            "" if row is rows[0] else f"{row['behind']:,.1f} ± {row['behind_margin']:,.1f}",
            f"{1000 * row['seconds_per_round']:.3g}",
        )
    screen = console()
    screen.print(f"{record.experiment.title or record.experiment.name}\n{describe_run(record)}")
    screen.print(table, soft_wrap=False)
    screen.print("Means with 95% intervals; differences are paired run by run.")
    for row in rows:
        if row["setting"]:  # not in the table, where a narrow screen would break a number in two
            screen.print(f"{row['method']}: {describe_setting(row['setting'])}")
        if row["runs_diverged"]:
            screen.print(f"{row['method']} diverged in {row['runs_diverged']} runs, and went on at random.")
    screen.print(f"Wrote regret.png, regret.csv, settings.csv and timings.csv in {out}.")
