"""What rescoring and inference programs make of the pin file and the idXML."""

import shutil
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from harness import TOOL, needs, read_table, run
from samples import ISOTOPE, PEPTIDES, PROTON, Scan, mass, mgf, noise_scans, scan_of


def two_runs(work, *options):
    """Their spectra state different charges."""
    outputs = [work.folder / "1.idXML", work.folder / "2.idXML"]
    work.set_scans([*(scan_of(peptide, 1) for peptide in PEPTIDES[:20]), *noise_scans(10)])
    first = shutil.copy(work.spectra, work.folder / "first.mzML")
    work.set_scans([scan_of(peptide, 6) for peptide in PEPTIDES[20:40]])
    run(TOOL, "-in", first, work.spectra, "-database", work.database, "-out", *outputs, *options)
    return outputs


def spectra_in(path):
    return len(ElementTree.parse(path).findall(".//PeptideIdentification"))


def test_scan_numbers_are_the_files_and_runs_stay_apart(work):
    texts = {
        "a.mgf": ["SCANS=77\n", "SCANS=1000005-1000009\n"],
        "b.mgf": ["", ""],
        "c.mgf": ["SCANS=77\n", "SCANS=F1:9\n"],
    }
    for name, scans in texts.items():
        spectra = (mgf([scan_of(PEPTIDES[0])]).replace("TITLE", f"{line}TITLE") for line in scans)
        (work.folder / name).write_text("".join(spectra))
    options = ("-out_pin", "hits.pin", "-report:top_hits", 1)
    run(TOOL, "-in", *texts, "-database", work.database, *options, cwd=work.folder)
    rows = read_table(work.folder / "hits.pin")
    scans = [77, 1_000_005, 2_000_001, 2_000_002, 3_000_077, 3_000_002]
    assert [int(row["ScanNr"]) for row in rows] == scans
    assert rows[0]["SpecId"] == "a.mgf:index=0 scan=77 title=scan 1:1"


@pytest.mark.parametrize(
    ("titles", "keys", "numbers"),
    [
        ("a.5.5.2 b.5.5.2 b.6.6.2", "a.5.5.2 b.5.5.2 b.6.6.2", [5, 1_000_005, 6]),
        (r"a.1.05.05.2 C:\\b.5.5.2", "a.1.5.5.2 b.5.5.2", [5, 1_000_005]),
        ("a.5.5.2 a.5.5.2 a_2.5.5.2", "a.5.5.2 a_2.5.5.2 a_2_2.5.5.2", [5, 1_000_005, 2_000_005]),
        ("scan=5 scan=5", "s.5.5.2 s_2.5.5.2", [5, 1_000_005]),
        ("a.5.5.2 b.6.6.2", "s.5.5.2 s.6.6.2", [5, 6]),
    ],
    ids=["merged", "padded", "one title", "no run", "unique"],
)
def test_spectra_that_share_a_scan_number_stay_apart(work, titles, keys, numbers):
    one = mgf([scan_of(PEPTIDES[0])])
    spectra = (one.replace("TITLE=scan 1", f"TITLE={title}") for title in titles.split())
    (work.folder / "s.mgf").write_text("".join(spectra))
    options = ("-out", "s.pepXML", "-out_pin", "s.pin", "-report:top_hits", 1)
    run(TOOL, "-in", "s.mgf", "-database", work.database, *options, cwd=work.folder)
    assert [int(row["ScanNr"]) for row in read_table(work.folder / "s.pin")] == numbers
    queries = ElementTree.parse(work.folder / "s.pepXML").findall(".//{*}spectrum_query")
    assert [query.get("spectrum") for query in queries] == keys.split()


