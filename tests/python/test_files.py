"""Files in each format, and the exceptions for those that cannot be read."""

import bz2
import contextlib
import gzip
import lzma
import random
import sqlite3
import zlib

import pyopenms
import pytest
import timstof

import peptideprefilter as pp
from peptideprefilter import _unpackers, _vendors
from samples import PEPTIDES, Scan, mzml, scan_of, zstd_frame
from test_other_formats import PACKINGS, SCANS, ms2, mzxml

FASTA = b">P\nPEPTIDEK\n"
MGF = b"BEGIN IONS\nPEPMASS=500\n100 1\nEND IONS\n"
READERS = pytest.mark.parametrize(("read", "text"), [(pp.Database, FASTA), (pp.Spectra.read, MGF)])


@READERS
def test_a_missing_or_empty_file_and_a_folder(tmp_path, read, text):
    path = tmp_path / "input"
    with pytest.raises(FileNotFoundError, match="input"):
        read(path)
    path.touch()
    with pytest.raises(pp.CorruptInput, match="it is empty"):
        read(path)
    with pytest.raises(pp.CorruptInput, match="not an ordinary file"):
        read(tmp_path)
    path.write_bytes(gzip.compress(text))
    assert read(path)


@READERS
def test_gzip_data_that_is_cut_short_or_followed_by_text(tmp_path, read, text):
    path = tmp_path / "input.gz"
    for damaged in (gzip.compress(text)[:-9], gzip.compress(text) + text):
        path.write_bytes(damaged)
        with pytest.raises(pp.CorruptInput, match="gzip data is damaged"):
            read(path)


def test_text_formats_give_the_same_hits(work):
    database = pp.Database(work.database)
    found = []
    for text in (mzml(SCANS), mzxml(SCANS, pack=True), ms2(SCANS)):
        work.spectra.write_bytes(PACKINGS["xz"](text.encode()))
        found.append(database.search(work.spectra).select(["peptide", "score", "retention_time"]))
    assert found[0].num_rows >= len(SCANS)
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("Shift_JIS", "試料\\~"), ("ISO-8859-2", "Łódź"), ("UTF-16LE", "é试"), ("UTF-16BE", "é试")],
)
def test_mzml_in_any_encoding_without_a_version_and_padded(work, encoding, name):
    text = mzml([scan_of(PEPTIDES[0], native_id=name)]).replace(' version="1.1.0"', "")
    work.spectra.write_bytes((text.replace("utf-8", encoding) + "\0\0\0").encode(encoding))
    assert [spectrum.native_id for spectrum in pp.Spectra.read(work.spectra)] == [name]
    work.spectra.write_bytes(text.replace("utf-8", "unheard-of").encode())
    with pytest.raises(pp.CorruptInput, match="encoding 'unheard-of' is unknown"):
        pp.Spectra.read(work.spectra)


def test_utf_16_mzml_is_read_in_slices(work):
    text = mzml(SCANS).replace("utf-8", "UTF-16")
    # Only a reader of slices passes over what follows the spectra.
    text = text.replace("</spectrumList>", "</spectrumList>" + "&" * (2 << 20))
    work.spectra.write_text(text, encoding="utf-16")
    assert len(pp.Spectra.read(work.spectra)) == len(SCANS)


def test_numpress_and_profile_spectra_go_through_pyopenms(work):
    steps = [(-0.004, 0), (-0.002, 0.5), (0, 1), (0.002, 0.5), (0.004, 0)]
    points = [(mz + step, share * height) for mz, height in SCANS[0].peaks for step, share in steps]
    work.set_scans([Scan(points, SCANS[0].mz, profile=True)])
    file, run = pyopenms.MzMLFile(), pyopenms.MSExperiment()
    file.load(str(work.spectra), run)
    options, numpress = file.getOptions(), pyopenms.NumpressConfig()
    numpress.np_compression = pyopenms.MSNumpressCoder.LINEAR
    options.setNumpressConfigurationMassTime(numpress)
    file.setOptions(options)
    file.store(str(work.spectra), run)
    assert "Numpress" in work.spectra.read_text()
    assert pp.Spectra.read(work.spectra)[0].mz == pytest.approx([mz for mz, _ in SCANS[0].peaks])


