"""With only files given, the tool finds the settings of made-up runs."""

import random
import re
import shlex
from dataclasses import replace

import pytest

import samples
from harness import TOOL, read_table, run
from samples import PROTON, WATER, Scan

RANDOM = random.Random(7)
PROTEINS = {
    f"P{i}": "".join(RANDOM.choices("AACDEEFGGHKKLLLNPQRSSTVVWY", k=400)) for i in range(60)
}
TMT, TMTPRO, ITRAQ, DIMETHYL, PHOSPHATE = 229.162932, 304.207146, 144.102063, 28.0313, 79.966331
ALKYL = 57.021464


def digest(rule="(?<=[KR])(?!P)", count=150):
    pieces = [piece for chain in PROTEINS.values() for piece in re.split(rule, chain)]
    return random.Random(1).sample([piece for piece in pieces if 8 <= len(piece) <= 24], count)


def scan_of(peptide, chance, added=None, n_term=0.0, ions=(0, WATER), ppm=2.0, **more):
    """`added` has masses by residue or by position. The peaks scatter, and noise lies between."""
    added = added or {}
    masses = [
        samples.mass(one) + added.get(one, 0) + added.get(i, 0) for i, one in enumerate(peptide)
    ]
    masses[0] += n_term
    ladder = [sum(masses[:i]) + ions[0] for i in range(1, len(masses))]
    ladder += [sum(masses[i:]) + ions[1] for i in range(1, len(masses))]
    peaks = [
        ((mz + PROTON) * (1 + 1e-6 * chance.gauss(0, ppm)), chance.uniform(30, 99)) for mz in ladder
    ]
    peaks += [(chance.uniform(200, 1400), chance.uniform(1, 40)) for _ in range(20)]
    mz = ((sum(masses) + WATER) / 2 + PROTON) * (1 + 1e-6 * chance.gauss(0, 1))
    return Scan(sorted(peaks), mz, **more)


def scans_of(peptides, **more):
    chance = random.Random(2)
    return [scan_of(peptide, chance, **more) for peptide in peptides]


def moved(scan, precursor_ppm=0, fragment_ppm=lambda mz: 0):
    peaks = [(mz * (1 + 1e-6 * fragment_ppm(mz)), height) for mz, height in scan.peaks]
    return replace(scan, peaks=peaks, mz=scan.mz * (1 + 1e-6 * precursor_ppm))


def line(label, result):
    found = re.search(rf"^{label}: +(.*)", result.output, re.MULTILINE)
    return found[1] if found else ""


def learn(work, scans, *options):
    work.set_proteins(PROTEINS)
    work.set_scans(scans)
    return work.search("-report:top_hits", 1, *options)


def assert_found(result, peptides):
    found = {row["unmodified_peptide"] for row in result.rows if float(row["q_value"] or 1) <= 0.01}
    assert len(found & set(peptides)) >= 0.97 * len(set(peptides)), result.output


def assert_repeats(work, result):
    before = result.rows
    options = ("-report:top_hits", 1)
    assert work.search(*options, *shlex.split(line("Repeat", result))).rows == before


def test_errors_that_depend_on_mz_and_time_are_corrected_and_outputs_keep_what_was_measured(work):
    peptides = digest()
    drift = [60 * i / len(peptides) - 30 for i in range(len(peptides))]
    scans = [
        moved(scan, ppm, lambda mz, ppm=ppm: ppm + 4 * mz**0.5)
        for scan, ppm in zip(scans_of(peptides), drift, strict=True)
    ]
    result = learn(work, scans)
    assert_found(result, peptides)
    assert "fragment:mass_tolerance_unit" not in line("Repeat", result)
    assert_repeats(work, result)
    rows = learn(work, scans, "-report:fragments").rows
    for row, scan, ppm in zip(rows, scans, drift, strict=True):
        assert float(row["precursor_mz"]) == pytest.approx(scan.mz, abs=1e-9)
        assert float(row["precursor_error_ppm"]) == pytest.approx(ppm, abs=4)
        assert float(row["corrected_error_ppm"]) == pytest.approx(0, abs=4)
        assert set(row["fragment_mzs"].split(";")[:3]) & {f"{mz:.5f}" for mz, _ in scan.peaks}


