"""`audit`, `reproduce` and `simulate`. Each imports its heavy modules when it is called."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from numpy.typing import ArrayLike

from regretcheck.engine import Catalog, InputError
from regretcheck.engine.catalog import PaperLike
from regretcheck.engine.folder import Folder, write_whole
from regretcheck.engine.statement import Profile
from regretcheck.experiments.published import claims_on, definitions
from regretcheck.search.runner import Progress

if TYPE_CHECKING:
    from regretcheck.experiments.definition import Definition
    from regretcheck.experiments.ranking import Ranking
    from regretcheck.papers.scfd.audit.result import Audited

PathLike: TypeAlias = str | os.PathLike[str]


def audit(
    rows: PathLike | ArrayLike,
    *,
    size: int | str | Sequence[int | str] = (),
    reg: float = 1.0,
    tolerance: float = 0.01,
    schedule: str | None = None,
    exact_width: int = 4096,
    out: PathLike | None = None,
    columns: str | None = None,
    skip_bad_rows: bool = False,
    decimal: str | None = None,
    header: bool | None = None,
    array: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    progress: Callable[[float, float | None], None] = lambda done, total: None,
) -> "Audited":
    """Check the sketch's guarantees on the rows of a file or an array, and find the size that they need."""
    from regretcheck.papers.scfd.audit.plan import Plan, whole_sizes
    from regretcheck.papers.scfd.audit.result import Audited
    from regretcheck.papers.scfd.audit.run import audit_rows
    from regretcheck.readers import ReadOptions, open_file_or_array

    plan = Plan(whole_sizes(size), reg, tolerance, schedule or "paper", exact_width)
    options = ReadOptions(columns, skip_bad_rows, decimal, header, array, encoding, separator)
    page = None if out is None else Path(out)
    if page and (page.suffix.lower() != ".html" or page.is_dir()):
        page /= "index.html"
    with open_file_or_array(rows, options) as source:

        def tick(seen: int) -> None:
            share = source.share_read()
            progress(seen, seen / share if share else None)

        folder = Folder(page.parent, "audit", [page.name]) if page else None
        found = Audited(audit_rows(source, source.dim, plan, tick), source.name, source.notes, page)
    if page and folder:
        from regretcheck.papers.scfd.audit.page import render_page

        folder.write({page.name: render_page(found.audit, Path(found.name).name, found.notes)})
    return found


def reproduce(
    name: PathLike,
    *,
    out: PathLike | None = None,
    paper: PaperLike = None,
    data: PathLike | None = None,
    profile: str = "quick",
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str | None = None,
    show: bool = False,
    record: bool = False,
    progress: Progress = lambda done, total: None,
) -> "Ranking | Definition":
    """Run a paper's experiment or a TOML file, going on from what `out` holds. `show` gives its text."""
    from regretcheck.experiments.contest import hold_contest
    from regretcheck.experiments.definition import find_definition, load_protocols, record_name
    from regretcheck.experiments.fidelity import describe_run
    from regretcheck.experiments.findings import judge_run
    from regretcheck.experiments.problems import load_samples
    from regretcheck.experiments.ranking import Ranking
    from regretcheck.experiments.record import read_record

    catalog = Catalog.of(paper)
    published = definitions(*catalog.papers.values())
    definition = find_definition(os.fspath(name), published)
    if show:
        return definition
    experiment = definition.experiment(profile).changed(device=device)
    seed = experiment.seed if seed is None else seed
    if out is None:
        raise InputError("say where the results go, with --out DIR")
    if record and (name not in published or profile == "quick"):
        raise InputError("--record takes a named experiment, at a profile above quick")
    source = published.get(os.fspath(name)) or published.get(experiment.name)
    reading = record_name(source, profile) if source else ""
    protocol = load_protocols(source)[reading] if source else None
    folder = definition.path.absolute().parent
    kept = folder / f"{reading}.json"
    if record and kept.exists():
        read_record(kept)  # only a record is replaced
    claims = claims_on(experiment.name, catalog)
    samples = load_samples(experiment.problem, None if data is None else Path(data))
    made = hold_contest(
        experiment, samples, Path(out), profile, seed, jobs, scheduler, progress, protocol, folder
    )
    if record:
        write_whole(kept, made.to_bytes())
    return Ranking(made, Path(out), describe_run(made, protocol), judge_run(reading, made, claims))


def simulate(
    file: PathLike,
    *,
    label: str | int,
    out: PathLike,
    rounds: int | None = None,
    runs: int | None = None,
    columns: str | None = None,
    skip_bad_rows: bool = False,
    decimal: str | None = None,
    header: bool | None = None,
    array: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    profile: Profile = "quick",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> "Ranking":
    """Play the policies on a labelled table. Each class is an arm."""
    from regretcheck.experiments.contest import hold_contest
    from regretcheck.experiments.fidelity import describe_run
    from regretcheck.experiments.ranking import Ranking
    from regretcheck.experiments.simulation import table_experiment, table_samples
    from regretcheck.readers import ReadOptions, quoted, read_labelled

    options = ReadOptions(columns, skip_bad_rows, decimal, header, array, encoding, separator)
    table = read_labelled(file, str(label), options)
    name = "standard input" if file == "-" else quoted(Path(file).name)
    samples, preparation = table_samples(table.features, table.labels, name)
    title = f"Guessing column {quoted(str(label))}"
    experiment, fitting = table_experiment(samples, title, profile, rounds, runs)
    notes = [*table.notes, *preparation, *fitting]
    made = hold_contest(experiment, samples, Path(out), profile, seed, jobs, scheduler, progress)
    return Ranking(made, Path(out), describe_run(made, None), notes=notes)
