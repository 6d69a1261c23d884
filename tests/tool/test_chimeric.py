"""Further peptides of a spectrum, and what survey scans say of its precursor."""

import math
import random
import re
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import linked_samples
from harness import read_table
from quantities import TMT
from samples import ISOTOPE, PROTON, Scan, envelope, ions, mgf, scan_of, tryptic_peptides

PEPTIDES = tryptic_peptides(1500, seed=4)
ONE = ("-chimeric:max_peptides", 1)
FAIMS, MOBILITY = 1001581, 1002815


def mz_of(peptide, charge=2):
    return scan_of(peptide, charge).mz


def companions(count):
    """Each selected peptide with two others of its window, at 2+ or 3+."""
    free = sorted(PEPTIDES)
    for selected in PEPTIDES[:count]:
        near = (
            (peptide, charge)
            for charge in (3, 2)
            for peptide in free
            if peptide not in PEPTIDES[:count]
            and 0.1 < abs(mz_of(peptide, charge) - mz_of(selected)) < 1.9
        )
        others = [next(near, None), next(near, None)]
        if all(others):
            free = [peptide for peptide in free if peptide not in dict(others)]
            yield selected, others


MIXTURES = list(companions(40))
SELECTED, ((OTHER, OTHER_CHARGE), _) = next(m for m in MIXTURES if m[1][0][1] == 2)


def mixed(selected, *others, seed=0):
    """The others are weaker, and lack a few ions."""
    generator = random.Random(seed)
    peaks = [(generator.uniform(150, 1400), generator.uniform(1, 30)) for _ in range(40)]
    peaks += [(ion, generator.uniform(200, 900)) for ion in ions(selected)]
    for peptide in others:
        kept = generator.sample(ions(peptide), 2 * len(peptide) - 5)
        peaks += [(ion, generator.uniform(20, 150)) for ion in kept]
    mz = mz_of(selected)
    return Scan(sorted(peaks), mz, isolation_target=mz, isolation_reach=2)


def survey(*envelopes, **more):
    return Scan(sorted(peak for peaks in envelopes for peak in peaks), level=1, **more)


def lists(result):
    return [row for row in result.rows if row["rank"] == "1"]


def accepted(result):
    return [row for row in lists(result) if float(row["q_value"]) <= 0.01 and row["decoy"] == "0"]


@pytest.fixture
def work(work):
    work.set_proteins({f"P{i}": peptide for i, peptide in enumerate(PEPTIDES)})
    work.set_scans([mixed(first, *dict(rest), seed=first) for first, rest in MIXTURES])
    return work


def test_every_peptide_of_a_window_gets_its_own_list_and_counts(work):
    peptides, proteins, fasta = (work.folder / name for name in ("a.tsv", "b.tsv", "c.fasta"))
    result = work.search("-out_peptides", peptides, "-out_proteins", proteins, "-out_fasta", fasta)
    for number, (selected, others) in enumerate(MIXTURES, 1):
        first, *further = (r for r in accepted(result) if r["native_id"] == f"scan={number}")
        assert (first["peptide"], first["coisolated"]) == (selected, "0")
        assert {(row["peptide"], int(row["charge"])) for row in further} == set(others)
        assert [(r["precursor_number"], r["coisolated"]) for r in further] == [
            ("2", "1"),
            ("3", "1"),
        ]
        for row in further:
            mz = mz_of(row["peptide"], int(row["charge"]))
            assert float(row["precursor_mz"]) == pytest.approx(mz, abs=1e-4)
            assert row["precursor_error_ppm"] == row["precursor_intensity"] == ""
    assert all(abs(float(row["mass_difference"])) < 1.1 for row in result.rows)

    present = sorted(p for selected, others in MIXTURES for p in (selected, *dict(others)))
    passing = [row for row in read_table(peptides) if float(row["q_value"]) <= 0.01]
    assert sorted(row["peptide"] for row in passing) == present
    assert sum(float(row["q_value"]) <= 0.01 for row in read_table(proteins)) == len(present)
    assert set(present) <= set(fasta.read_text().split())
    count = len(MIXTURES)
    assert f"{count} spectra and {3 * count} peptides" in result.output
    assert f"; {2 * count} further hits are of co-isolated peptides" in result.output

    assert work.search(*ONE).rows == [row for row in result.rows if row["coisolated"] == "0"]
    assert max(row["precursor_number"] for row in work.search(ONE[0], 2).rows) == "2"


def test_threads_budgets_and_list_lengths_change_no_further_peptide(work):
    scans = []
    for selected, ((seen, charge), (unseen, _)) in MIXTURES:
        scans += [survey(envelope(mz_of(selected), 2), envelope(mz_of(seen, charge), charge, 300))]
        scans += [mixed(selected, seen, unseen, seed=selected)]
    # Several slices of text, so that spectra and their survey scans are parsed apart.
    work.set_scans(scans * 12)
    expected = work.search("-threads", 1)
    further = [row for row in accepted(expected) if row["coisolated"] == "1"]
    assert len(further) == 24 * len(MIXTURES)
    assert sum(row["precursor_share"] != "" for row in further) >= 0.45 * len(further)
    assert work.search("-threads", 3, "-peptide:shortlist", "always").rows == expected.rows
    tight = ("-engine", "cpu", "-memory:host_mb", 160)
    assert work.search(*tight, "-report:top_hits", 1).rows == lists(expected)


