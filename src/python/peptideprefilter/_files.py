"""Opens the files that the library's own readers parse."""

import gzip
import os
import re
import stat
import zlib

from . import _core

Path = str | os.PathLike[str]


def text_of(value: object) -> str:
    """With U+FFFD for what is not UTF-8, which Python keeps in a str as surrogates."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def corrupt(path: str, cause: object) -> _core.CorruptInput:
    return _core.CorruptInput(f"cannot read '{text_of(path)}': {cause}")


class BlockReader:
    """A file, plain or gzipped. Past `free_bytes`, it may unpack to `most_ratio` times its size."""

    def __init__(self, name: str | bytes, free_bytes: int, most_ratio: int) -> None:
        path = os.fsdecode(name)
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise corrupt(path, "it is not an ordinary file")
        if status.st_size == 0:
            raise corrupt(path, "it is empty")
        self.size = status.st_size
        self._path, self._free_bytes, self._most_ratio = path, free_bytes, most_ratio
        self._stored = open(path, "rb")  # noqa: SIM115 - the library decides how long it is read
        is_gzip = self._stored.peek(2)[:2] == b"\x1f\x8b"
        self._plain = gzip.GzipFile(fileobj=self._stored) if is_gzip else self._stored

    def __del__(self) -> None:
        if hasattr(self, "_stored"):
            self._stored.close()

    def read(self, size: int) -> bytes:
        try:
            block = self._plain.read(size)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise corrupt(self._path, f"its gzip data is damaged or cut short ({error})") from None
        if self._plain.tell() > max(self._free_bytes, self._most_ratio * self._stored.tell()):
            raise corrupt(
                self._path,
                f"it unpacks to more than the limit of {self._most_ratio} times its size",
            )
        return block

    def fraction_read(self) -> float:
        return self._stored.tell() / self.size


def start_of(path: str) -> str:
    """Its first few thousand ASCII characters, in any of Unicode's encodings."""
    size = 4096
    return BlockReader(path, size, 0).read(size).decode("ascii", "ignore").replace("\0", "")
