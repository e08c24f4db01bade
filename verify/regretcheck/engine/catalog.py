"""Find the papers, claims, witnesses and notes. A new paper is a new folder of `regretcheck.claims`."""

import difflib
import fnmatch
import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import MappingProxyType

from regretcheck.engine.declaration import Claim, Paper
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import read_witness
from regretcheck.errors import InputError

_PACKAGE = Path(__file__).parent.parent
_CLAIMS = _PACKAGE / "claims"


@cache
def papers() -> Mapping[str, Paper]:
    """By key, in falling order of it: an arbitrary but stable order."""
    keys = sorted((found.name for found in pkgutil.iter_modules([str(_CLAIMS)]) if found.ispkg), reverse=True)
    return MappingProxyType({key: importlib.import_module(f"regretcheck.claims.{key}").PAPER for key in keys})


@cache
def claims_of(key: str) -> Mapping[str, Claim]:
    # A paper's `figures` module draws; it declares nothing and is slow to import.
    modules = {found.name for found in pkgutil.iter_modules([str(_CLAIMS / key)])} - {"figures"}
    chapters = [name for name in papers()[key].chapters if name in modules]
    found: dict[str, Claim] = {}
    for name in chapters + sorted(modules - set(chapters)):
        for value in vars(importlib.import_module(f"regretcheck.claims.{key}.{name}")).values():
            if isinstance(value, Claim) and found.setdefault(value.id, value) is not value:
                raise RuntimeError(f"{value.id} is declared twice")
    return MappingProxyType(found)


def all_claims() -> list[Claim]:
    return [claim for key in papers() for claim in claims_of(key).values()]


def find(claim_id: str) -> Claim:
    key = claim_id.partition(".")[0]
    if key in papers() and claim_id in claims_of(key):
        return claims_of(key)[claim_id]
    near = difflib.get_close_matches(claim_id[:100], [claim.id for claim in all_claims()])
    hint = f"Did you mean {' or '.join(near)}?" if near else "`regretcheck list` names them all."
    raise InputError(f"no claim matches {claim_id!r:.100}. {hint}")


def select(patterns: Sequence[str]) -> list[Claim]:
    """The claims that the ids or globs name; all of them if there are none."""
    chosen: list[Claim] = []
    for pattern in patterns or ["*"]:
        matching = [claim for claim in all_claims() if fnmatch.fnmatchcase(claim.id, pattern)]
        chosen += matching or [find(pattern)]
    return list(dict.fromkeys(chosen))


def schedule_of(claim: Claim, requested: str | None) -> str | None:
    """The schedule under which a claim is judged; None if its paper has no such choice."""
    schedules = papers()[claim.paper].schedules
    return requested if requested in schedules else next(iter(schedules), None)


def witness_paths(claim: Claim) -> list[Path]:
    """`ID.json` first, then each `ID+NAME.json`, in the paper's `witnesses` folder."""
    folder = _CLAIMS / claim.paper / "witnesses"
    return [*folder.glob(f"{claim.id}.json"), *sorted(folder.glob(f"{claim.id}+*.json"))]


def stored_witnesses(claim: Claim) -> list[Witness]:
    return [read_witness(path) for path in witness_paths(claim)]


def notes_folder() -> Path:
    """Inside the package once installed from a wheel; else the checkout's."""
    installed = _PACKAGE / "proofs_notes"
    return installed if installed.is_dir() else _PACKAGE.parent.parent / "proofs_notes"


def note_path(claim: Claim) -> Path:
    return notes_folder() / claim.paper / f"{claim.note}.md"