@pytest.mark.parametrize(
    ("runs", "scan", "numbers"),
    [
        (2200, 77, [77 + 100_000 * i for i in range(2200)]),
        (3, 999_999_999, [1, 2, 3]),
    ],
    ids=["thousands of runs", "huge scans"],
)
def test_scan_numbers_fit_percolators_int(work, runs, scan, numbers):
    text = mgf([scan_of(PEPTIDES[0])]).replace("TITLE", f"SCANS={scan}\nTITLE")
    names = [f"{i}.mgf" for i in range(runs)]
    for name in names:
        (work.folder / name).write_text(text)
    options = ("-out_pin", "hits.pin", "-report:top_hits", 1)
    run(TOOL, "-in", *names, "-database", work.database, *options, cwd=work.folder)
    rows = read_table(work.folder / "hits.pin")
    assert [int(row["ScanNr"]) for row in rows] == numbers
    assert all(f" scan={scan} " in row["SpecId"] for row in rows)


def test_a_name_with_brackets_is_a_mass_in_the_pin_file(work):
    work.set_scans([scan_of("ACLmGGHDK", shift=53.919289)])
    work.set_proteins({"A": "ACLMGGHDK"})
    variable = ("-modifications:variable", "Oxidation (M)", "Cation:Fe[II] (D)")
    result = work.search("-out_pin", work.folder / "hits.pin", *variable)
    assert result.best() == ["AC(Carbamidomethyl)LM(Oxidation)GGHD(Cation:Fe[II])K"]
    peptide = read_table(work.folder / "hits.pin")[0]["Peptide"]
    assert peptide == "-.AC[Carbamidomethyl]LM[Oxidation]GGHD[+53.919289]K.-"


def test_each_precursor_of_a_spectrum_has_its_own_rows(work):
    one, other = scan_of(PEPTIDES[0]), scan_of(PEPTIDES[1])
    one.peaks = sorted(one.peaks + other.peaks)
    work.spectra.write_text(mgf([one]).replace("CHARGE", f"PEPMASS={other.mz}\nCHARGE"))
    result = work.search("-out_pin", work.folder / "hits.pin")
    assert (result.best(), result.best("precursor_number")) == (PEPTIDES[:2], ["1", "2"])
    names = [row["SpecId"] for row in read_table(work.folder / "hits.pin")]
    assert len(set(names)) == len(names)


def test_ion_mobility_scan_and_title_reach_the_table_and_the_idxml(work):
    terms = {"1002815": "0.95", "1001581": "-45", "1002476": "12.5"}
    lines = "".join(
        f'<cvParam cvRef="MS" accession="MS:{key}" name="" value="{value}"/>'
        for key, value in terms.items()
    )
    work.spectra.write_text(work.spectra.read_text().replace("<scan>", f"<scan>{lines}", 1))
    result = work.search()
    stated = {"scan": "1", "inverse_mobility": "0.95", "drift_time": "12.5", "faims_voltage": "-45"}
    assert result.rows[0].items() >= stated.items()
    assert result.best("faims_voltage")[1:] == [""] * 4
    spectrum = ElementTree.parse(result.idxml).find(".//PeptideIdentification")
    assert {p.get("name"): p.get("value") for p in spectrum.findall("UserParam")} == stated


def test_psm_utils_reads_every_charge_and_peptide(work):
    readers = pytest.importorskip("psm_utils.io")
    pyro = scan_of("QDEFGHLK", 5, shift=-17.026549)
    pyro.peaks = [(mass("QDEFGHLK"[:size]) + PROTON - 17.026549, 9) for size in range(1, 8)]
    work.set_scans([scan_of("ACDmEFGHK", 1), scan_of(PEPTIDES[0], 3), pyro, Scan([(99, 1)], 600)])
    work.set_proteins({"A": "ACDMEFGHKQDEFGHLK", "B": PEPTIDES[0]})
    path = work.folder / "hits.pin"
    variable = ("-modifications:variable", "Oxidation (M)", "Gln->pyro-Glu (N-term Q)")
    rows = work.search("-out_pin", path, *variable).rows
    psms = readers.read_file(path, filetype="percolator")
    assert [(psm.peptidoform.sequence, psm.get_precursor_charge()) for psm in psms] == [
        (row["unmodified_peptide"], int(row["charge"])) for row in rows
    ]
    assert "[-17.026549]-QDEFGHLK/5" in [psm.peptidoform.proforma for psm in psms]


