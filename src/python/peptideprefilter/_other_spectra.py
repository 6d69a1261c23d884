"""Converts the spectra of pyOpenMS, Pyteomics and matchms."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyopenms
from numpy.typing import NDArray

from . import _core, _libraries
from ._files import text_of
from ._spectrum import Charge, Spectrum, SurveyScan, activation_among, from_fields, numbers

_Terms = Mapping[str, Any]

_PROTON = 1.007276467
_MILLISECOND = 0.001
_ROUNDING_OF_MS2 = 0.02
_MOBILITY_ARRAY = re.compile("mobility.* array|^ion mobility", re.IGNORECASE)
_SECONDS_PER_UNIT = {
    **dict.fromkeys(["minute", "UO:0000031"], 60),
    **dict.fromkeys(["second", "UO:0000010"], 1),
    **dict.fromkeys(["millisecond", "UO:0000028"], _MILLISECOND),
}
# The fields of Spectrum, by the PSI's accessions and names.
_FIELDS_OF_TERMS = {
    **dict.fromkeys(["MS:1002815", "inverse reduced ion mobility"], "inverse_mobility"),
    # tdf2mzml gives the term the accession of its unit.
    **dict.fromkeys(["MS:1002814", "mean inverse reduced ion mobility"], "inverse_mobility"),
    **dict.fromkeys(["MS:1002476", "ion mobility drift time", "MS:1001967"], "drift_time"),
    **dict.fromkeys(["MS:1001581", "FAIMS compensation voltage"], "faims_voltage"),
    **dict.fromkeys(["MS:1000796", "spectrum title"], "title"),
    **dict.fromkeys(["MS:1000797", "peak list scans", "MS:1003057", "scan number"], "scan"),
    **dict.fromkeys(["MS:1000512", "filter string"], "resolution"),
}
# By the first word of Thermo's filter.
_RESOLUTIONS = {"ITMS": "low", **dict.fromkeys(["FTMS", "ASTMS", "TOFMS"], "high")}
_FIELDS_OF_UNITS = {
    pyopenms.DriftTimeUnit.VSSC: "inverse_mobility",
    pyopenms.DriftTimeUnit.MILLISECOND: "drift_time",
    pyopenms.DriftTimeUnit.FAIMS_COMPENSATION_VOLTAGE: "faims_voltage",
}


def _time(stated: Any, usual: float = 1, wanted: float = 1) -> float | None:
    """Pyteomics attaches the unit to a number. Both other units are given in seconds."""
    unit = _SECONDS_PER_UNIT.get(getattr(stated, "unit_info", ""), usual)
    return None if stated is None else float(stated) * (unit / wanted)


def _is_stated(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return not math.isnan(value)
    return bool(value) if isinstance(value, str) else value is not None


def _take_terms(spectrum: Spectrum, groups: Iterable[_Terms]) -> None:
    """Fills in what `spectrum` lacks, from the first group that states it."""
    for terms in groups:
        for name, stated in terms.items():
            field = _FIELDS_OF_TERMS.get(getattr(name, "accession", None) or name)
            if field is None or _is_stated(getattr(spectrum, field)):
                continue
            value = stated[0] if isinstance(stated, list) else stated
            if not _is_stated(value):
                continue
            if field in ("title", "scan"):
                value = f"{value:.15g}" if isinstance(value, float) else value
            elif field == "resolution":
                value = _RESOLUTIONS.get(str(value).partition(" ")[0])
            elif field == "drift_time":
                value = _time(value, _MILLISECOND, _MILLISECOND)
            else:
                value = float(value)
            setattr(spectrum, field, value)


def _set_precursors(spectrum: Spectrum, precursors: list[tuple[float, Charge]]) -> None:
    if precursors:
        (spectrum.precursor_mz, spectrum.charge), *spectrum.further_precursors = precursors


def _points(spectrum: Spectrum) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    return numbers(spectrum.mz, "mz"), numbers(spectrum.intensity, "intensity")


def _looks_like_profile(spectrum: Spectrum) -> bool:
    return _libraries.looks_like_profile(*_points(spectrum))


def _centroid(spectrum: Spectrum) -> None:
    spectrum.mz, spectrum.intensity = _libraries.centroided(*_points(spectrum))


def _meta_values(source: Any) -> _Terms:
    if source.isMetaEmpty():
        return {}
    return {
        key: source.getMetaValue(key) for key in _FIELDS_OF_TERMS if source.metaValueExists(key)
    }


def _from_openms(source: Any) -> Spectrum | SurveyScan | None:
    if source.getMSLevel() not in (1, 2):
        return None
    mz, intensity = source.get_peaks()
    polarity = source.getInstrumentSettings().getPolarity()
    spectrum = Spectrum(
        mz,
        intensity,
        native_id=source.getNativeID(),
        retention_time=source.getRT(),
        is_negative=polarity == pyopenms.IonSource.Polarity.NEGATIVE,
    )
    if field := _FIELDS_OF_UNITS.get(source.getDriftTimeUnit()):
        setattr(spectrum, field, source.getDriftTime())
    _take_terms(spectrum, map(_meta_values, [source, *source.getAcquisitionInfo()]))
    is_profile = source.getType(False) == _libraries.PROFILE
    if source.getMSLevel() == 1:
        arrays = (
            one for one in source.getFloatDataArrays() if _MOBILITY_ARRAY.search(one.getName())
        )
        return SurveyScan(spectrum, is_profile, next((one.get_data() for one in arrays), ()))
    if is_profile:
        _centroid(spectrum)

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
    _set_precursors(spectrum, precursors)
    spectrum.isolation_windows, spectrum.activation = windows, activation_among(methods)
    return spectrum


def _from_mzml(source: _Terms, spectrum: Spectrum) -> None:
    scans = source.get("scanList", {}).get("scan", [])
    for scan in scans[:1]:
        spectrum.retention_time = _time(scan.get("scan start time"))
    precursors, windows, methods, ions = [], [], [], []
    for precursor in source.get("precursorList", {}).get("precursor", []):
        window = precursor.get("isolationWindow", {})
        target = window.get("isolation window target m/z", 0)
        for ion in precursor.get("selectedIonList", {}).get("selectedIon", [{}]):
            ions.append(ion)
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
    _set_precursors(spectrum, precursors)
    spectrum.isolation_windows, spectrum.activation = windows, activation_among(methods)
    spectrum.is_negative = "negative scan" in source
    _take_terms(spectrum, [*ions[:1], source, *scans])
    if "profile spectrum" in source:
        _centroid(spectrum)


def _from_mzxml(source: _Terms, spectrum: Spectrum) -> None:
    if "num" in source:
        spectrum.native_id = f"scan={source['num']}"
    spectrum.retention_time = _time(source.get("retentionTime"))
    spectrum.is_negative = source.get("polarity") == "-"
    # An element without attributes comes as its text.
    stated = source.get("precursorMz", [])
    ions = [ion if isinstance(ion, Mapping) else {"precursorMz": ion} for ion in stated]
    precursors, windows = [], []
    for ion in ions:
        mz, reach = float(ion.get("precursorMz") or 0), float(ion.get("windowWideness") or 0) / 2
        possible = [int(one) for one in re.findall(r"\d+", ion.get("possibleCharges", ""))]
        precursors.append((mz, ion.get("precursorCharge") or possible))
        windows.append((mz - reach, mz + reach))
    _set_precursors(spectrum, precursors)
    spectrum.isolation_windows = windows
    spectrum.activation = activation_among(ion.get("activationMethod", "") for ion in ions)
    voltages = [{"MS:1001581": one.get("compensationVoltage")} for one in [*ions, source]]
    _take_terms(spectrum, [*voltages, {"filter string": source.get("filterLine")}])
    # The file's header may overrule this flag, and a reader does not pass it on.
    if source.get("centroided") is False and _looks_like_profile(spectrum):
        _centroid(spectrum)


def _from_ms2(header: _Terms, spectrum: Spectrum) -> None:
    spectrum.scan = str(int(header["scan"][0]))
    spectrum.native_id = header.get("NativeID") or f"scan={spectrum.scan}"
    spectrum.retention_time = _time(header.get("RetTime", header.get("RTime")), 60)
    spectrum.activation = activation_among([header.get("ActivationType", "")])
    selected = header["precursor m/z"]
    # A Z line has the mass of the 1+ ion, which Pyteomics calls neutral. It is the monoisotopic
    # one, where the S line may have the middle of the isolation window.
    precursors: list[tuple[float, Charge]] = []
    for charge, mass in zip(header.get("charge", []), header.get("neutral mass", []), strict=False):
        mz = (mass - _PROTON) / charge + _PROTON if min(mass, charge) > 0 else selected
        # The possible charges of one ion give m/z values that differ by rounding.
        mz = next((known for known, _ in precursors if abs(known - mz) < _ROUNDING_OF_MS2), mz)
        precursors.append((mz, int(charge)))
    _set_precursors(spectrum, precursors or [(selected, None)])


def _mgf_value(value: Any) -> str:
    items = np.ravel(value) if isinstance(value, np.ndarray) else value
    items = items if isinstance(items, list | tuple | np.ndarray) else [items]
    return " ".join(map(text_of, itertools.takewhile(_is_stated, items)))


def _from_mgf_parameters(parameters: _Terms, mz: Any, intensity: Any) -> Spectrum:
    """The library's reader of MGF gives the keys their meaning, as it does in a file."""
    lines = [f"{text_of(key)}={_mgf_value(value)}" for key, value in parameters.items()]
    spectrum = from_fields(_core.fields_of_mgf_parameters(lines))
    spectrum.mz, spectrum.intensity, spectrum.native_id = mz, intensity, ""
    return spectrum


