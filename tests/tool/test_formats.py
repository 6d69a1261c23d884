"""-out as mzIdentML, mzTab and pepXML: valid, and read by others with the hits of the table."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, Workspace, needs, run
from samples import PEPTIDES, WATER, Scan, ions, mass, mgf, noise_scans, scan_of

PYTHON = REPOSITORY / "build/readers/bin/python"
SCHEMAS = Path("/usr/share/openms/SCHEMAS")
TITLE = '=<a & "b">, é'
FORMATS = ("mzid", "pep.xml", "mzTab")
MODIFICATIONS = {"Oxidation": 15.994915, "Carbamidomethyl": 57.021464, "Acetyl": 42.010565}

# Each gives native ID, rank, residues, modified mass, charge, score, q-value, title and proteins.
READERS = """
import json, sys
from psims.controlled_vocabulary.controlled_vocabulary import obo_cache
from pyteomics import mzid, mztab, pepxml
from pyteomics.mass import fast_mass, std_aa_mass

obo_cache.use_remote = False

def of_mzid(path):
    for spectrum in mzid.read(path, read_schema=False):
        for hit in spectrum["SpectrumIdentificationItem"]:
            residues = hit["PeptideSequence"]
            added = sum(one["monoisotopicMassDelta"] for one in hit.get("Modification", []))
            yield [spectrum["spectrumID"], hit["rank"], residues, fast_mass(residues) + added,
                   hit["chargeState"], hit["search engine specific score"],
                   hit.get("PSM-level q-value"), spectrum["spectrum title"],
                   [place["accession"] for place in hit["PeptideEvidenceRef"]]]

def of_pepxml(path):
    for spectrum in pepxml.read(path, read_schema=False):
        for hit in spectrum["search_hit"]:
            residues = hit["peptide"]
            bare = [1.007825, *(std_aa_mass[residue] for residue in residues), 17.00274]
            added = sum(one["mass"] - bare[one["position"]] for one in hit["modifications"])
            yield [spectrum["spectrumNativeID"], hit["hit_rank"], residues,
                   fast_mass(residues) + added, spectrum["assumed_charge"],
                   hit["search_score"]["score"], hit["search_score"].get("q_value"),
                   {**hit, **hit.get("parameter", {})}["title"],
                   [place["protein"] for place in hit["proteins"]]]

def of_mztab(path):
    for _, rows in mztab.MzTab(path).spectrum_match_table.groupby(level=0):
        hit = json.loads(rows.iloc[0].to_json())
        yield [hit["spectra_ref"].removeprefix("ms_run[1]:"), hit["opt_global_rank"],
               hit["sequence"], (hit["calc_mass_to_charge"] - 1.007276) * hit["charge"],
               hit["charge"], hit["search_engine_score[1]"], hit["opt_global_q-value"],
               hit["opt_global_title"].removeprefix("'"), list(rows["accession"])]

readers = [of_mzid, of_pepxml, of_mztab]
print(json.dumps([list(read(path)) for read, path in zip(readers, sys.argv[1:])]))
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A search with modifications, shared peptides, and spectra that state no charge."""
    work = Workspace(tmp_path_factory.mktemp("formats"))
    acetylated = scan_of("ACDmEFGHK", shift=42.010565)
    acetylated.peaks = [(mz + 42.010565, 9) for mz in ions("ACDmEFGHK")] + acetylated.peaks
    scans = [acetylated, *(scan_of(peptide, 3) for peptide in PEPTIDES[:4])]
    scans += [Scan(scan.peaks, scan.mz, None) for scan in noise_scans(20)]
    work.spectra = work.folder / "run 1 & é.mgf"
    work.spectra.write_text(mgf(scans).replace("TITLE=", f"TITLE={TITLE}"), encoding="utf-8")
    work.set_proteins({"P1 <i>": "ACDMEFGHK", "P2": "".join(PEPTIDES), "P<3>&": PEPTIDES[0]})
    work.options = (
        *("-modifications:variable", "Oxidation (M)", "Acetyl (Protein N-term)"),
        *("-precursor:mass_tolerance", 20, "-precursor:mass_tolerance_unit", "Da"),
    )
    for ending in FORMATS:
        work.idxml = work.folder / f"hits.{ending}"
        work.rows = work.search(*work.options).rows
    return work


@needs("xmllint")
@pytest.mark.skipif(not SCHEMAS.exists(), reason="needs the schemas of Debian's OpenMS")
def test_the_xml_is_valid(written):
    validate = ("xmllint", "--nonet", "--noout", "--schema")
    run(*validate, SCHEMAS / "mzIdentML1.1.0.xsd", written.folder / "hits.mzid")
    # pepXML's schema lists the engines that it knows.
    renamed = written.folder / "renamed.pep.xml"
    text = (written.folder / "hits.pep.xml").read_text(encoding="utf-8")
    renamed.write_text(text.replace('engine="PeptidePrefilter"', 'engine="Comet"'), "utf-8")
    run(*validate, SCHEMAS / "pepXML_v122.xsd", renamed)


@pytest.mark.skipif(not PYTHON.exists(), reason="needs build/readers, which tests/run.sh makes")
def test_pyteomics_reads_the_hits_of_the_table(written):
    def weight(row):
        bare = mass(row["unmodified_peptide"]) + WATER - 57.021464 * row["proforma"].count("C[")
        return bare + sum(row["proforma"].count(name) * m for name, m in MODIFICATIONS.items())

    assert written.rows[0]["proforma"] == "[Acetyl]-AC[Carbamidomethyl]DM[Oxidation]EFGHK"
    expected = [
        [
            *(row["native_id"], int(row["rank"]), row["unmodified_peptide"]),
            pytest.approx(weight(row), abs=1e-4),
            int(row["charge"]),
            pytest.approx(float(row["score"])),
            pytest.approx(float(row["q_value"])) if row["q_value"] else None,
            row["title"].removeprefix("'"),
            row["proteins"].split(";"),
        ]
        for row in written.rows
    ]
    paths = [written.folder / f"hits.{ending}" for ending in FORMATS]
    for hits in json.loads(run(PYTHON, "-c", READERS, *paths).splitlines()[-1]):
        assert (
            sorted(hits, key=lambda hit: (int(hit[0].removeprefix("index=")), hit[1])) == expected
        )


@needs("IDFileConverter")
@pytest.mark.parametrize("ending", ["mzid", "pep.xml"])
def test_openms_reads_the_peptides_of_the_table(written, ending):
    converted = written.folder / f"{ending}.idXML"
    run("IDFileConverter", "-in", written.folder / f"hits.{ending}", "-out", converted)
    found = [hit.get("sequence") for hit in ElementTree.parse(converted).iter("PeptideHit")]
    # Of mzIdentML, it takes only the hits with a score that it knows: those with a q-value.
    rows = [row for row in written.rows if row["q_value"] or ending != "mzid"]
    assert sorted(found) == sorted(row["peptide"] for row in rows)


def test_threads_change_no_byte(written):
    for ending in FORMATS:
        written.idxml = written.folder / f"hits.{ending}"
        before = written.idxml.read_text(encoding="utf-8")
        written.search(*written.options, "-threads", 3)
        assert written.idxml.read_text(encoding="utf-8") == before
