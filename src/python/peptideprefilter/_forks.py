"""Keeps forks safe. A child has only the thread that forked, but the locks and files of all."""

import contextlib
import glob
import logging  # noqa: F401 - its hook takes a lock, and so must be older and run after ours
import os
import re
import threading
from collections.abc import Iterator

import pyopenms

# As base/spool.cpp names its files.
_SPOOL = re.compile(r"/\.spool\.\w{6} \(deleted\)$")

_gate = threading.Lock()
_sections: set[threading.Lock] = set()


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """Makes a fork wait, around short work that takes the locks of other packages. Do not nest."""
    with (section := threading.Lock()):
        try:
            with _gate:
                _sections.add(section)
            yield
        finally:
            _sections.discard(section)


def _await_sections() -> None:
    _gate.acquire()
    for section in _sections.copy():
        with section:
            pass


def _detach_spools() -> None:
    """At exit, the child would flush its copy of a buffer into the hits of a parent search."""
    with open(os.devnull, "wb") as nowhere:
        for link in glob.glob("/proc/self/fd/*"):
            # The listing names its own descriptor too, which is closed by now.
            with contextlib.suppress(FileNotFoundError):
                if _SPOOL.search(os.readlink(link)):
                    os.dup2(nowhere.fileno(), int(os.path.basename(link)), inheritable=False)


def _begin_child() -> None:
    _gate.release()
    _detach_spools()
    # OpenMP would wait forever for the threads that it had started in the parent.
    pyopenms.OpenMSBuildInfo.setOpenMPNumThreads(1)


os.register_at_fork(
    before=_await_sections, after_in_parent=_gate.release, after_in_child=_begin_child
)