def test_the_report_draws_a_spectrum_with_two_peptides(work):
    report = work.folder / "report.html"
    work.search("-out_report", report)
    figure = report.read_text().partition('id="chimeric"')[2].partition("</figure>")[0]
    further, first = re.findall("<strong>(.*?)</strong>", figure)
    assert further in dict(dict(MIXTURES)[first])
    assert all(f'class="{kind}-ion"' in figure for kind in ("n", "c", "first"))


def test_mgf_needs_no_window(work):
    work.spectra = work.folder / "spectra.mgf"
    work.spectra.write_text(mgf([mixed(SELECTED, OTHER)]))
    assert work.search().best() == [SELECTED, OTHER]


def test_a_relative_or_a_shared_peak_makes_no_further_peptide(work):
    """The relatives' own ions are in the spectra too."""
    relatives = {}
    for peptide in PEPTIDES[:100]:
        for old, new in ("ND", "QE", "LN"):
            if old in peptide[5:]:
                relatives[peptide] = peptide[:5] + peptide[5:].replace(old, new, 1)
    work.set_proteins({p: p for p in (*PEPTIDES, *relatives.values())})
    work.set_scans(
        [mixed(peptide, relative, seed=peptide) for peptide, relative in relatives.items()]
    )
    result = work.search()
    assert [row["peptide"] for row in accepted(result)] == list(relatives)


def profile(peaks):
    steps = [0.003 * step + 0.001 for step in range(-5, 6)]
    return [(mz + d, top * math.exp(-((d / 0.004) ** 2) / 2)) for mz, top in peaks for d in steps]


def test_hits_have_their_own_envelopes_whatever_else_the_survey_scans_show(work):
    own, other = envelope(mz_of(SELECTED), 2), envelope(mz_of(OTHER) * 1.000003, 2, 250)
    stray = envelope(mz_of(SELECTED) + 0.21, 3, 5000)
    spectrum = mixed(SELECTED, OTHER)
    at_40_volts, at_60_volts = ((FAIMS, -40),), ((FAIMS, -60),)
    frame = [(peak, 1.0) for peak in own + other] + [(peak, 0.8) for peak in stray]
    peaks, mobilities = zip(*frame, strict=True)
    runs = {
        "plain": [survey(own, other), spectrum],
        "profile": [survey(profile(own), profile(other), profile=True), spectrum],
        "FAIMS": [
            survey(own, other, terms=at_40_volts),
            survey(stray, terms=at_60_volts),
            replace(spectrum, terms=at_40_volts),
            survey(stray, terms=at_60_volts),
        ],
        "frame": [
            Scan(peaks, level=1, mobilities=mobilities),
            replace(spectrum, terms=((MOBILITY, 1.01),)),
        ],
        "scan of a frame": [
            survey(own, other, terms=((MOBILITY, 1.0),)),
            survey(stray, terms=((MOBILITY, 0.8),)),
            replace(spectrum, terms=((MOBILITY, 1.01),)),
        ],
        "damaged": [survey(own, other), survey(stray, terms=((FAIMS, "high"),)), spectrum],
    }
    inside = [sum(h for mz, h in ion if abs(mz - spectrum.mz) <= 2) for ion in (own, other)]
    for name, scans in runs.items():
        work.set_scans(scans)
        rows = lists(work.search())
        assert [row["peptide"] for row in rows] == [SELECTED, OTHER], name
        for row, ion, part in zip(rows, (own, other), inside, strict=True):
            intensity = sum(height for _, height in ion)
            assert float(row["precursor_intensity"]) == pytest.approx(intensity, rel=0.05), name
            assert float(row["precursor_share"]) == pytest.approx(part / sum(inside), abs=0.01)
        assert float(rows[1]["precursor_error_ppm"]) == pytest.approx(3, abs=0.3), name


def test_survey_scans_correct_the_monoisotopic_peak_and_the_charge(work):
    heavy = max(PEPTIDES, key=mz_of)
    mz = mz_of(heavy)
    work.set_scans(
        [
            survey(envelope(mz, 2)),
            replace(scan_of(heavy), mz=mz + ISOTOPE),
            survey(envelope(mz_of(heavy, 5), 5)),
            scan_of(heavy, 5, stated=False),
            survey(envelope(mz_of(heavy, 3), 3)),
            replace(scan_of(heavy, 3), charge=2),
        ]
    )
    result = work.search()
    found = [
        (r["peptide"], r["charge"], r["isotope_error"], r["coisolated"]) for r in lists(result)
    ]
    assert found == [(heavy, "2", "2", "0"), (heavy, "5", "0", "0"), (heavy, "3", "0", "0")]
    assert "; 3 had their precursor corrected" in result.output
    assert heavy not in work.search(*ONE).best()


