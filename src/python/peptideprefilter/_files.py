"""Checks files before the library reads them, and names them in its messages."""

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


def readable(path: str) -> str:
    """Raises Python's own OSError for a file that the library could not open."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        return path
    if status.st_size == 0:
        raise corrupt(path, "it is empty")
    with open(path, "rb"):
        return path


def start_of(path: str) -> str:
    """Its first few thousand ASCII characters, in any of Unicode's encodings."""
    with open(path, "rb") as stored:
        plain = gzip.GzipFile(fileobj=stored) if stored.peek(2)[:2] == b"\x1f\x8b" else stored
        try:
            return plain.read(4096).decode("ascii", "ignore").replace("\0", "")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise corrupt(path, f"its gzip data is damaged or cut short ({error})") from None
