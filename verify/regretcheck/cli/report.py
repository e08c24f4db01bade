"""`report`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from regretcheck.cli import common
from regretcheck.cli.claims import Patterns


def report(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="An earlier report there is replaced; other files stay.")
    ],
    patterns: Patterns = None,
    profile: common.Profile = "quick",
    schedule: common.Schedule = "paper",
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
    as_json: common.Json = False,
) -> None:
    """Check the claims under every schedule, and write them up as a site that works offline.

    The plots and the first screen follow --schedule. Exits 1 if a verdict is not the expected one.

    Example: regretcheck report --out report
    """
    from regretcheck.engine import catalog
    from regretcheck.engine.runner import Settings
    from regretcheck.report import entries, pictures, site
    from regretcheck.report.folder import Folder

    claims, settings = catalog.select(patterns or []), Settings(seed, profile, schedule, jobs or -1)
    folder = Folder(out)
    with common.progress("Checking claims") as advance:
        checked = entries.gather(claims, settings, advance)
    with common.progress("Drawing") as advance:
        drawn = pictures.draw_all(checked, settings, advance)
    results = [entry.result for entry in checked.values()]
    record = {
        "format": common.JSON_FORMAT,
        "results": [result.to_json() for result in results],
        "other_schedules": [result.to_json() for entry in checked.values() for result in entry.others],
        "profile": profile,
        "seed": seed,
        "schedule": schedule,
    }
    stored = json.dumps(record, allow_nan=False)
    folder.publish({"results.json": stored.encode(), **site.build(checked, drawn, settings)})

    surprises = entries.surprises(checked)
    if as_json:
        print(stored)
    else:
        console = common.console()
        if not surprises:
            console.print(common.summary(results))
        for result in surprises:
            under = f" under the schedule {result.schedule}" if result.schedule else ""
            console.print(
                f"Unexpected: {result.id}{under} is {result.finding.verdict}, not {result.expected}."
            )
        console.print(f"Profile {profile}, schedule {schedule}, seed {seed}.")
        console.print(f"Open {(out / 'index.html').resolve().as_uri()}")
    raise typer.Exit(1 if surprises else 0)
