"""Keeps forks safe. A child has only the thread that forked, but the locks and files of all."""

import contextlib
import logging  # noqa: F401 - its hook takes a lock, and so must be older and run after ours
import os
import threading
from collections.abc import Iterator

import pyopenms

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


def _begin_child() -> None:
    _gate.release()
    # OpenMP would wait forever for the threads that it had started in the parent.
    pyopenms.OpenMSBuildInfo.setOpenMPNumThreads(1)


os.register_at_fork(
    before=_await_sections, after_in_parent=_gate.release, after_in_child=_begin_child
)
