"""Writes a small ddaPASEF folder, in which the stated m/z range is 5 short of the true one."""

import contextlib
import math
import sqlite3
import struct

from samples import envelope, zstd_frame

SCANS, SAMPLES, STEP, DELAY, C0, C1 = 100, 397_600, 0.2, 24_864, 313.58, 157_424.08
METADATA = {
    "AcquisitionSoftware": "Bruker otofControl",
    "DigitizerNumSamples": SAMPLES,
    "MzAcqRangeLower": 100,
    "MzAcqRangeUpper": 1700,
    "OneOverK0AcqRangeLower": 0.6,
    "OneOverK0AcqRangeUpper": 1.6,
    "TimsCompressionType": 2,
}
TABLES = {
    "GlobalMetadata": "Key, Value TEXT",
    "MzCalibration": "Id, ModelType, DigitizerDelay, DigitizerTimebase, C0, C1, C2",
    "Frames": "Id, Time, MsMsType, TimsId, NumScans, NumPeaks, AccumulationTime, MzCalibration",
    "Precursors": "Id, LargestPeakMz, MonoisotopicMz, Charge, Intensity",
    "PasefFrameMsMsInfo": "Frame, ScanNumBegin, ScanNumEnd, IsolationMz, IsolationWidth, Precursor",
}


def _frame(peaks, scan):
    """All peaks lie in one scan of ion mobility."""
    samples = [round((C0 + 1e6 * math.sqrt(mz / C1) - DELAY) / STEP) for mz, _ in peaks]
    numbers = [SCANS] + [2 * len(peaks) * (i == scan) for i in range(SCANS - 1)]
    for before, sample, (_, height) in zip([-1, *samples], samples, peaks, strict=False):
        numbers += [sample - before, round(height)]
    plain = struct.pack(f"<{len(numbers)}I", *numbers)
    packed = zstd_frame(b"".join(plain[i::4] for i in range(4)))
    return struct.pack("<2I", 8 + len(packed), SCANS) + packed


def write(folder, scans):
    """Half of a precursor's fragments come only after the next survey scan. The last precursor has
    no monoisotopic m/z."""
    rows = {name: [] for name in TABLES}
    rows["GlobalMetadata"] = list(METADATA.items())
    rows["MzCalibration"] = [(1, 1, DELAY, STEP, C0, C1, 0)]
    data = bytearray()

    def add_frame(peaks, number, kind):
        frame = len(rows["Frames"]) + 1
        rows["Frames"].append((frame, frame / 10, kind, len(data), SCANS, len(peaks), 100, 1))
        data.extend(_frame(peaks, 10 * number))
        if kind:
            window = (10 * number - 2, 10 * number + 2, scans[number - 1].mz, 3)
            rows["PasefFrameMsMsInfo"].append((frame, *window, number))

    for number, scan in enumerate(scans, 1):
        stated = (None, None) if number == len(scans) else (scan.mz, scan.charge)
        rows["Precursors"].append((number, scan.mz, *stated, 1000))
        for half in (0, 1):
            add_frame(envelope(scan.mz, scan.charge), number, 0)
            add_frame([peak for peak in scan.peaks[half::2] if 100 < peak[0] < 1700], number, 8)

    folder.mkdir()
    (folder / "analysis.tdf_bin").write_bytes(data)
    with contextlib.closing(sqlite3.connect(folder / "analysis.tdf")) as tables:
        for name, columns in TABLES.items():
            tables.execute(f"CREATE TABLE {name} ({columns})")
            marks = ",".join("?" * len(rows[name][0]))
            tables.executemany(f"INSERT INTO {name} VALUES ({marks})", rows[name])
        tables.commit()
    return folder
