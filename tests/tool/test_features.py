"""The features of each hit, in -out_pin and in the idXML."""

import math
import shutil

import pytest

from harness import TOOL, needs, read_table, run
from samples import ISOTOPE, PEPTIDES, PROTON, WATER, Scan, mass, noise_scans, scan_of

PEPTIDE = "ADEKFGHLNR"
B = {size: mass(PEPTIDE[:size]) + PROTON for size in range(1, 10)}
Y = {size: mass(PEPTIDE[-size:]) + WATER + PROTON for size in range(1, 10)}
TEXT_COLUMNS = {"SpecId", "Peptide", "Proteins", None}


def pin(work, *options):
    path = work.folder / "hits.pin"
    work.search("-out_pin", path, *options)
    return read_table(path)


def numbers(row):
    return {name: float(value) for name, value in row.items() if name not in TEXT_COLUMNS}


def test_features_of_a_known_spectrum(work):
    scan = scan_of(PEPTIDE, 3, shift=ISOTOPE - 0.006)
    ions = [B[2], B[3], B[5], Y[1], Y[2], Y[3], Y[4], Y[7]]
    scan.peaks = [(ion * (1 + 5e-6), 50) for ion in ions] + [(1000.9, 100)]
    work.set_scans([scan])
    work.set_proteins({"A": f"WWK{PEPTIDE}", "B": PEPTIDE})
    best, decoy = pin(work)

    assert (best["Peptide"], best["Proteins"], best[None]) == (f"K.{PEPTIDE}.-", "A", ["B"])
    assert decoy["Label"] == "-1"
    gap = float(best["score"]) - float(decoy["score"])
    expected = {
        "Label": 1, "length": 10, "charge_2": 0, "charge_3": 1, "missed_cleavages": 1,
        "matched_b": 3, "run_b": 2, "matched_y": 5, "run_y": 4, "explained_intensity": 0.8,
        "hyperscore": math.log(6 * 120 * (1 + 400)), "gap_to_next": gap,
        "fragment_ppm": 5, "isotope_error": 1, "mass_difference": ISOTOPE - 0.006,
        "precursor_ppm": 6000 / (mass(PEPTIDE) + WATER + 1),
    }  # fmt: skip
    assert {name: float(best[name]) for name in expected} == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("site", [0, 3, 9])
@pytest.mark.parametrize(
    "options", [("-precursor:mode", "open"), ("-precursor:mass_offsets", "79.9663")]
)
def test_ions_that_carry_the_shift_count(work, site, options):
    shift = 79.9663
    scan = scan_of(PEPTIDE, shift=shift)
    scan.peaks = [(ion + shift * (site < size), 50) for size, ion in B.items()]
    scan.peaks += [(ion + shift * (site >= 10 - size), 50) for size, ion in Y.items()]
    work.set_scans([scan])
    work.set_proteins({"A": PEPTIDE})
    expected = {"is_shifted": 1, "shifted_ions": 9, "run_b": 9, "run_y": 9}
    assert numbers(pin(work, *options)[0]).items() >= expected.items()


def test_shifted_ions_must_agree_on_one_site(work):
    scan = scan_of(PEPTIDE, shift=200)
    # b2 and b3 put the shift near one end, and y2 near the other.
    scan.peaks = [(mz, 50) for mz in (Y[1], Y[5], Y[6], B[2] + 200, B[3] + 200, Y[2] + 200)]
    work.set_scans([scan])
    work.set_proteins({"A": PEPTIDE})
    expected = {"shifted_ions": 2, "matched_b": 2, "matched_y": 3}
    assert numbers(pin(work, "-precursor:mode", "open")[0]).items() >= expected.items()


def test_a_shorter_list_is_a_prefix_with_the_same_features(work):
    work.set_scans([*(scan_of(peptide) for peptide in PEPTIDES[:20]), *noise_scans(300)])
    deep = pin(work, "-precursor:mode", "off", "-report:top_hits", "10000", "-threads", "2")
    for depth in (1, 12):
        expected = [row for row in deep if int(row["SpecId"].rpartition(":")[2]) <= depth]
        assert len(expected) < len(deep)
        assert pin(work, "-precursor:mode", "off", "-report:top_hits", depth) == expected