def test_an_ion_trap_gets_tolerances_in_daltons(work):
    peptides, chance = digest(), random.Random(3)
    scans = [moved(scan, chance.uniform(0, 1500)) for scan in scans_of(peptides, ppm=150)]
    result = learn(work, scans)
    assert_found(result, peptides)
    assert line("Repeat", result).count("mass_tolerance_unit Da") == 2


def test_frequent_isotope_errors_are_allowed(work):
    peptides = digest()
    scans = scans_of(peptides)
    for i, scan in enumerate(scans):
        scan.mz += (0, 0, 0, 2, -1)[i % 5] * samples.ISOTOPE / 2
    result = learn(work, scans)
    assert_found(result, peptides)
    assert "-precursor:isotopes -1 0 1 2" in line("Repeat", result)


@pytest.mark.parametrize(
    ("how", "named"),
    [
        ({"added": {"K": TMT, "C": 45.987721 - ALKYL}, "n_term": TMT}, "TMT; Methylthio on C"),
        ({"added": {"K": TMTPRO}, "n_term": TMTPRO}, "TMTpro"),
        ({"added": {"K": ITRAQ}, "n_term": ITRAQ}, "iTRAQ 4-plex"),
        ({"added": {"K": DIMETHYL}, "n_term": DIMETHYL}, "dimethyl labels"),
        ({"added": {"C": -ALKYL}}, "cysteines without an alkyl group"),
        ({"ions": (17.026549, 1.991841), "activation": (1000598,)}, "ions by activation"),
        ({"ions": (17.026549, 1.991841), "activation": ()}, "c and z ions"),
    ],
)
def test_what_all_peptides_have_is_named(work, how, named):
    peptides = digest()
    result = learn(work, scans_of(peptides, **how))
    assert re.match(f"{named}[;,]", line("Learned", result)), result.output
    assert_found(result, peptides)


def test_only_the_silac_channels_of_the_sample_are_searched(work):
    peptides = digest()
    heavy = scans_of(peptides[75:], added={"K": 8.014199, "R": 10.008269})
    result = learn(work, scans_of(peptides[:75]) + heavy)
    assert_found(result, peptides)
    channels = '"Label:13C(6)15N(2) (K); Label:13C(6)15N(4) (R)" none'
    assert f"-modifications:channels {channels}" in line("Repeat", result)


def test_an_enriched_sample_gets_phosphates(work):
    peptides, chance = [one for one in digest(count=300) if "S" in one], random.Random(4)
    result = learn(work, [scan_of(one, chance, {one.index("S"): PHOSPHATE}) for one in peptides])
    assert "phosphopeptides" in line("Learned", result)
    assert_found(result, peptides)


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("(?<=K)(?!P)", "Lys-C"),
        ("(?<=E)(?!P)", "Glu-C, at E alone"),
        ("(?<=[DE])", "Glu-C"),
        ("(?<=[FYWL])(?!P)", "chymotrypsin"),
        ("(?<=[FYW])(?!P)", "chymotrypsin; many missed cleavages"),
    ],
)
def test_another_enzyme_is_named_and_gets_its_own_decoys(work, rule, named):
    peptides = digest(rule)
    result = learn(work, scans_of(peptides) + samples.noise_scans(30))
    assert re.match(f"{named}[;,]", line("Learned", result)), result.output
    assert_found(result, peptides)
    assert_repeats(work, result)


def test_ragged_ends_and_no_enzyme_are_told_apart(work):
    whole = [one for one in digest(count=300) if len(one) > 10]
    ragged = whole[:80] + [one[2:] for one in whole[80:]]
    result = learn(work, scans_of(ragged))
    assert "-peptide:specificity semi" in line("Repeat", result)
    assert_found(result, ragged)

    presented = [chain[i : i + 9] for chain in PROTEINS.values() for i in (50, 150, 250)]
    result = learn(work, scans_of(presented) + samples.noise_scans(30))
    assert line("Learned", result).startswith("no enzyme")
    assert_found(result, presented)
    assert_repeats(work, result)


