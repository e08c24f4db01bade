"""The bytes of a file or of standard input, with any compression taken off."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, cast

from regretcheck.readers import limits
from regretcheck.readers.reading import Reading

_HEAD_BYTES = 4096
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    rb"\x1f\x8b": lambda stream: gzip.GzipFile(fileobj=stream),
    rb"BZh\d1AY&SY": bz2.BZ2File,
    rb"\xfd7zXZ\0": lzma.LZMAFile,
}


class _Replayed(io.RawIOBase):
    """A stream whose first bytes were read to tell its format, whole again."""

    def __init__(self, head: bytes, rest: IO[bytes], limit: float) -> None:
        self._head, self._rest, self._room = io.BytesIO(head), rest, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        self._room -= len(data)
        if self._room < 0:
            raise ValueError(f"it unpacks to more than {limits.MAX_UNPACKED:,} bytes, the limit")
        buffer[: len(data)] = data
        return len(data)


class Source:
    """`head` tells the format. Then read either `stream` or `on_disk()`."""

    def __init__(self, file: IO[bytes], reading: Reading, layers: int = 0, regular: bool = False) -> None:
        if layers > limits.MAX_LAYERS:
            raise ValueError(f"it is compressed more than {limits.MAX_LAYERS} times over, the limit")
        self.head = file.read(_HEAD_BYTES)
        limit = limits.MAX_UNPACKED if layers else float("inf")
        self.stream: IO[bytes] = io.BufferedReader(_Replayed(self.head, file, limit), 1 << 16)
        self._file, self._reading, self._layers, self._regular = file, reading, layers, regular

    def inner(self, stream: IO[bytes]) -> "Source":
        """What this file wraps."""
        return Source(
            self._reading.resources.enter_context(stream), self._reading, self._layers + 1
        ).unpacked()

    def unpacked(self) -> "Source":
        for magic, opener in _COMPRESSIONS.items():
            if re.match(magic, self.head):
                return self.inner(cast(IO[bytes], opener(self.stream)))
        return self

    def on_disk(self) -> IO[bytes]:
        """For formats that need seeks. A pipe or a compressed file is copied to a temporary file."""
        file = self._file
        if not self._regular:
            file = self._reading.resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self.stream, file)
        file.seek(0)
        return file


def open_source(path: Path, reading: Reading) -> Source:
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise ValueError("nothing is piped in")
        return Source(sys.stdin.buffer, reading).unpacked()
    if path.is_dir():
        raise ValueError("it is a folder; name a file in it")
    file = reading.resources.enter_context(path.open("rb"))
    status = os.fstat(file.fileno())
    regular = stat.S_ISREG(status.st_mode)
    if regular and status.st_size:
        reading.share_read = lambda: file.tell() / status.st_size
    return Source(file, reading, regular=regular).unpacked()