def test_every_feature_is_finite(work):
    peak = (Y[4], 3e38)
    work.set_proteins({"A": PEPTIDE})
    work.set_scans(
        [
            Scan([peak], 600),
            Scan([peak], None, None),
            Scan([peak], 1e300),
            Scan([peak, (Y[4] + ISOTOPE, 2e38)], 600),
            Scan([(Y[4], 1e-40)], 600),
        ]
    )
    rows = pin(work, "-precursor:mode", "off")
    assert {row["ScanNr"] for row in rows} == set("12345")
    assert all(math.isfinite(value) for row in rows for value in numbers(row).values())


def test_spectra_of_different_files_do_not_compete(work):
    second, path = shutil.copy(work.spectra, work.folder / "=b.mzML"), work.folder / "hits.pin"
    run(TOOL, "-in", work.spectra, second, "-database", work.database, "-out_pin", path, "-test")
    rows = read_table(path)
    assert len({row["ScanNr"] for row in rows}) == 10
    assert len({row["SpecId"] for row in rows}) == len(rows)
    assert rows[-1]["SpecId"].startswith("'=b.mzML:scan=5:")


def test_modifications_are_written_in_brackets(work):
    fixed = ("Acetyl (N-term)", "Label:13C(6) (R)", "Carbamidomethyl (C)", "Amidated (C-term)")
    work.set_proteins({"A": "ACDEFGHR"})
    work.set_scans([Scan([(mass("AC") + 42.010565 + PROTON, 1)], 500)])
    (row, *_) = pin(work, "-precursor:mode", "off", "-modifications:fixed", *fixed)
    assert row["Peptide"] == "-.n[Acetyl]AC[Carbamidomethyl]DEFGHR[Label:13C(6)]c[Amidated].-"


@needs("PercolatorAdapter")
def test_percolator_adapter_takes_every_feature(work):
    own = pin(work, "-precursor:mode", "open")
    theirs = work.folder / "adapter.tsv"
    # Debian has no Percolator. The adapter writes its input first, and then fails to run this one.
    run(
        *("PercolatorAdapter", "-in", work.idxml, "-out", work.folder / "out.idXML"),
        *("-out_pin", theirs, "-percolator_executable", shutil.which("false")),
        expect=9,
    )
    rows = read_table(theirs)
    assert len(rows) == len(own)
    names = [name for name in numbers(own[0]) if name.islower() and "charge" not in name]
    for ours, adapters in zip(own, rows, strict=True):
        adapters["length"] = adapters["peplen"]
        assert [float(adapters[name]) for name in names] == pytest.approx(
            [float(ours[name]) for name in names]
        )


def test_deamidation_is_a_shift_and_not_an_isotope_error(work):
    peptide = "THFNHTGLQWNFTQR"
    scan = scan_of(peptide, shift=0.984)
    b_ions = [mass(peptide[:i]) + PROTON + 0.984 * (i > 3) for i in range(1, 15)]
    y_ions = [mass(peptide[i:]) + WATER + PROTON + 0.984 * (i <= 3) for i in range(1, 15)]
    scan.peaks = [(ion, 50) for ion in b_ions + y_ions]
    work.set_scans([scan, scan_of(peptide, shift=ISOTOPE)])
    work.set_proteins({"A": peptide})
    rows = pin(work, "-precursor:mode", "open", "-report:top_hits", "1")
    assert [(row["isotope_error"], row["shifted_ions"]) for row in rows] == [
        ("0", "14"),
        ("1", "0"),
    ]


def test_a_peak_and_its_doubly_charged_reading_count_once(work):
    work.set_scans([scan_of(PEPTIDES[0], 3)])
    best = pin(work, "-fragment:mass_tolerance", "0.5", "-fragment:mass_tolerance_unit", "Da")[0]
    assert float(best["explained_intensity"]) == pytest.approx(1, abs=0.06)


def test_gaps_are_never_negative(work):
    work.set_scans(noise_scans(300))
    rows = pin(work)
    assert min(float(row["score"]) for row in rows) < 0
    assert min(float(row["gap_to_next"]) for row in rows) >= 0