def _survey_from_pyteomics(source: _Terms, stated: Spectrum) -> SurveyScan:
    stated.is_negative = "negative scan" in source or source.get("polarity") == "-"
    of_mzxml = {"MS:1001581": source.get("compensationVoltage")}
    _take_terms(stated, [source, *source.get("scanList", {}).get("scan", []), of_mzxml])
    arrays = (
        array
        for name, array in source.items()
        if isinstance(array, np.ndarray) and _MOBILITY_ARRAY.search(name)
    )
    is_profile = "profile spectrum" in source or (
        source.get("centroided") is False and _looks_like_profile(stated)
    )
    return SurveyScan(stated, is_profile, next(arrays, ()))


def _from_pyteomics(source: _Terms) -> Spectrum | SurveyScan | None:
    """As its readers of mzML, mzMLb, mzXML, MGF and MS2 give it."""
    level = int(source.get("ms level", source.get("msLevel", 2)))
    if level not in (1, 2):
        return None
    # An empty spectrum may lack its arrays.
    mz, intensity = source.get("m/z array", ()), source.get("intensity array", ())
    spectrum = Spectrum(mz, intensity, native_id=source.get("id", ""))
    if level == 1:
        return _survey_from_pyteomics(source, spectrum)
    if (header := source.get("params")) is None:
        is_mzxml = "msLevel" in source or "precursorMz" in source
        (_from_mzxml if is_mzxml else _from_mzml)(source, spectrum)
    elif not isinstance(header.get("scan"), tuple):
        spectrum = _from_mgf_parameters(header, mz, intensity)
        spectrum.native_id = source.get("id", "")
    elif "precursor m/z" in header:
        _from_ms2(header, spectrum)
    else:
        return None
    return spectrum


