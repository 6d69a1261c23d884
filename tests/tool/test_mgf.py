"""MGF, as its many writers spell it."""

import gzip
import re

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, Scan, mgf, scan_of

CORRUPT = 3
SCANS = [scan_of(PEPTIDES[0], 1), scan_of(PEPTIDES[1], 3), scan_of(PEPTIDES[2], stated=False)]
CLEAN = mgf(SCANS)


def without(rows, *columns):
    return [{name: row[name] for name in row if name not in columns} for row in rows]


def search(work, text, *options):
    work.spectra = work.folder / "spectra.mgf"
    work.spectra.write_text(text)
    return work.search(*options)


def test_gives_the_hits_of_the_same_spectra_in_mzml(work):
    work.set_scans(SCANS)
    # OpenMS reads the last digit of a precursor's m/z less exactly.
    differing = ("file", "native_id", "precursor_mz", "mass_difference", "scan", "title")
    expected = without(work.search().rows, *differing)
    result = search(work, CLEAN)
    assert without(result.rows, *differing) == expected
    assert [float(mz) for mz in result.best("precursor_mz")] == [scan.mz for scan in SCANS]
    assert result.best("native_id") == ["index=0", "index=1", "index=2"]


def test_variants_give_the_same_hits(work):
    peak = r"(?m)^(\d\S*) (\S+)$"
    variants = {
        "clean.mgf": CLEAN.encode(),
        "windows.MGF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "utf-16.mgf": CLEAN.encode("utf-16"),
        "packed.mgf.gz": gzip.compress(CLEAN.encode()),
        "no_final_newline.dat": CLEAN.rstrip().encode(),
        "lower_case.txt": CLEAN.lower().encode(),
        "blanks.mgf": ("\n " + CLEAN.replace("\n", " \n\n\t").replace("=", " = ")).encode(),
        "comments.mgf": ("COM=a\n" + CLEAN.replace("\n", "\n# a\n; b\n! c\n/ d\n")).encode(),
        "latin-1.mgf": CLEAN.replace("scan", "CHARGE=9+ é").encode("latin-1"),
        "columns.mgf": re.sub(peak, r"\1\t\2\t1+", CLEAN).encode(),
        "notes.mgf": re.sub(peak, r"\1 \2 z=1", CLEAN).encode(),
        "exponents.mgf": re.sub(peak, r"\1E+00  \2e0", CLEAN).encode(),
        "intensity.mgf": re.sub(r"(PEPMASS=\S+)", r"\1 1e6", CLEAN).encode(),
        "inline_charge.mgf": CLEAN.replace("\nCHARGE=", " 1e6 ").encode(),
        "bare_charge.mgf": CLEAN.replace("+", "").encode(),
        "decimal_charge.mgf": CLEAN.replace("+", ".0").encode(),
        "time_list.mgf": re.sub(r"(SECONDS=\d+)", r"\1,998-999", CLEAN).encode(),
        "numbered_times.mgf": re.sub(
            r"SECONDS(=\d+)", r"SECONDS[0]\1\nRTINSECONDS[1]=9", CLEAN
        ).encode(),
        "utf-32.mgf": CLEAN.encode("utf-32"),
        "time_range.mgf": re.sub(r"(SECONDS=\d+)", r"\1-999", CLEAN).encode(),
    }
    paths = [work.folder / name for name in variants]
    for path in paths:
        path.write_bytes(variants[path.name])
    output = run(TOOL, "-in", *paths, "-database", work.database, "-out_tsv", work.table, "-test")
    assert "Warning" not in output
    rows = read_table(work.table)
    hits = {
        name: without([r for r in rows if r["file"] == name], "file", "title") for name in variants
    }
    assert len(hits["clean.mgf"]) >= len(SCANS)
    assert hits == dict.fromkeys(variants, hits["clean.mgf"])


def test_a_charge_holds_for_its_own_spectrum_or_from_the_header_on(work):
    unstated = [scan_of(PEPTIDES[z], z, stated=False) for z in (2, 5, 6)]
    assert search(work, mgf([scan_of(PEPTIDES[0], 5), *unstated])).best("charge") == ["5", "2"]
    text = "CHARGE=1+, 5+ and 6+\n" + mgf([scan_of(PEPTIDES[0], 3), *unstated])
    assert search(work, text).best("charge") == ["3", "5", "6"]


