"""Bruker's timsTOF folders and Thermo's raw files, which pyOpenMS reads and restates as mzML."""

import bisect
import contextlib
import functools
import itertools
import math
import os
import pathlib
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

import pyopenms

from . import _forks
from ._files import scratch_folder, text_of
from ._libraries import silently

# pyOpenMS loads a whole folder, with 30 bytes for each of an hour's billion peaks. So it is shown
# one part of the run at a time.
_PEAKS_PER_PART = 2_000_000
_PEAKS_PER_SLICE = 100_000
_SPECTRA_PER_SLICE = 200
# Instruments record up to 5 m/z beyond the range that was asked for.
_MOST_MARGIN_OF_RANGE = 10
_THERMO_SIGNATURE = b"\x01\xa1" + "Finnigan".encode("utf-16-le")
_SURVEY, _DDA_PASEF, _DIA_PASEF = 0, 8, 9
_FRAMES_OF_PRECURSORS = """
SELECT MIN(Frame), MAX(Frame), Precursor FROM PasefFrameMsMsInfo WHERE Precursor IS NOT NULL
GROUP BY Precursor ORDER BY 1"""


def _load_thermo(path: pathlib.Path) -> Any:
    file, run = pyopenms.ThermoRawFile(), pyopenms.MSExperiment()
    options = file.getOptions()
    options.centroid, options.preserve_trailers, options.checksum = True, False, False
    file.setOptions(options)
    with silently():
        # Thermo's library cannot open a link.
        file.load(str(path.resolve()), run)
    return run


def _read_only(folder: pathlib.Path) -> str:
    return f"{(folder / 'analysis.tdf').resolve().as_uri()}?immutable=1"


def _query(folder: pathlib.Path, question: str) -> list[Any]:
    with contextlib.closing(sqlite3.connect(_read_only(folder), uri=True)) as run:
        return run.execute(question).fetchall()


def _cuts(frames: list[tuple[int, int, int]]) -> list[int]:
    """The first frame of each part, which is a survey scan, and then the end."""
    cuts, peaks = [0], 0
    for frame, kind, its_peaks in frames:
        if kind == _SURVEY and peaks >= _PEAKS_PER_PART:
            cuts.append(frame)
            peaks = 0
        peaks += its_peaks
    return [*cuts, frames[-1][0] + 1]


def _true_range(tables: sqlite3.Connection, calibration_id: int) -> dict[str, float] | None:
    """By the instrument's own calibration, or None if that is of an unknown kind."""
    stated = dict(tables.execute("SELECT Key, Value FROM GlobalMetadata"))
    calibration = tables.execute(
        "SELECT DigitizerDelay, DigitizerTimebase, C0, C1, C2 FROM MzCalibration "
        "WHERE ModelType = 1 AND C1 > 0 AND Id = ?",
        [calibration_id],
    ).fetchone()
    if calibration is None or None in calibration:
        return None
    delay, step, c0, c1, c2 = calibration
    ends = {}
    for key, sample in (("MzAcqRangeLower", 0), ("MzAcqRangeUpper", stated["DigitizerNumSamples"])):
        # The time of flight is C0 + 1e6 sqrt(mz / C1) + C2 mz, and the last term is tiny.
        nominal = float(stated[key])
        ends[key] = c1 * ((delay + step * int(sample) - c0 - c2 * nominal) / 1e6) ** 2
        if abs(ends[key] - nominal) > _MOST_MARGIN_OF_RANGE:
            return None
    return ends


def _has_known_calibrations(folder: pathlib.Path) -> bool:
    with contextlib.closing(sqlite3.connect(_read_only(folder), uri=True)) as run:
        used = run.execute("SELECT DISTINCT MzCalibration FROM Frames").fetchall()
        return all(_true_range(run, calibration_id) for (calibration_id,) in used)


def _state_true_range(part: sqlite3.Connection) -> None:
    """pyOpenMS spreads the times of flight evenly over the root of the stated m/z range, which can
    be 1,000 ppm off. So it is told the true range. `check` has warned if there is none."""
    first = part.execute("SELECT MzCalibration FROM Frames ORDER BY Id").fetchone()
    if first is None or (ends := _true_range(part, *first)) is None:
        return
    # For one of Bruker's programs, pyOpenMS would add a margin of its own.
    values = [(str(value), key) for key, value in {**ends, "AcquisitionSoftware": "Bruker"}.items()]
    part.executemany("UPDATE GlobalMetadata SET Value = ? WHERE Key = ?", values)


def _copy_part(folder: pathlib.Path, copy: str, frames: range, precursors: list[Any]) -> None:
    """Writes the run's tables with the rows of these frames, and of these precursors' frames."""
    within = f"BETWEEN {frames[0]} AND {frames[-1]}"
    own = f"({','.join(str(int(precursor)) for _, _, precursor in precursors)})"
    last = max((int(frame) for _, frame, _ in precursors), default=0)
    of_own = f"Frame BETWEEN {frames[0]} AND {last} AND Precursor IN {own}"
    kept = {"Frames": f"Id {within}", "PasefFrameMsMsInfo": of_own, "Precursors": f"Id IN {own}"}
    if precursors:
        kept["Frames"] += f" OR Id IN (SELECT Frame FROM run.PasefFrameMsMsInfo WHERE {of_own})"
    with contextlib.closing(sqlite3.connect(pathlib.Path(copy).as_uri(), uri=True)) as part:
        part.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        part.execute("ATTACH ? AS run", [_read_only(folder)])
        tables = part.execute("SELECT name, sql FROM run.sqlite_master WHERE type = 'table'")
        for name, definition in tables.fetchall():
            if not name.isidentifier() or name.startswith("sqlite_"):
                continue
            part.execute(definition)
            columns = [column[1] for column in part.execute(f"PRAGMA table_info({name})")]
            rows = kept.get(name, f"Frame {within}" if "Frame" in columns else "1")
            part.execute(f"INSERT INTO main.{name} SELECT * FROM run.{name} WHERE {rows}")
        views = part.execute("SELECT sql FROM run.sqlite_master WHERE type = 'view'")
        for (definition,) in views.fetchall():
            part.execute(definition)
        if precursors:
            # pyOpenMS would give these no precursor at all.
            part.execute(
                "UPDATE Precursors SET MonoisotopicMz = LargestPeakMz WHERE MonoisotopicMz IS NULL"
            )
        _state_true_range(part)
        part.commit()


