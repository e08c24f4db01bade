"""Keep a find, and certify it again. A conjecture's witness also says which file to load."""

import itertools
import os
import re
from dataclasses import replace
from pathlib import Path

from regretcheck.engine import Claim, Result
from regretcheck.engine.replay import replay_witness
from regretcheck.engine.results import Witness
from regretcheck.engine.witness import read_witness, write_witness
from regretcheck.errors import InputError
from regretcheck.fuzz.targets import Target, of_claim, resolve
from regretcheck.user_code import describe_error


def with_origin(witness: Witness, target: Target) -> Witness:
    """Add what the claim's name alone does not say."""
    tightened = {"tighten": target.tighten} if target.tighten != 1 else {}
    return {**witness, **tightened, **({"file": str(target.file)} if target.file else {})}


def save(witness: Witness, folder: Path) -> Path:
    """Under a name that no other file has; a file that holds this very witness is left to stand for it."""
    folder.mkdir(parents=True, exist_ok=True)
    for copy in itertools.count(1):
        path = folder / f"{witness['claim']}{f'-{copy}' if copy > 1 else ''}.witness.json"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            if _holds(path, witness):
                break
        else:
            write_witness(witness, path)
            break
    return path


def _holds(path: Path, witness: Witness) -> bool:
    try:
        return path.is_file() and read_witness(path) == witness
    except InputError:
        return False


def pytest_case(witness: Witness, path: Path) -> str:
    return (
        "from regretcheck.fuzz import replay\n\n"
        f"def test_{re.sub(r'[^0-9A-Za-z]+', '_', witness['claim'])}_has_a_witness():\n"
        f"    assert replay({str(path)!r}).finding.witness"
    )


def replay(path: str | os.PathLike[str], conjecture: str | None = None) -> Result:
    """Certify a saved witness again, from its inputs alone. `finding.witness` is None if it is none.

    This runs the Python file that a conjecture's witness names, or `conjecture` (FILE.py:NAME) in its place.
    """
    path = Path(path)
    stored = read_witness(path)
    try:
        target = _target_of(stored, path, conjecture)
        claim = Claim(target.name, "", "", target.checks, "", target.expected)
        result = replay_witness(claim, stored)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: {stored['claim']!r:.100} raised {describe_error(error)}") from error
    witness = result.finding.witness
    return replace(result, finding=replace(result.finding, witness=witness and with_origin(witness, target)))


def _target_of(stored: Witness, path: Path, conjecture: str | None) -> Target:
    factor, schedule = stored.get("tighten", 1), stored["inputs"].get("schedule")
    if isinstance(factor, bool) or not isinstance(factor, int | float):
        raise InputError('"tighten" must be a number')
    if conjecture is None and "file" in stored:
        conjecture = f"{_locate(stored['file'], path)}:{stored['claim']}"
    target = resolve(conjecture, schedule) if conjecture else of_claim(stored["claim"], schedule)
    return target.tightened(factor)


def _locate(file: object, witness: Path) -> Path:
    """Where it was; or, if its project has moved, by the longest end of that path near the witness."""
    if not isinstance(file, str) or not file.endswith(".py"):
        raise InputError('"file" must be the path of a .py file')
    parts, beside = Path(file).parts[1:], witness.resolve().parent
    moved = (
        root.joinpath(*parts[i:]) for i in range(len(parts)) for root in (beside, beside.parent, Path.cwd())
    )
    for candidate in itertools.chain([Path(file)], moved):
        if os.path.isfile(candidate):
            return candidate
    raise InputError(f"the conjecture's file {file:.300} is gone: name it with --conjecture FILE.py:NAME")