@pytest.mark.parametrize(
    ("codec", "pack"),
    enumerate(
        [
            gzip.compress,
            zlib.compress,
            lambda data: zlib.compress(data, wbits=-15),
            bz2.compress,
            lzma.compress,
            zstd_frame,
        ]
    ),
)
def test_the_spare_unpackers_take_any_steps_and_leave_what_follows(codec, pack):
    chance = random.Random(codec)
    for _ in range(20):
        plain = bytes(chance.choices(b"ACDE", k=chance.randrange(3000)))
        stored, offered, unpacked, has_ended = pack(plain) + b"next", b"", b"", False
        step = _unpackers.unpacker(codec)
        while not has_ended:
            if not offered:
                size = chance.randint(1, 900)
                offered, stored = stored[:size], stored[size:]
            piece, used, has_ended = step(offered, chance.randint(1, 900))
            offered, unpacked = offered[used:], unpacked + piece
        assert (unpacked, offered + stored) == (plain, b"next")
    assert _unpackers.unpacker(codec)(b"\xff" * 99, 99) is None


def test_a_timstof_folder_is_calibrated_and_reads_alike_in_parts(work, monkeypatch):
    folder = timstof.write(work.folder / "run.d", SCANS)
    database = pp.Database(work.database, learn="off", top_hits=1)
    hits = database.search(folder)
    assert hits["peptide"].to_pylist() == PEPTIDES[:4]
    assert hits["scan"].to_pylist() == ["1", "2", "3", "4"]
    assert hits["inverse_mobility"].to_pylist() == pytest.approx([1.5, 1.4, 1.3, 1.2], abs=0.02)
    assert min(hits["precursor_share"].to_pylist()) > 0.9
    assert [len(spectrum.mz) for spectrum in pp.Spectra.read(folder)] == [
        sum(100 < mz < 1700 for mz, _ in scan.peaks) for scan in SCANS
    ]
    monkeypatch.setattr(_vendors, "_PEAKS_PER_PART", 1)
    assert database.search(folder) == hits

    data = folder / "analysis.tdf_bin"
    data.write_bytes(data.read_bytes()[:-200])
    with pytest.raises(pp.CorruptInput, match=r"run\.d.*cut short"):
        database.search(folder)
    work.spectra = folder
    assert "the command peptideprefilter" in work.refusal(3)


@pytest.mark.parametrize("change", ["ModelType = 2", "C2 = NULL", "C0 = 9000"])
def test_a_calibration_that_is_not_recognised_gets_a_warning(work, change):
    folder = timstof.write(work.folder / "run.d", SCANS)
    with contextlib.closing(sqlite3.connect(folder / "analysis.tdf")) as tables:
        tables.executescript(f"UPDATE MzCalibration SET {change}")
    with pytest.warns(pp.SearchWarning, match=r"calibration of .*run\.d.*msconvert"):
        assert len(pp.Spectra.read(folder)) == len(SCANS)


def test_a_slash_after_a_folder_makes_no_difference(work):
    folder = timstof.write(work.folder / "run.d", SCANS)
    for outputs in ({}, {"out": f"{work.folder}/hits.idparquet/"}):
        hits = pp.search(f"{folder}/", work.database, **outputs)
        assert set(hits["file"].to_pylist()) == {str(folder)}
    assert (work.folder / "hits.idparquet").is_dir()


def test_a_vendors_file_that_cannot_be_read_is_named_before_the_database_is(work, monkeypatch):
    folder = timstof.write(work.folder / "run.d", SCANS)
    (folder / "analysis.tdf").write_text("no tables" * 99)
    with pytest.raises(pp.CorruptInput, match="not a database"):
        pp.search(folder, "missing.fasta")
    work.spectra.write_bytes(b"\x01\xa1" + "Finnigan".encode("utf-16-le"))
    monkeypatch.setattr(_vendors, "_lacks_dotnet", lambda: True)
    with pytest.raises(pp.CorruptInput, match=r"needs \.NET 8.*ThermoRawFileParser"):
        pp.search(work.spectra, "missing.fasta")
