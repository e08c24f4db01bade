"""`list`, `show`, `run` and `replay`."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from regretcheck.cli import common

if TYPE_CHECKING:
    from regretcheck.engine import Claim

Patterns = Annotated[list[str] | None, typer.Argument(metavar="[ID or GLOB]...", show_default="all claims")]

_EVIDENCE_SHOWN_UP_TO = 12


def _declared(claim: "Claim", schedule: str) -> dict[str, Any]:
    from regretcheck.engine import catalog

    return {
        "id": claim.id,
        "expected": claim.expected_on(catalog.schedule_of(claim, schedule)),
        "where": claim.where,
        "statement": claim.statement,
        "defect": claim.defect,
        "uses": list(claim.uses),
    }


def list_claims(
    patterns: Patterns = None, schedule: common.Schedule = "paper", as_json: common.Json = False
) -> None:
    """List the claims, with the verdict that each is expected to get.

    Example: regretcheck list 'scfd.lemma-*'
    """
    from regretcheck.engine import catalog

    declared = [_declared(claim, schedule) for claim in catalog.select(patterns or [])]
    if as_json:
        return common.print_json(declared)
    # One line for each claim suits grep, and laying out a table would take a quarter of the command's time.
    width = max(len(entry["id"]) for entry in declared)
    listing = Text().append(f"{'claim':{width}}  expected   defect   where", style="bold")
    for entry in declared:
        verdict = common.verdict_text(entry["expected"])
        verdict.pad_right(len("undecided") - len(verdict))
        listing.append(f"\n{entry['id']:{width}}  ").append(verdict)
        listing.append(f"  {entry['defect'] or '':7}  {entry['where']}")
    return common.console().print(listing)


def show(
    claim_id: Annotated[str, typer.Argument(metavar="ID")],
    schedule: common.Schedule = "paper",
    as_json: common.Json = False,
) -> None:
    """Show one claim with its stored witness and its note.

    Example: regretcheck show scfd.lemma-3
    """
    from regretcheck.engine import catalog
    from regretcheck.engine.witness import read_witness, spell_out

    claim = catalog.find(claim_id)
    declared, note = _declared(claim, schedule), catalog.note_path(claim).read_text(encoding="utf-8")
    stored = {path: read_witness(path) for path in catalog.witness_paths(claim)}
    path = next((p for p, found in stored.items() if found["inputs"].get("schedule") == schedule), None)
    if path is None and declared["expected"] == claim.expected_on(None):
        path = next(iter(stored), None)
    if as_json:
        return common.print_json([{**declared, "witness": stored[path] if path else None, "note": note}])
    out = common.console()
    out.print(Text(claim.id, style="bold"), f"({claim.where})")
    out.print(claim.statement)
    out.print(
        "Expected:", common.verdict_text(declared["expected"]), f"({claim.defect})" if claim.defect else ""
    )
    if claim.uses:
        out.print("Its proof uses:", ", ".join(claim.uses))
    if path:
        out.print(f"\nWitness:\n{spell_out(stored[path])}\nCertify it again: regretcheck replay {path}")
    return out.print(f"\n{note}")


def run(
    patterns: Patterns = None,
    profile: common.Profile = "quick",
    schedule: common.Schedule = "paper",
    seed: common.Seed = 0,
    jobs: common.Jobs = None,
    as_json: common.Json = False,
) -> None:
    """Check claims. Exits 1 if a verdict is not the expected one.

    Example: regretcheck run scfd.theorem-1 'lmc.prop-*' --seed 3
    """
    from regretcheck.engine import catalog
    from regretcheck.engine.runner import Settings, decide

    claims = catalog.select(patterns or [])
    with common.progress("Checking claims") as advance:
        results = decide(claims, Settings(seed, profile, schedule, jobs or -1), advance)
    if as_json:
        common.print_json(
            [result.to_json() for result in results], profile=profile, seed=seed, schedule=schedule
        )
    else:
        out = common.console()
        common.print_results(results)
        for result in results:
            if len(results) <= _EVIDENCE_SHOWN_UP_TO or not result.as_expected:
                out.print(f"\n{result.id}: {result.finding.evidence}")
        out.print(f"\n{common.summary(results)} Profile {profile}, schedule {schedule}, seed {seed}.")
    raise typer.Exit(0 if all(result.as_expected for result in results) else 1)


def replay(
    path: Annotated[Path, typer.Argument(metavar="WITNESS.json")],
    conjecture: Annotated[
        str | None, typer.Option(metavar="FILE.py:NAME", help="Where a conjecture is now, if it has moved.")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Certify a witness again, from its inputs alone. Exits 1 if it is no counterexample.

    A conjecture's witness names the Python file that defines it, and that file is run.

    Example: regretcheck replay witness.json
    """
    from regretcheck import fuzz
    from regretcheck.engine.witness import spell_out

    with contextlib.redirect_stdout(sys.stderr):
        result = fuzz.replay(path, conjecture)
    witness = result.finding.witness
    if as_json:
        common.print_json([result.to_json()])
    elif witness:
        tightened = f", with its bound times {witness['tighten']:g}" if "tighten" in witness else ""
        common.console().print(f"{result.id}{tightened}:\n{spell_out(witness)}")
    else:
        common.console().print(result.finding.evidence)
    raise typer.Exit(0 if witness else 1)
