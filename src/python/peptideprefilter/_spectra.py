"""Spectra from files, from arrays, and from the objects of other packages."""

import dataclasses
import math
import operator
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
import pyopenms
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._files import Path, corrupt, start_of

Activation = Literal["HCD", "CID", "ETD", "ECD", "EThcD", "ETciD"]
Charge = int | Sequence[int] | None

_BY_COLLISION, _BY_ELECTRONS = 1, 2
_ACTIVATIONS: dict[Activation | None, int] = {
    None: 0,
    "HCD": _BY_COLLISION,
    "CID": _BY_COLLISION,
    "ETD": _BY_ELECTRONS,
    "ECD": _BY_ELECTRONS,
    "EThcD": _BY_COLLISION | _BY_ELECTRONS,
    "ETciD": _BY_COLLISION | _BY_ELECTRONS,
}
# Among OpenMS's and the PSI's names of activation methods.
_COLLISION = re.compile(
    "collision|post-source|surface-induced|infrared|sustained|pulsed q|EThcD|ETciD", re.IGNORECASE
)
_ELECTRONS = re.compile("(?<!negative )electron|EThcD|ETciD", re.IGNORECASE)


@dataclasses.dataclass
class Spectrum:
    """A centroided MS2 spectrum. Peaks may come in any order, and those with NaN are left out."""

    mz: ArrayLike
    intensity: ArrayLike
    precursor_mz: float | None = None
    charge: Charge = None
    """One, or the possible ones. Without any, the search tries its range of charges."""
    _: dataclasses.KW_ONLY
    native_id: str = ""
    """By default "index=N", counted from 0."""
    retention_time: float | None = None
    """In seconds."""
    activation: Activation | None = None
    isolation_windows: Sequence[tuple[float, float]] = ()
    """Each from its lowest to its highest m/z."""
    further_precursors: Sequence[tuple[float, Charge]] = ()
    scan: str = ""
    title: str = ""
    inverse_mobility: float | None = None
    drift_time: float | None = None
    faims_voltage: float | None = None