@needs("PercolatorAdapter")
def test_percolator_adapter_keeps_a_spectrums_hits_together(work):
    work.set_scans([scan_of(peptide, shift=ISOTOPE) for peptide in PEPTIDES[:5]])
    result = work.search("-precursor:mode", "open")
    assert {row["isotope_error"] for row in result.rows} == {"0", "1"}
    theirs = work.folder / "adapter.tsv"
    # Debian has no Percolator. The adapter writes its input first, and then fails to run this one.
    run(
        *("PercolatorAdapter", "-in", work.idxml, "-out", work.folder / "out.idXML"),
        *("-out_pin", theirs, "-percolator_executable", shutil.which("false")),
        expect=9,
    )
    rows = read_table(theirs)
    masses = defaultdict(set)
    for row in rows:
        masses[row["ScanNr"]].add(row["ExpMass"])
    assert [len(one) for one in masses.values()] == [1] * 5
    assert [row["isotope_error"] for row in rows] == [row["isotope_error"] for row in result.rows]


@needs("IDMerger", "ProteinInference", "Epifany")
@pytest.mark.parametrize(
    "command",
    [
        ("IDMerger", "-merge_proteins_add_PSMs"),
        ("ProteinInference",),
        ("Epifany", "-algorithm:model_parameters:prot_prior", "0.5"),
    ],
    ids=lambda command: command[0],
)
def test_the_runs_of_one_call_merge(work, command):
    inputs, merged = two_runs(work), work.folder / "merged.idXML"
    run(*command, "-in", *inputs, "-out", merged)
    assert spectra_in(merged) == sum(map(spectra_in, inputs))
    accessions = {hit.get("accession") for hit in ElementTree.parse(merged).iter("ProteinHit")}
    assert accessions >= {"P0", "P1", "P2", "P3"}


@needs("FalseDiscoveryRate", "PeptideIndexer")
def test_peptide_indexer_takes_identifications_with_the_users_own_database(work):
    hits = work.search().idxml
    protein = ElementTree.parse(hits).find(".//ProteinHit[@accession='P0']")
    assert protein.get("sequence") == "".join(PEPTIDES[:10])
    assert protein.find("*[@name='Description']").get("value") == "protein 0"
    run("FalseDiscoveryRate", "-in", hits, "-out", hits, "-protein", "false")
    options = ("-fasta", work.database, "-missing_decoy_action", "silent")
    run("PeptideIndexer", "-in", hits, "-out", hits, *options)
    assert spectra_in(hits) == 5


def test_a_spectrum_without_a_scan_number_has_its_position_in_the_file(work):
    def numbers():
        pin, pepxml, mzid = (work.folder / f"hits.{end}" for end in ("pin", "pepXML", "mzid"))
        options = ("-in", work.spectra, "-database", work.database, "-report:top_hits", 1)
        run(TOOL, *options, "-out", mzid)
        run(TOOL, *options, "-out", pepxml, "-out_pin", pin)
        scans = [int(row["ScanNr"]) for row in read_table(pin)]
        queries = ElementTree.parse(pepxml).findall(".//{*}spectrum_query")
        assert [int(query.get("start_scan")) for query in queries] == scans
        return scans, mzid.read_text().count('name="precursor_number" value="2"')

    one, other = scan_of(PEPTIDES[0], native_id="one"), scan_of(PEPTIDES[1], native_id="other")
    empty = Scan([], 500.0, native_id="empty")
    # Enough for several slices.
    surveys = [Scan(one.peaks, level=1, native_id=f"survey{i}") for i in range(3000)]
    work.set_scans([empty, one, *surveys, other])
    assert numbers() == ([2, 3003], 0)
    one.peaks = sorted(one.peaks + other.peaks)
    both = mgf([one]).replace("CHARGE", f"PEPMASS={other.mz}\nCHARGE")
    work.spectra.write_text(mgf([empty]) + both + mgf([other]))
    assert numbers() == ([2, 2, 3], 1)