def _is_of_pyteomics(source: _Terms) -> bool:
    has_peaks = "m/z array" in source and "intensity array" in source
    return has_peaks or "ms level" in source or "msLevel" in source


def _is_of_matchms(source: object) -> bool:
    return any(kind.__module__.startswith("matchms.") for kind in type(source).__mro__)


def is_spectrum(source: object) -> bool:
    return isinstance(source, Spectrum | pyopenms.MSSpectrum | Mapping) or _is_of_matchms(source)


def converted(source: Any) -> Spectrum | SurveyScan | None:
    """None for another level than MS1 and MS2."""
    if isinstance(source, Spectrum):
        return source
    if isinstance(source, pyopenms.MSSpectrum):
        return _from_openms(source)
    if isinstance(source, Mapping) and _is_of_pyteomics(source):
        return _from_pyteomics(source)
    if _is_of_matchms(source):
        # matchms keeps a correction of the precursor under its own key alone.
        metadata = source.metadata
        if metadata.get("precursor_mz"):
            metadata.pop("pepmass", None)
        return _from_mgf_parameters(metadata, source.peaks.mz, source.peaks.intensities)
    raise TypeError(
        "a spectrum must be a Spectrum, or one of pyOpenMS, Pyteomics or matchms, "
        f"not {type(source).__name__}"
    )
