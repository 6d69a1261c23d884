"""Runs of spectra, from files, from arrays, and from single spectra."""

import math
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _options
from ._files import Path, readable, text_of
from ._other_spectra import converted, is_spectrum
from ._spectrum import Spectrum, SurveyScan, add, add_survey, from_fields, numbers, whole_numbers


def _checked(path: str) -> str:
    """Its name in the outputs, which as in the command has no slash after a folder."""
    _options.issue(_core.check_format(readable(path)))
    return path.rstrip("/")


class Spectra:
    """The MS2 spectra of one run, in memory. Searching them again needs no conversion.

    `spectra` may hold `Spectrum` objects, or the spectra of pyOpenMS, Pyteomics or matchms. `name`
    is what the column `file` of their hits says. Survey scans among them give the spectra their
    envelopes.
    """

    def __init__(self, spectra: Iterable[object] = (), name: str = "spectra") -> None:
        self.name = name
        # Where they were read from, which no output may replace.
        self._file: str | None = None
        self._list = _core.SpectrumList()
        for source in spectra:
            spectrum = converted(source)
            if isinstance(spectrum, SurveyScan):
                add_survey(spectrum, self._list)
            elif spectrum is not None:
                add(spectrum, self._list)
        self._list.link_surveys()

    @classmethod
    def read(cls, path: Path) -> Self:
        """Reads any format that the command does."""
        spectra = cls(name=_checked(os.fspath(path)))
        spectra._list = _core.read_spectra(spectra.name)
        spectra._file = os.path.realpath(spectra.name)
        return spectra

    @classmethod
    def from_arrays(
        cls,
        mz: ArrayLike | Sequence[ArrayLike],
        intensity: ArrayLike | Sequence[ArrayLike],
        precursor_mz: ArrayLike,
        charge: ArrayLike = 0,
        *,
        offsets: ArrayLike | None = None,
        retention_time: ArrayLike = math.nan,
        name: str = "spectra",
    ) -> Self:
        """Takes many spectra at once. A charge of 0 is unknown, and times are in seconds.

        `mz` and `intensity` have a row, or an array, for each spectrum; zeros may pad a row. With
        `offsets` they are flat, and spectrum i has the peaks from `offsets[i]` to `offsets[i + 1]`.
        """
        precursors = numbers(precursor_mz, "precursor_mz")
        flat: list[Any] = [mz, intensity]
        if offsets is None:
            rows = [
                [numbers(row, "each row of mz and intensity") for row in all_rows]
                for all_rows in flat
            ]
            lengths = [[len(row) for row in all_rows] for all_rows in rows]
            if lengths[0] != lengths[1]:
                raise ValueError("mz and intensity differ in shape")
            offsets = np.cumsum([0, *lengths[0]])
            flat = [np.concatenate([[], *all_rows]) for all_rows in rows]

        def for_each(values: ArrayLike) -> ArrayLike:
            return np.full(len(precursors), values) if np.ndim(values) == 0 else values

        spectra = cls(name=name)
        spectra._list.add_arrays(
            numbers(flat[0], "mz"),
            numbers(flat[1], "intensity"),
            whole_numbers(offsets, "offsets", 2**53),
            precursors,
            whole_numbers(for_each(charge), "charge", 255).astype(np.int32),
            numbers(for_each(retention_time), "retention_time"),
        )
        return spectra

    def __len__(self) -> int:
        return len(self._list)

    def __iter__(self) -> Iterator[Spectrum]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, key: int | str) -> Spectrum:
        """By its place, or by its native ID."""
        index = (
            self._list.index_of(key)
            if isinstance(key, str)
            else range(len(self))[operator.index(key)]
        )
        if index is None:
            raise KeyError(key)
        return from_fields(self._list.fields_of(index))

    def __reduce__(self) -> tuple[Any, ...]:
        return Spectra, (list(self), self.name), {"_file": self._file}

    def __repr__(self) -> str:
        return f"<Spectra {self.name!r}: {len(self)} spectra>"


def runs_in(source: object) -> list[str | Spectra]:
    """Each as the path of its file, or in memory."""
    if isinstance(source, str | os.PathLike | Spectra) or is_spectrum(source):
        source = [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise TypeError(f"spectra must be files or spectra, not {type(source).__name__}")
    items = list(source)
    if items and all(isinstance(item, str | os.PathLike | Spectra) for item in items):
        runs = [item if isinstance(item, Spectra) else os.fspath(item) for item in items]
        names = [run.name for run in dict.fromkeys(runs) if isinstance(run, Spectra)]
        if len(set(names)) < len(names):
            raise ValueError("each Spectra needs a `name` of its own, which tells their hits apart")
        # A file that is missing, or in another format, should not show only after a long search.
        return [_checked(run) if isinstance(run, str) else run for run in runs]
    return [Spectra(items)]


def name_of(run: str | Spectra) -> str:
    """As the column `file` has it."""
    return text_of(run if isinstance(run, str) else run.name)


def inputs_of(runs: Sequence[str | Spectra]) -> _core.SpectraInputs:
    def load(index: int) -> _core.SpectrumList | None:
        run = runs[index]
        return None if isinstance(run, str) else run._list

    names = [run if isinstance(run, str) else name_of(run) for run in runs]
    files = [run if isinstance(run, str) else run._file for run in runs]
    return _core.SpectraInputs(names, [file for file in files if file], load)
