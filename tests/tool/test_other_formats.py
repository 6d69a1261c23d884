"""mzXML, MS2, packed files and Zstandard arrays give the hits of plain mzML."""

import base64
import bz2
import gzip
import io
import lzma
import random
import re
import struct
import zipfile
import zlib

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, PROTEINS, PROTON, Scan, fasta, mgf, mzml, scan_of, zstd_frame

CORRUPT = 3
SCANS = [scan_of(peptide) for peptide in PEPTIDES[:4]]


def mzxml(scans, bits=64, pack=False):
    """Each scan lies within a survey scan, as old converters have it."""
    parts = []
    for index, scan in enumerate(scans):
        numbers = [number for peak in scan.peaks for number in peak]
        data = struct.pack(f">{len(numbers)}{'d' if bits == 64 else 'f'}", *numbers)
        text = base64.b64encode(zlib.compress(data) if pack else data).decode()
        parts.append(
            f'<scan num="{1000 + index}" msLevel="1" peaksCount="0"><peaks precision="32"/>\n'
            f'<scan\n num=\'{index + 1}\' msLevel="2" peaksCount="{len(scan.peaks)}"'
            f' centroided="0" retentionTime="PT{index}M30S" filterLine="FTMS a>b &amp; c">'
            f'<precursorMz precursorCharge="{scan.charge}" activationMethod="HCD">{scan.mz}'
            f'</precursorMz><peaks precision="{bits}" byteOrder="network" contentType="m/z-int"'
            f' compressionType="{"zlib" if pack else "none"}">{text}</peaks></scan></scan>\n'
        )
    return f'<?xml version="1.0"?>\n<mzXML><msRun>{"".join(parts)}</msRun></mzXML>\n'


def ms2(scans):
    return "H\tExtractor\tnone\n" + "".join(
        f"S\t{index + 1:06}\t{index + 1:06}\t{scan.mz}\nI\tRTime\t{index + 0.5}\n"
        f"Z\t{scan.charge}\t{(scan.mz - PROTON) * scan.charge + PROTON:.4f}\n"
        + "".join(f"{mz} {height} 0\n" for mz, height in scan.peaks)
        for index, scan in enumerate(scans)
    )


def zipped(data, method=zipfile.ZIP_DEFLATED, others=("folder/", "__MACOSX/._run")):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name in others:
            writer.writestr(name, "")
        writer.writestr("folder/run", data)
    return archive.getvalue()


def in_two(pack):
    return lambda data: pack(data[:500]) + pack(data[500:])


PACKINGS = {
    "gzip": in_two(gzip.compress),
    "bzip2": in_two(bz2.compress),
    "xz": in_two(lzma.compress),
    "Zstandard": in_two(zstd_frame),
    "zip": zipped,
    "stored zip": lambda data: zipped(data, zipfile.ZIP_STORED),
}


