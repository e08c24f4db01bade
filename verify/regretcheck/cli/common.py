"""Options and output that the commands share."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from regretcheck.engine import Result

JSON_FORMAT = 1

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object; progress goes to standard error.")]
Seed = Annotated[int, typer.Option(min=0, help="Fixes every random draw.")]
Profile = Annotated[Literal["quick", "full"], typer.Option(help="How much effort to spend.")]
Schedule = Annotated[
    Literal["paper", "empty", "every_round"],
    typer.Option(help="When the sketch shrinks: see docs/verdicts.md."),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, show_default="all cores", help="Processes. Results do not depend on it.")
]

_COLOURS = {"holds": "green", "refuted": "red", "vacuous": "yellow", "undecided": "cyan"}


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so that a file named `[red]` stays text. Style with `rich.text.Text`."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(results: Sequence[Mapping[str, Any]], **top_level: Any) -> None:
    print(json.dumps({"format": JSON_FORMAT, **top_level, "results": results}, allow_nan=False))


def verdict_text(verdict: str) -> Text:
    return Text(verdict, style=_COLOURS.get(verdict, "dim"))


def plain_table(*columns: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for index, column in enumerate(columns):
        table.add_column(column, no_wrap=index == 0, overflow="fold")
    return table


def print_results(results: Sequence["Result"]) -> None:
    table = plain_table("claim", "verdict", "cases", "worst ratio")
    for result in results:
        found = result.finding
        verdict = verdict_text(found.verdict)
        if not result.as_expected:
            verdict.append(f" (expected {result.expected})", style="bold")
        ratio = "" if found.worst_ratio is None else f"{found.worst_ratio:.4g}"
        table.add_row(result.id, verdict, f"{found.cases:,}", ratio)
    console().print(table)


def summary(results: Sequence["Result"]) -> str:
    counts = Counter(result.finding.verdict for result in results)
    surprises = sum(not result.as_expected for result in results)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    return f"{tally}; {f'{surprises} not' if surprises else 'all'} as expected."


@contextmanager
def progress(description: str) -> Iterator[Callable[[float, float | None], None]]:
    """Yields a function of (done, total). It draws a bar on a terminal, and else logs now and then."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    errors = console(stderr=True)
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=errors,
        transient=True,
        disable=not errors.is_terminal,
        speed_estimate_period=1e9,  # by default, tasks longer than 30 s show no time left
    ) as bar:
        bar.add_task(description, total=None)
        [task] = bar.tasks
        logged = 0.0

        def advance(done: float, total: float | None) -> None:
            nonlocal logged
            bar.update(task.id, completed=done, total=total)
            if not errors.is_terminal and (task.elapsed or 0) > logged + 10:
                logged = task.elapsed or 0
                left = f", about {task.time_remaining:.0f} s left" if task.time_remaining else ""
                errors.print(f"{description}: {f'{done / total:.0%}' if total else f'{done:,.0f}'}{left}")

        yield advance