def test_an_open_search_takes_no_other_ion_or_isotope_for_a_shift(work):
    mz, heavy = mz_of(SELECTED), max(PEPTIDES, key=mz_of)
    shifted = scan_of(heavy, shift=100.5)
    work.set_scans(
        [
            survey(envelope(mz, 2, 300), envelope(mz_of(OTHER), 2)),
            replace(mixed(OTHER, SELECTED), mz=mz, isolation_target=mz),
            survey(envelope(shifted.mz, 2)),
            replace(shifted, mz=shifted.mz + ISOTOPE),
        ]
    )
    mode = ("-precursor:mode", "open")
    rows = lists(work.search(*mode))
    found = [(row["peptide"], round(float(row["shift"]), 2), row["coisolated"]) for row in rows]
    assert found == [(SELECTED, 0, "0"), (OTHER, 0, "1"), (heavy, 100.5, "0")]
    first = work.search(*mode, *ONE).rows[0]
    assert (first["peptide"], float(first["shift"]) != 0) == (OTHER, True)


def test_cross_links_get_corrected_precursors(work):
    a, b = linked_samples.PEPTIDES[1], linked_samples.PEPTIDES[10]
    scan = linked_samples.pair_scan(a, 4, b, 8, isotope_error=3)
    work.set_proteins(linked_samples.PROTEINS)
    work.set_scans([survey(envelope(scan.mz - 3 * ISOTOPE / 4, 4)), scan])
    table = work.folder / "links.tsv"
    work.search("-crosslink:linker", "BS3", "-precursor:isotopes", 0, "-out_crosslinks", table)
    link = read_table(table)[0]
    assert ({link["peptide_a"], link["peptide_b"]}, link["isotope_error"]) == ({a, b}, "3")


def test_every_format_gives_a_further_peptide_its_own_precursor(work):
    work.set_scans([survey(envelope(mz_of(OTHER), 2)), mixed(SELECTED, OTHER)])
    pin = work.folder / "hits.pin"
    for ending, pattern in {
        "idXML": r'MZ="([\d.]+)"',
        "mzid": r'experimentalMassToCharge="([\d.]+)"',
        "pepXML": r'precursor_neutral_mass="([\d.]+)"',
        "mzTab": r"\t2\t([\d.]+)\t[\d.]+\tms_run",
    }.items():
        work.idxml = work.folder / f"hits.{ending}"
        work.search("-report:top_hits", 1, "-out_pin", pin)
        text = work.idxml.read_text()
        mzs = [float(mz) for mz in re.findall(pattern, text)]
        mzs = [mz / 2 + PROTON for mz in mzs] if ending == "pepXML" else mzs
        assert mzs == pytest.approx([mz_of(SELECTED), mz_of(OTHER)], abs=1e-4), ending
        for name in ("precursor_number", "coisolated", "precursor_intensity", "precursor_share"):
            assert name in text, ending
        if ending == "pepXML":
            assert len(set(re.findall(r'<spectrum_query spectrum="(.*?)"', text))) == 2
    assert [row["is_coisolated"] for row in read_table(pin)] == ["0", "1"]


def test_no_mapping_credits_reporter_ions_to_a_further_peptide(work):
    """OpenMS 2 maps them by the precursor's m/z, and OpenMS 3 by the spectrum's reference."""

    def labelled(peptide):
        return [(ion + TMT, 100.0) for ion in ions(peptide)], mz_of(peptide) + TMT

    ending_in_k = sorted((p for p in PEPTIDES if p.endswith("K")), key=mz_of)
    selected, other = next(
        pair for pair in pairwise(ending_in_k) if 0.1 < mz_of(pair[1]) - mz_of(pair[0]) < 1
    )
    isomer = selected[-2::-1] + "K"
    work.set_proteins({p: p for p in (*PEPTIDES, isomer)})
    peaks, mz = labelled(selected)
    work.set_scans([Scan(sorted(peaks + labelled(other)[0] + labelled(isomer)[0]), mz)])
    assert work.search("-preset", "tmt").best("unmodified_peptide")[1:] == [other]
    first, further = ElementTree.parse(work.idxml).iter("PeptideIdentification")
    assert (first.get("spectrum_reference"), further.get("spectrum_reference")) == ("scan=1", None)
    assert further.find("UserParam[@name='native_id']").get("value") == "scan=1"


def test_a_surveyed_charge_joins_the_assumed_ones(work):
    scan = scan_of(PEPTIDES[0], 2, stated=False)
    work.set_scans([survey(envelope(scan.mz, 1)), scan])
    assert lists(work.search())[0]["peptide"] == PEPTIDES[0]


def test_the_stated_ion_is_found_beside_one_of_another_monoisotopic_peak(work, data):
    work.spectra, work.database = data / "hek293_2.mzML", data / "human.fasta"
    found = {
        row["unmodified_peptide"]
        for row in lists(work.search("-learn", "off"))
        if row["scan"] == "125"
    }
    assert found >= {"RGEAQLLMNEFESAK", "KDCEVVMMIGLPGAGK"}
