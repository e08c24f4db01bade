"""Atomic writes whose failure is a message for the user."""

from pathlib import Path

from regretcheck.errors import InputError
from regretlab.storage.atomic import replacing


def write_whole(path: Path, data: bytes) -> None:
    try:
        with replacing(path) as file:
            file.write(data)
    except ValueError as error:
        raise InputError(str(error)) from error
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
