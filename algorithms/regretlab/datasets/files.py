"""Finding a data set's files, and fetching those that are missing."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path


class DatasetError(ValueError):
    """A data set is unknown, missing or damaged. The message says what to do."""


@dataclass(frozen=True)
class Download:
    """A published file. `unpacked` names what it unpacks to, which serves as well."""

    name: str
    url: str
    checksum: str
    unpacked: tuple[str, ...] = ()


def data_root(root: str | os.PathLike[str] | None) -> Path:
    if chosen := root or os.environ.get("REGRETLAB_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("regretlab"))


def obtain(download: Download, folder: Path) -> list[Path]:
    """The unpacked files that are in `folder`, or else the published one, fetched if need be."""
    if present := [folder / name for name in download.unpacked if (folder / name).is_file()]:
        return present
    if not (folder / download.name).is_file():
        _fetch(download, folder)
    return [folder / download.name]


def verify(download: Download, data: bytes) -> None:
    algorithm, digest = download.checksum.split(":")
    if hashlib.new(algorithm, data).hexdigest() != digest:
        raise ValueError(f"its checksum is not {download.checksum}")


def _fetch(download: Download, folder: Path) -> None:
    mirror = os.environ.get("REGRETLAB_MIRROR")
    url = f"{mirror.rstrip('/')}/{folder.name}/{download.name}" if mirror else download.url

    def missing(reason: str) -> DatasetError:
        return DatasetError(
            f"{folder / download.name} is missing, and {reason}. Get {url} and save it under that name, "
            f"or set REGRETLAB_DATA to a folder that holds {folder.name}/{download.name}."
        )

    if os.environ.get("REGRETLAB_OFFLINE", "") not in ("", "0"):
        raise missing("REGRETLAB_OFFLINE forbids downloads")
    import pooch

    try:
        pooch.retrieve(url, download.checksum, fname=download.name, path=folder)
    except (OSError, ValueError) as error:
        raise missing(f"the download failed ({error})") from error