def test_a_scan_that_is_not_stated_comes_from_the_title(work):
    scans = {
        "run.1501.1501.2": "1501",
        'a run.7.7.2 File:"a run.raw", NativeID:"controllerType=0 controllerNumber=1 scan=7"': "7",
        'run.8.8. File:"run.d", NativeID:"merged=7 frame=3 scanStart=1 scanEnd=9"': "8",
        "2020.01.02.v1.2.00345.00347.3.dta": "345",
        "run.1501.1501.2.0.dta": "1501",
        "run.2.2.2.3.dta": "2",
        "controllerType=0 controllerNumber=1 scan=2207": "2207",
        "mzspec:PXD000001:run:scan:17555": "17555",
        'File: "run.raw"; SpectrumID: "1"; scans: "612"': "612",
        "run.1501.1501.2\nSCANS=9": "9",
        'Locus:1.1.1.2207.2 File:"run.wiff"': "",
        "sample.2020.01.15": "",
        "1.2.3": "",
        "prescan=5": "",
    }
    block = re.sub(r"(TITLE|SCANS)=.*\n", "", mgf(SCANS[:1]))
    text = "".join(block.replace("PEPMASS", f"TITLE={title}\nPEPMASS") for title in scans)
    assert search(work, text).best("scan") == list(scans.values())


def test_the_keys_of_matchms_and_of_ion_mobility_are_read(work):
    scan = scan_of(PEPTIDES[0], 5)
    headers = [
        f"PRECURSOR_MZ={scan.mz}|CHARGE=5+|RETENTION_TIME=90.0|SCANS=7|ION_MOBILITY=0.9",
        f"PRECURSORMZ={scan.mz}|CHARGE=5|RETENTIONTIME=1.5 min|SCANS=None|TITLE=a.7.7.5|1/K0=0.9",
        f"MS$FOCUSED_ION:PRECURSOR_M/Z={scan.mz}|AC$MASS_SPECTROMETRY:CHARGE=5|COMMENT:SCANS=7"
        "|AC$CHROMATOGRAPHY:RETENTION_TIME=90|AC$CHROMATOGRPAHY:INVERSE_REDUCED_MOBILITY=0.9",
        f"RETENTION_TIME=1.5|PRECURSOR_MZ=400|PEPMASS={scan.mz} 10 5+|RTINSECONDS=90|SCANS=7"
        "|INVERSE_REDUCED_ION_MOBILITY=0.9",
        f"PRECURSOR_MZ={scan.mz}|PEPMASS=None|CHARGE=5+|RTINMINUTES=1.5|SCANS=7"
        "|INVERSE_REDUCED_MOBILITY=0.9|DRIFT_TIME=2|FAIMS_COMPENSATION_VOLTAGE=-45",
    ]
    peaks = "".join(f"{mz} {height}\n" for mz, height in scan.peaks)
    text = "".join(f"BEGIN IONS\n{header}\n{peaks}END IONS\n" for header in headers)
    result = search(work, text.replace("|", "\n"))
    stated = {"peptide": PEPTIDES[0], "charge": "5", "retention_time": "90", "scan": "7"}
    for column, value in {**stated, "inverse_mobility": "0.9"}.items():
        assert result.best(column) == [value] * len(headers), column
    assert (result.best("drift_time")[-1], result.best("faims_voltage")[-1]) == ("2", "-45")
    assert "further precursors" not in result.output


def test_spectra_without_peaks_or_precursor_are_counted(work):
    text = mgf([Scan([], 500)]) + "BEGIN IONS\n100 1\nEND IONS\n" + CLEAN
    result = search(work, text)
    assert "5 read, 3 searched, 2 skipped; 1 had no peaks; 1 had no precursor" in result.output
    assert result.best("native_id") == ["index=2", "index=3", "index=4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN[:-30], "cut short"),
        (
            "BEGIN IONS\n100,5 7\nEND IONS\n",
            "line 2, '100,5 7', needs numbers with a decimal point",
        ),
        ("BEGIN IONS\nPEPMASS=500,2\nEND IONS\n", "line 2, 'PEPMASS=500,2'"),
        ("BEGIN IONS\n100,5 7 z=1\nEND IONS\n", "line 2, '100,5 7 z=1'"),
        ("BEGIN IONS\nCHARGE=two\nEND IONS\n", "needs charges such as"),
        ("BEGIN IONS\n100 1\n" + CLEAN, "line 3, 'BEGIN IONS', comes before"),
        (CLEAN + "100 1\nEND IONS\n", "stands outside"),
        ("spectra\n100 1\n", "neither mzML nor MGF"),
        ("BEGIN IONS\nPRECURSOR_MZ=500,2\nEND IONS\n", "line 2, 'PRECURSOR_MZ=500,2'"),
    ],
    ids=["cut", "peak", "precursor", "note", "charge", "no end", "no begin", "text", "matchms"],
)
def test_faults_are_named(work, text, cause):
    work.spectra.write_text(text)
    assert cause in work.refusal(CORRUPT)