def _bruker_parts(path: pathlib.Path) -> Iterator[tuple[Any, float]]:
    """Each with the fraction of the run that ends with it."""
    with scratch_folder() as scratch:
        frames = _query(path, "SELECT Id, MsMsType, NumPeaks FROM Frames ORDER BY Id")
        is_dda = any(kind == _DDA_PASEF for _, kind, _ in frames)
        precursors = _query(path, _FRAMES_OF_PRECURSORS) if is_dda else []
        os.mkdir(view := f"{scratch}/run.d")
        os.symlink((path / "analysis.tdf_bin").resolve(), f"{view}/analysis.tdf_bin")
        cuts = _cuts(frames)
        for first, end in itertools.pairwise(cuts):
            # A precursor belongs to the part that has its first frame.
            low, high = (bisect.bisect(precursors, (frame,)) for frame in (first, end))
            _copy_part(path, f"{view}/analysis.tdf", range(first, end), precursors[low:high])
            with silently():
                part = pyopenms.BrukerTimsFile().load(view)
            yield part, end / cuts[-1]
            os.remove(f"{view}/analysis.tdf")


def _place(spectrum: Any) -> tuple[float, int]:
    """OpenMS leaves the order of one frame's precursors to chance."""
    return spectrum.getRT(), spectrum.getMetaValue("bruker_precursor_id") or 0


def _documents(path: pathlib.Path) -> Iterator[tuple[str, float]]:
    """Each with the fraction that is done, which is 1 only for the last."""
    file, done = pyopenms.MzMLFile(), 0.0
    for part, end in _bruker_parts(path) if path.is_dir() else [(_load_thermo(path), 1.0)]:
        spectra = part.getSpectra()
        part.clear(False)
        if path.is_dir():
            spectra.sort(key=_place)
        peaks = 0
        for count, spectrum in enumerate(spectra, 1):
            part.addSpectrum(spectrum)
            peaks += spectrum.size()
            is_full = peaks >= _PEAKS_PER_SLICE or part.size() == _SPECTRA_PER_SLICE
            if is_full or count == len(spectra):
                fraction = done + (end - done) * count / len(spectra)
                with _forks.postponed():
                    document = file.storeBuffer(part)
                yield document, min(fraction, math.nextafter(1, 0))
                part.clear(False)
                peaks = 0
        done = end
    yield '<mzML version="1.1.0"/>', 1


def slicer(path: pathlib.Path) -> Callable[[], tuple[str, float]]:
    return _documents(path).__next__


@functools.cache
def _lacks_dotnet() -> bool:
    """pyOpenMS tells it only by failing, so it is given a file with nothing in it."""
    with scratch_folder() as folder:
        (empty := pathlib.Path(folder, "empty.raw")).write_bytes(_THERMO_SIGNATURE)
        try:
            _load_thermo(empty)
        except RuntimeError as error:
            return "hostfxr" in str(error) or ".NET" in str(error)
    return False


def _is_cut_short(folder: pathlib.Path) -> bool:
    """pyOpenMS would read on beyond the end. Each frame starts with its size."""
    last: int = _query(folder, "SELECT MAX(TimsId) FROM Frames")[0][0]
    with (folder / "analysis.tdf_bin").open("rb") as frames:
        frames.seek(last)
        return last + max(8, int.from_bytes(frames.read(4), "little")) > frames.seek(0, os.SEEK_END)


def check(path: pathlib.Path) -> list[str]:
    """Raises what can be known to go wrong before the run starts, and returns warnings."""
    if not path.is_dir():
        if _lacks_dotnet():
            raise RuntimeError(
                "it is a Thermo raw file, which needs .NET 8; install that and set DOTNET_ROOT, or "
                "convert the file to mzML with ThermoRawFileParser or ProteoWizard's msconvert"
            )
    elif not (path / "analysis.tdf_bin").is_file():
        raise ValueError("it is Bruker's timsTOF folder, but lacks analysis.tdf_bin")
    elif not _query(
        path, f"SELECT 1 FROM Frames WHERE MsMsType IN {_DDA_PASEF, _DIA_PASEF} LIMIT 1"
    ):
        raise ValueError(
            "it is Bruker's timsTOF folder, but has neither ddaPASEF nor diaPASEF spectra; "
            "convert it to mzML with ProteoWizard's msconvert"
        )
    elif _is_cut_short(path):
        raise ValueError("its analysis.tdf_bin is cut short")
    elif not _has_known_calibrations(path):
        return [
            f"the m/z calibration of '{text_of(path)}' is not recognised, so its values can be "
            "1,000 ppm off; learning corrects most of that, but it is safer to convert the folder "
            "to mzML with ProteoWizard's msconvert"
        ]
    return []