def hits_by_file(work, contents, databases=None):
    paths = [work.folder / f"run{index}" for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    inputs = ("-in", *paths, "-database", *(databases or [work.database]))
    run(TOOL, *inputs, "-out_tsv", work.table, "-threads", 3, "-learn", "off")
    columns = ("rank", "peptide", "charge", "retention_time", "score")
    rows = read_table(work.table)
    return [
        [[row[column] for column in columns] for row in rows if row["file"] == str(path)]
        for path in paths
    ]


def test_every_format_and_packing_gives_the_same_hits(work):
    texts = [mzml(SCANS), mgf(SCANS), ms2(SCANS), mzxml(SCANS), mzxml(SCANS, pack=True)]
    contents = [pack(text.encode()) for text in texts for pack in (bytes, *PACKINGS.values())]
    expected, *others = hits_by_file(work, contents)
    assert [hit[1] for hit in expected if hit[0] == "1"] == PEPTIDES[:4]
    assert others == [expected] * len(others)


def test_files_of_several_slices(work):
    chance = random.Random(1)
    noise = [(chance.uniform(150, 1400), 1.0) for _ in range(9000)]
    scans = [Scan(scan.peaks + noise, scan.mz, scan.charge) for scan in SCANS * 4]
    texts = [mzml(scans), ms2(scans), mzxml(scans)]
    assert all(len(text) > 2 << 20 for text in texts)
    contents = [text.encode() for text in texts]
    expected, *others = hits_by_file(work, [*contents, gzip.compress(contents[0], 1)])
    assert len([hit for hit in expected if hit[0] == "1"]) == len(scans)
    assert others == [expected] * 3


def test_many_small_files_give_the_same_results_on_any_threads(work):
    chance = random.Random(2)
    inputs = [work.folder / f"run{index}.mgf" for index in range(12)]
    for path in inputs:
        path.write_text(mgf(map(scan_of, chance.sample(PEPTIDES, chance.randint(1, 9)))))
    endings = ("idXML", "mzid", "pepXML")
    outputs = [path.with_suffix(f".{chance.choice(endings)}") for path in inputs]
    files = ("-in", *inputs, "-database", work.database, "-out", *outputs)
    run(TOOL, *files, "-test", "-threads", 1)
    alone = work.contents()
    for path in outputs:
        path.unlink()
    run(TOOL, *files, "-test", "-threads", 5)
    assert work.contents() == alone


def test_a_database_in_every_packing(work):
    paths = [work.folder / f"part{index}" for index in range(len(PACKINGS))]
    for index, (path, pack) in enumerate(zip(paths, PACKINGS.values(), strict=True)):
        path.write_bytes(pack(fasta(dict(list(PROTEINS.items())[index :: len(paths)])).encode()))
    spectra = [mzml([scan_of(peptide) for peptide in PEPTIDES[::10]]).encode()]
    (hits,) = hits_by_file(work, spectra, paths)
    assert [hit[1] for hit in hits if hit[0] == "1"] == PEPTIDES[::10]


@pytest.mark.parametrize("name", ["bzip2", "xz", "Zstandard", "zip"])
def test_a_packed_file_that_is_cut_short(work, name):
    work.database.write_bytes(PACKINGS[name](work.database.read_bytes())[:-30])
    assert re.search(f"{name} .*cut short", work.refusal(CORRUPT))


def test_a_zip_archive_needs_one_sound_file(work):
    text = work.database.read_bytes()
    work.database.write_bytes(zipped(text, others=["more.fasta"]))
    assert "holds 2 files" in work.refusal(CORRUPT)
    work.database.write_bytes(zipped(text, zipfile.ZIP_STORED).replace(b">P1 ", b">Q1 "))
    assert "zip data is damaged" in work.refusal(CORRUPT)


def test_mzxml_with_floats_possible_charges_and_a_wrong_count(work):
    text = mzxml(SCANS, bits=32).replace('precursorCharge="2"', 'possibleCharges="2,3"')
    work.spectra.write_text(re.sub(r'(msLevel="2" peaksCount=)"\d+"', r'\1"9000000"', text))
    result = work.search()
    assert result.best() == PEPTIDES[:4]
    assert result.best("native_id") == [f"scan={number}" for number in range(1, 5)]


def test_mzxml_with_comments_and_cdata_across_slices_and_in_utf_16(work):
    text = mzxml(SCANS)
    work.spectra.write_text(text)
    expected = work.search().rows
    scans = re.search("<msRun>(.*)</msRun>", text, re.DOTALL)[1]
    comment = f"<!-- </msRun>{scans * (1 + (2 << 20) // len(scans))} -->"
    text = re.sub('("none">)([^<]*)', r"\1<![CDATA[\2]]>", text)
    text = text.replace('<scan num="1002"', comment + '<scan num="1002"')
    for encoding in ("utf-8", "utf-16"):
        work.spectra.write_text(text, encoding=encoding)
        assert work.search().rows == expected != []


def test_ms2_with_guessed_charges_and_with_a_measured_mass(work):
    guessed, measured = SCANS[:2]
    masses = [(guessed.mz - PROTON) * charge + PROTON for charge in (2, 3)]
    text = re.sub(r"Z\t.*", "Z\t2\t{:.2f}\nZ\t3\t{:.2f}".format(*masses), ms2([guessed]))
    work.spectra.write_text(text + ms2([measured]).replace(f"\t{measured.mz}", "\t1234.5"))
    assert work.search().best() == PEPTIDES[:2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (mzxml(SCANS)[:-400], "cut short"),
        (mzxml(SCANS).replace('"none">', '"zlib">'), "damaged.*scan 1"),
        (mzxml(SCANS).replace("PT1M30S", "soon"), "retentionTime.*scan 2"),
        (mzxml(SCANS) * 2, "more than one mzXML run"),
        (mzxml(SCANS) + " " * (4 << 20) + mzxml(SCANS), "more than one mzXML run"),
        (mzxml(SCANS).replace("</peaks></scan></scan>", "", 1), "do not end.*scan 1"),
        (ms2(SCANS) + "100.5\n", r"line \d+, '100.5', lacks a number"),
    ],
    ids=["cut", "array", "time", "two runs", "two runs far apart", "open peaks", "peak"],
)
def test_damage_is_named(work, text, message):
    work.spectra.write_text(text)
    assert re.search(message, work.refusal(CORRUPT))


def test_a_later_input_in_another_format_stops_the_run_at_once(work):
    raw = work.folder / "run.raw"
    raw.write_bytes(b"\x01\xa1" + "Finnigan".encode("utf-16-le"))
    inputs = ("-in", work.spectra, raw, "-database", work.database)
    output = run(TOOL, *inputs, "-out_tsv", work.table, expect=CORRUPT)
    assert "ThermoRawFileParser" in output
    assert "Plan:" not in output