def test_dia_windows_get_the_isolation_mode(work):
    peptides = [one for one in digest(count=500) if 1000 < samples.mass(one) < 1380]
    scans = scans_of(peptides, charge=None, isolation_reach=10)
    for scan in scans:
        scan.mz = scan.isolation_target = scan.mz // 20 * 20 + 10
    result = learn(work, scans)
    assert "-precursor:mode isolation" in line("Repeat", result)
    assert_found(result, peptides)


def test_a_given_option_stands_and_the_better_one_is_advised(work):
    scans = scans_of(digest(), added={"K": TMT}, n_term=TMT)
    result = learn(work, scans, "-modifications:fixed", "Carbamidomethyl (C)")
    assert "TMT" not in line("Repeat", result) + "".join(result.best())
    assert re.search(r'Warning: .*"TMT6plex \(N-term\)", 1\d\d of 150 sampled', result.output)


def test_noise_teaches_nothing(work):
    result = learn(work, samples.noise_scans(300))
    assert line("Learned", result).startswith("nothing")
    assert line("Repeat", result) == ""
    assert "Warning: none of 300 spectra are identified" in result.output


def test_threads_budgets_and_the_order_of_spectra_change_nothing(work):
    scans = [moved(scan, 12) for scan in scans_of(digest(count=400) * 3, ppm=12)]
    texts = []
    for seed, options in enumerate((("-threads", 1), ("-threads", 3, "-memory:host_mb", 400))):
        random.Random(seed).shuffle(scans)
        work.spectra = work.folder / "spectra.mgf"
        work.spectra.write_text(re.sub("RTINSECONDS.*\n", "", samples.mgf(scans)))
        work.set_proteins(PROTEINS)
        texts.append(line("Repeat", work.search(*options)))
    assert texts[0] == texts[1]
    assert "-fragment:mass_tolerance" in texts[0]


def test_decoys_teach_as_much_as_targets(work):
    scans = [moved(scan, 30) for scan in scans_of(digest("(?<=K)(?!P)"))]
    work.set_scans(scans)
    others = {name + "r": chain[::-1] for name, chain in PROTEINS.items()}
    texts = []
    for targets, decoys in ((PROTEINS, others), (others, PROTEINS)):
        work.set_proteins({**targets, **{f"DECOY_{name}": one for name, one in decoys.items()}})
        texts.append(line("Repeat", work.search()))
    assert texts[0] == texts[1]
    assert "-enzyme Lys-C" in texts[0]


def test_every_output_states_what_was_learned_and_a_cohort_takes_it_over(work):
    report, ini = work.folder / "report.html", work.folder / "learned.ini"
    scans = scans_of(digest(), added={"K": TMT}, n_term=TMT)
    result = learn(
        work, [moved(scan, 30) for scan in scans], "-out_report", report, "-out_settings", ini
    )
    options = line("Repeat", result).replace('"', "&quot;")
    assert options in work.idxml.read_text()
    assert options in report.read_text()

    later = learn(work, [moved(scan, -30) for scan in scans], "-ini", ini)
    assert re.fullmatch(r"-learn off -precursor:calibration -(29|30)[.\d]*", line("Repeat", later))
    assert_found(later, digest())


@pytest.mark.parametrize("words", [["x"], ["mz5=1,mz4=2"], ["1e9"], ["nan"], ["1,"], ["1", "2"]])
def test_a_wrong_calibration_is_refused(work, words):
    assert "calibration" in work.refusal(6, "-precursor:calibration", *words)


def search_two(work, first, second):
    """The output, and the peptides at 1% FDR."""
    other = work.folder / "other.mgf"
    other.write_text(samples.mgf(second))
    work.set_proteins(PROTEINS)
    work.set_scans(first)
    output = run(
        TOOL, "-in", work.spectra, other, "-database", work.database, "-out_tsv", work.table
    )
    rows = read_table(work.table)
    return output, {row["unmodified_peptide"] for row in rows if float(row["q_value"] or 1) <= 0.01}