def _numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" and array.size > 0:
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension, but has the shape {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def _whole_numbers(values: ArrayLike, name: str, largest: int) -> NDArray[np.int64]:
    """NaN, which is how pandas says "unknown", gives 0."""
    array = _numbers(values, name)
    array = np.where(np.isnan(array), 0, array)
    if np.any((array != np.round(array)) | (np.abs(array) > largest)):
        raise ValueError(f"{name} must hold whole numbers up to {largest}")
    return array.astype(np.int64)


def _charges(charge: Charge) -> list[int]:
    if charge is None:
        return []
    if isinstance(charge, int) and abs(charge) < 256:
        return [int(charge)]
    return [int(one) for one in _whole_numbers(np.atleast_1d(charge), "charge", 255)]


def _add(spectrum: Spectrum, to: _core.SpectrumList) -> None:
    if spectrum.activation not in _ACTIVATIONS:
        raise ValueError(f"activation must be one of {list(_ACTIVATIONS)}")
    precursors = [(spectrum.precursor_mz or 0, spectrum.charge), *spectrum.further_precursors]
    to.add(
        _numbers(spectrum.mz, "mz"),
        _numbers(spectrum.intensity, "intensity"),
        [(float(mz), _charges(charge)) for mz, charge in precursors],
        str(spectrum.native_id),
        math.nan if spectrum.retention_time is None else float(spectrum.retention_time),
        _ACTIVATIONS[spectrum.activation],
        [(float(low), float(high)) for low, high in spectrum.isolation_windows],
        str(spectrum.scan),
        str(spectrum.title),
        (spectrum.inverse_mobility, spectrum.drift_time, spectrum.faims_voltage),
    )


def _activation_with(bits: int) -> Activation | None:
    return next(name for name, own in _ACTIVATIONS.items() if own == bits)


def _activation_among(methods: Iterable[str]) -> Activation | None:
    names = ";".join(name for name in methods if "energy" not in name.replace("-energy", ""))
    return _activation_with(
        _BY_COLLISION * bool(_COLLISION.search(names))
        | _BY_ELECTRONS * bool(_ELECTRONS.search(names))
    )


def _from_openms(source: Any) -> Spectrum | None:
    if source.getMSLevel() != 2:
        return None
    peaks = source
    if source.getType(False) == pyopenms.SpectrumSettings.SpectrumType.PROFILE:
        profile, peaks = pyopenms.MSSpectrum(source), pyopenms.MSSpectrum()
        profile.sortByPosition()
        pyopenms.PeakPickerHiRes().pick(profile, peaks)
    mz, intensity = peaks.get_peaks()
    spectrum = Spectrum(
        mz, intensity, native_id=source.getNativeID(), retention_time=source.getRT()
    )
    if source.metaValueExists("spectrum title"):
        spectrum.title = source.getMetaValue("spectrum title")

    precursors, windows, methods = [], [], []
    for precursor in source.getPrecursors():
        target = precursor.getMetaValue("isolation window target m/z") or precursor.getMZ()
        precursors.append(
            (
                precursor.getMZ() or target,
                precursor.getCharge() or precursor.getPossibleChargeStates(),
            )
        )
        windows.append(
            (
                target - precursor.getIsolationWindowLowerOffset(),
                target + precursor.getIsolationWindowUpperOffset(),
            )
        )
        methods += precursor.getActivationMethodsAsString()
    if precursors:
        (spectrum.precursor_mz, spectrum.charge), *spectrum.further_precursors = precursors
    spectrum.isolation_windows, spectrum.activation = windows, _activation_among(methods)

    units = pyopenms.DriftTimeUnit
    fields = {
        units.VSSC: "inverse_mobility",
        units.MILLISECOND: "drift_time",
        units.FAIMS_COMPENSATION_VOLTAGE: "faims_voltage",
    }
    if field := fields.get(source.getDriftTimeUnit()):
        setattr(spectrum, field, source.getDriftTime())
    return spectrum


def _seconds(time: Any) -> float | None:
    """Pyteomics attaches the unit to a number."""
    factors = {"minute": 60, "millisecond": 0.001}
    return None if time is None else float(time) * factors.get(getattr(time, "unit_info", ""), 1)


def _from_pyteomics(source: Mapping[str, Any]) -> Spectrum | None:
    """As its readers of MGF and mzML give it."""
    if source.get("ms level", 2) != 2:
        return None
    spectrum = Spectrum(
        source["m/z array"], source["intensity array"], native_id=source.get("id", "")
    )
    if (header := source.get("params")) is not None:
        spectrum.precursor_mz, spectrum.charge = (
            header.get("pepmass", [None])[0],
            header.get("charge"),
        )
        spectrum.retention_time = _seconds(header.get("rtinseconds"))
        spectrum.scan, spectrum.title = header.get("scans", ""), header.get("title", "")
        return spectrum

    for scan in source.get("scanList", {}).get("scan", [])[:1]:
        spectrum.retention_time = _seconds(scan.get("scan start time"))
    precursors, windows, methods = [], [], []
    for precursor in source.get("precursorList", {}).get("precursor", []):
        window = precursor.get("isolationWindow", {})
        target = window.get("isolation window target m/z", 0)
        for ion in precursor.get("selectedIonList", {}).get("selectedIon", [{}]):
            precursors.append(
                (
                    ion.get("selected ion m/z") or target,
                    ion.get("charge state") or ion.get("possible charge state"),
                )
            )
        if target:
            windows.append(
                (
                    target - window.get("isolation window lower offset", 0),
                    target + window.get("isolation window upper offset", 0),
                )
            )
        methods += precursor.get("activation", [])
    if precursors:
        (spectrum.precursor_mz, spectrum.charge), *spectrum.further_precursors = precursors
    spectrum.isolation_windows, spectrum.activation = windows, _activation_among(methods)
    return spectrum


def _from_matchms(source: Any) -> Spectrum:
    return Spectrum(
        source.peaks.mz,
        source.peaks.intensities,
        source.get("precursor_mz"),
        source.get("charge"),
        retention_time=source.get("retention_time"),
        scan=source.get("scans") or "",
        title=source.get("title") or "",
    )


def is_spectrum(source: object) -> bool:
    return isinstance(source, Spectrum | pyopenms.MSSpectrum | Mapping) or _is_of_matchms(source)


def _is_of_matchms(source: object) -> bool:
    return any(kind.__module__.startswith("matchms.") for kind in type(source).__mro__)


def _converted(source: object) -> Spectrum | None:
    """None for another level than MS2."""
    if isinstance(source, Spectrum):
        return source
    if isinstance(source, pyopenms.MSSpectrum):
        return _from_openms(source)
    if isinstance(source, Mapping) and "m/z array" in source and "intensity array" in source:
        return _from_pyteomics(source)
    if _is_of_matchms(source):
        return _from_matchms(source)
    raise TypeError(
        "a spectrum must be a Spectrum, or one of pyOpenMS, Pyteomics or matchms, "
        f"not {type(source).__name__}"
    )


def _read_mzml(path: str) -> Any:
    file, run = pyopenms.MzMLFile(), pyopenms.MSExperiment()
    wanted = file.getOptions()
    wanted.setMSLevels([2])
    file.setOptions(wanted)
    try:
        file.load(path, run)
    except RuntimeError as error:
        raise corrupt(path, error) from None
    return run


class Spectra:
    """The MS2 spectra of one run, in memory. Searching them again needs no conversion.

    `spectra` may hold `Spectrum` objects, or the spectra of pyOpenMS, Pyteomics or matchms. `name`
    is what the column `file` of their hits says.
    """

    def __init__(self, spectra: Iterable[object] = (), name: str = "spectra") -> None:
        self.name = name
        self._list = _core.SpectrumList()
        for source in spectra:
            if (spectrum := _converted(source)) is not None:
                _add(spectrum, self._list)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Reads mzML or MGF, plain or gzipped."""
        name = os.fspath(path)
        start = start_of(name)
        if not start.lstrip().startswith("<"):
            spectra = cls(name=name)
            spectra._list = _core.read_mgf(name)
            return spectra
        # The XML parser would load the files that it names.
        if "<!DOCTYPE" in start or not re.search(r"<(indexed)?mzML\b", start):
            raise corrupt(name, "it must start with <mzML> or <indexedmzML>, without a <!DOCTYPE>")
        return cls(_read_mzml(name), name)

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
        precursors = _numbers(precursor_mz, "precursor_mz")
        flat: list[Any] = [mz, intensity]
        if offsets is None:
            rows = [
                [_numbers(row, "each row of mz and intensity") for row in all_rows]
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
            _numbers(flat[0], "mz"),
            _numbers(flat[1], "intensity"),
            _whole_numbers(offsets, "offsets", 2**53),
            precursors,
            _whole_numbers(for_each(charge), "charge", 255).astype(np.int32),
            _numbers(for_each(retention_time), "retention_time"),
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
        mz, intensity, precursors, native_id, time, activation, windows, scan, title, mobility = (
            self._list.fields_of(index)
        )
        (precursor_mz, charges), *further = precursors
        return Spectrum(
            np.array(mz),
            np.array(intensity),
            precursor_mz or None,
            charges[0] if len(charges) == 1 else charges or None,
            native_id=native_id,
            retention_time=time if time >= 0 else None,
            activation=_activation_with(activation),
            isolation_windows=windows,
            further_precursors=further,
            scan=scan,
            title=title,
            inverse_mobility=mobility[0],
            drift_time=mobility[1],
            faims_voltage=mobility[2],
        )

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
        # A file that is missing should not show only after the others were searched.
        for run in runs:
            if isinstance(run, str):
                start_of(run)
        return runs
    return [Spectra(items)]


def inputs_of(runs: Sequence[str | Spectra]) -> _core.SpectraInputs:
    def load(index: int) -> _core.SpectrumList:
        run = runs[index]
        return (Spectra.read(run) if isinstance(run, str) else run)._list

    return _core.SpectraInputs([run if isinstance(run, str) else run.name for run in runs], load)
