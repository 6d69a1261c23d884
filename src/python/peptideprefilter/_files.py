"""Checks files before the library reads them, names them in its messages, and makes room."""

import contextlib
import os
import re
import stat
import subprocess
import tempfile
from collections.abc import Iterator

from . import _core, _forks

Path = str | os.PathLike[str]


def text_of(value: object) -> str:
    """With U+FFFD for what is not UTF-8, which Python keeps in a str as surrogates."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def cause_of(error: Exception) -> str:
    """For the library, which names the file itself."""
    if isinstance(error, _core.CannotWrite):
        return text_of(error).rpartition("': ")[2]
    return text_of(getattr(error, "strerror", None) or error).rstrip(".")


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


@contextlib.contextmanager
def scratch_folder(within: str | None = None) -> Iterator[str]:
    """A temporary folder that goes even if the process is killed, as Ctrl-C does to the command."""
    with _forks.postponed():
        folder = os.path.abspath(tempfile.mkdtemp(prefix="peptideprefilter.", dir=within))
        # Its input ends with this process.
        watcher = subprocess.Popen(
            ["/bin/sh", "-c", 'read _; rm -rf -- "$0"', folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
    owner = os.getpid()
    try:
        yield folder
    finally:
        if os.getpid() == owner:
            watcher.communicate(b"\n")
