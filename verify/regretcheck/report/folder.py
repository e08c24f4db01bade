"""The output folder. Only a file that an earlier report wrote, and nobody has changed, is replaced."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from regretcheck.errors import InputError
from regretlab.storage.atomic import replacing

MANIFEST = ".regretcheck-report.json"
_FORMAT = 1


class Folder:
    def __init__(self, path: Path) -> None:
        """Refuses at once what can be foreseen, before any time is spent on the claims."""
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {path} as the output folder: {error.strerror}") from error
        self._written = self._read_manifest()
        self._require_ours(["index.html"])
        self._write_manifest(self._written)

    def publish(self, files: Mapping[str, bytes]) -> None:
        self._require_ours(files)
        fresh = {(name, _digest(data)) for name, data in files.items()}
        # Old and new are both ours while we write, so that an interrupted run can be repeated.
        self._write_manifest(self._written | fresh)
        for name, data in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            with replacing(self.path / name) as file:
                file.write(data)
        for name in {name for name, _ in self._written} - files.keys():
            if self._is_ours(name):
                (self.path / name).unlink()
        self._write_manifest(fresh)
        self._written = fresh

    def _is_ours(self, name: str) -> bool:
        file = self.path / name
        inside = file.resolve().is_relative_to(self.path.resolve()) and not file.is_symlink()
        return inside and file.is_file() and (name, _digest(file.read_bytes())) in self._written

    def _require_ours(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.path / name
            folder = file.parent
            if folder != self.path and (folder.is_symlink() or folder.is_file()):
                raise InputError(f"{folder} is in the report's way; move it, or choose another --out")
            if (file.exists() or file.is_symlink()) and not self._is_ours(name):
                raise InputError(
                    f"{file} is not from a report, or was changed since; move it, or choose another --out"
                )

    def _read_manifest(self) -> set[tuple[str, str]]:
        manifest = self.path / MANIFEST
        if not manifest.exists():
            return set()
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            stored = json.loads(manifest.read_bytes())
            if stored["format"] == _FORMAT:
                return {(str(name), str(digest)) for name, digest in stored["files"]}
        raise InputError(f"{manifest} is damaged or from a newer version; choose another --out")

    def _write_manifest(self, files: set[tuple[str, str]]) -> None:
        with replacing(self.path / MANIFEST) as file:
            file.write(json.dumps({"format": _FORMAT, "files": sorted(files)}).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