@pytest.mark.parametrize("labelled", [40, 200])
def test_a_label_of_one_file_costs_the_other_nothing(work, labelled):
    peptides = digest(count=240)
    with_label = scans_of(peptides[:labelled], added={"K": TMT}, n_term=TMT)
    output, found = search_two(work, with_label, scans_of(peptides[labelled:]))
    assert "TMT in some files" in output
    assert found >= set(peptides)


def test_a_file_of_another_enzyme_is_named(work):
    peptides = digest()
    output, found = search_two(work, scans_of(peptides), scans_of(digest("(?<=E)(?!P)", 40)))
    assert re.search(r"Warning: unlike the other files, '.*other.mgf'", output)
    assert found >= set(peptides)


def test_a_file_of_noise_does_not_hide_a_rare_alkyl_group(work):
    peptides = digest(count=900)
    with_cysteine = [one for one in peptides if "C" in one][:12]
    others = [one for one in peptides if "C" not in one]
    scans = scans_of([*with_cysteine, *others], added={"C": 45.987721 - ALKYL})
    scans += samples.noise_scans(1000 - len(scans), seed=1)
    output, found = search_two(work, scans, samples.noise_scans(1000))
    assert "Methylthio on C" in output
    assert found >= set(with_cysteine)


def test_a_late_step_in_the_calibration_loses_nothing(work):
    peptides = digest(count=300)
    scans = [moved(one, 10 if i < 290 else -14) for i, one in enumerate(scans_of(peptides))]
    assert learn(work, scans).best("unmodified_peptide") == peptides


def test_the_label_of_a_preset_stands_and_the_right_one_is_advised(work):
    result = learn(work, scans_of(digest(), added={"K": TMT}, n_term=TMT), "-preset", "tmtpro")
    assert "TMT6plex" not in line("Repeat", result)
    assert re.search(r'Warning: .*"TMT6plex \(K\)"', result.output)


def test_ion_trap_and_orbitrap_spectra_in_one_call_each_get_their_tolerance(work):
    peptides = digest(count=240)
    other = work.folder / "trap.mgf"
    other.write_text(samples.mgf(scans_of(peptides[120:], ppm=150)))
    work.set_proteins(PROTEINS)
    work.set_scans(scans_of(peptides[:120]))
    tables = []
    for order in ((work.spectra, other), (other, work.spectra)):
        output = run(TOOL, "-in", *order, "-database", work.database, "-out_tsv", work.table)
        assert "-fragment:ion_trap_tolerance 0." in output
        assert "-fragment:mass_tolerance_unit" not in output
        tables.append(sorted(read_table(work.table), key=lambda row: row["file"]))
    assert tables[0] == tables[1]
    first = {row["unmodified_peptide"] for row in tables[0] if row["rank"] == "1"}
    assert first >= set(peptides)


def test_a_file_that_alternates_analysers_is_searched_as_its_two_halves_would_be(work):
    peptides = digest(count=240)
    fine, coarse = scans_of(peptides[:120]), scans_of(peptides[120:], ppm=150)
    filters = iter(["FTMS", "ITMS"] * 120)
    work.set_proteins(PROTEINS)
    text = samples.mzml([scan for pair in zip(fine, coarse, strict=True) for scan in pair])
    term = '<scan><cvParam cvRef="MS" accession="MS:1000512" name="filter string" value="{} + c"/>'
    work.spectra.write_text(re.sub("<scan>", lambda _: term.format(next(filters)), text))
    result = work.search()
    assert_found(result, peptides)
    tolerance = re.search(r"-fragment:ion_trap_tolerance (\S+)", line("Repeat", result))[1]

    def rows_of(half, *options):
        rows = work.search("-learn", "off", "-chimeric:max_peptides", 1, *options).rows
        return [row for row in rows if int(row["scan"]) % 2 == half]

    mixed = ("-fragment:ion_trap_tolerance", tolerance)
    in_daltons = ("-fragment:mass_tolerance", tolerance, "-fragment:mass_tolerance_unit", "Da")
    for half, alone in ((1, ()), (0, in_daltons)):
        scores = [[row["score"] for row in rows_of(half, *one)] for one in (mixed, alone)]
        assert scores[0] == scores[1] != []
