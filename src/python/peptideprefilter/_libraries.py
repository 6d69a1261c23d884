"""OpenMS's algorithms for arrays and peaks. The library's reader calls them from any thread."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopenms
from numpy.typing import NDArray

from . import _forks

PROFILE = pyopenms.SpectrumSettings.SpectrumType.PROFILE

Doubles = bytes | NDArray[np.float64]


@contextlib.contextmanager
def silently() -> Iterator[None]:
    """For work of which pyOpenMS would log each step. Errors still raise."""
    with _forks.postponed():
        log = pyopenms.LogConfigHandler.getInstance()
        log.setLogLevel("FATAL_ERROR")
        try:
            yield
        finally:
            log.setLogLevel("INFO")


def from_numpress(packed: bytes, kind: int) -> list[float]:
    config = pyopenms.NumpressConfig()
    config.np_compression = pyopenms.MSNumpressCoder.NumpressCompression(kind)
    numbers: list[float] = []
    pyopenms.MSNumpressCoder().decodeNPRaw(packed, numbers, config)
    return numbers


def _sorted_points(mz: Doubles, intensity: Doubles) -> Any:
    points = pyopenms.MSSpectrum()
    points.set_peaks((np.frombuffer(mz).copy(), np.frombuffer(intensity).astype(np.float32)))
    points.sortByPosition()
    return points


def looks_like_profile(mz: Doubles, intensity: Doubles) -> bool:
    return bool(_sorted_points(mz, intensity).getType(True) == PROFILE)


def centroided(mz: Doubles, intensity: Doubles) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    picked = pyopenms.MSSpectrum()
    with _forks.postponed():
        pyopenms.PeakPickerHiRes().pick(_sorted_points(mz, intensity), picked)
    mzs, intensities = picked.get_peaks()
    return mzs, intensities
