"""Loads `FILE.py:NAME`, and words an error in a user's code so that it points at their line."""

import contextlib
import difflib
import hashlib
import importlib
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType

from regretcheck.errors import InputError

_LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]


def load_object(spec: str) -> object:
    """The object that `FILE.py:NAME` or `package.module:NAME` names. What loading prints goes to stderr."""
    place, _, name = spec.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"expected FILE.py:NAME, as in my_code.py:MyName, but got {spec!r}")
    is_file = place.endswith(".py") or not all(part.isidentifier() for part in place.split("."))
    if is_file and not Path(place).is_file():
        raise InputError(
            f"{place} is a folder, not a file" if Path(place).is_dir() else f"no such file: {place}"
        )
    try:
        with contextlib.redirect_stdout(sys.stderr):
            found: object = _run_file(Path(place).resolve()) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"{place} could not be loaded: {describe_error(error)}") from error
    for part in name.split("."):
        if not hasattr(found, part):
            raise InputError(f"{place} defines no {name!r}{_offer(part, found)}")
        found = getattr(found, part)
    return found


def describe_error(error: BaseException) -> str:
    """The exception, then the deepest line of its traceback that is in no library."""
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg}" + _point_at(error.filename, error.lineno, error.text)
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if is_users_file(frame.filename):
            return summary + _point_at(frame.filename, frame.lineno, frame.line)
    return summary


def is_users_file(filename: str) -> bool:
    ours = [
        folder
        for name in ("regretcheck", "regretlab")
        for folder in getattr(sys.modules.get(name), "__path__", [])
    ]
    return not (filename.startswith("<") or any(map(Path(filename).is_relative_to, _LIBRARIES + ours)))


def _point_at(filename: str | None, line: int | None, text: str | None) -> str:
    return f"\n  at {filename}, line {line}" + (f": {text.strip()}" if text else "")


def _offer(name: str, holder: object) -> str:
    names = [key for key in dir(holder) if not key.startswith("_") and callable(getattr(holder, key, None))]
    if close := difflib.get_close_matches(name, names, n=1):
        return f"; did you mean {close[0]}?"
    return f"; it has {', '.join(names[:12])}" if names else ""


def _run_file(path: Path) -> ModuleType:
    """Run the file as a module of its own, whose neighbours can be imported, absolutely or relatively."""
    root, packages = path.parent, list[str]()
    while (root / "__init__.py").is_file() and root != root.parent:
        root, packages = root.parent, [root.name, *packages]
    for folder in map(str, (root, path.parent)):
        if folder not in sys.path:
            sys.path.append(folder)  # last, so that a neighbour called random.py shadows nothing
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    module = ModuleType(name)
    module.__file__, module.__package__ = str(path), ".".join(packages)
    sys.modules[name] = module  # dataclasses and pickle look a class's module up
    # Compiled here, as an import would litter the user's folder and could run a stale cache.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module
