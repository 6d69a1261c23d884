"""The idXML, as OpenMS's own tools see it."""

import shutil
from xml.etree import ElementTree

import pytest

from harness import TOOL, run
from samples import PEPTIDES, Scan, scan_of

pytestmark = pytest.mark.skipif(not shutil.which("IDFilter"), reason="needs OpenMS's TOPP tools")


def through_openms(path, *options, tool="IDFilter"):
    """The file after an OpenMS tool has loaded it and stored it again."""
    assert "the file is valid" in run("XMLValidator", "-in", path)
    stored = path.with_name(f"{tool}.idXML")
    run(tool, "-in", path, "-out", stored, *options)
    return ElementTree.parse(stored)


def parameters(element):
    return {child.get("name"): child.get("value") for child in element.findall("UserParam")}


def accessions(tree, hit):
    by_id = {protein.get("id"): protein.get("accession") for protein in tree.iter("ProteinHit")}
    return [by_id[reference] for reference in hit.get("protein_refs").split()]


def test_openms_loads_what_was_meant(work):
    work.set_proteins({"A": "ACDEFGMHKWW", "B": "YYRACDEFGMHK", "DECOY_C": "ACDEFGMHK"})
    scan = scan_of("ACDEFGmHK", 3, native_id="sample=1 period=1 cycle=7 experiment=2")
    work.set_scans([scan])
    tree = through_openms(work.search().idxml)

    (identification,) = tree.iter("PeptideIdentification")
    assert identification.get("spectrum_reference") == scan.native_id
    assert float(identification.get("RT")) == 30
    assert float(identification.get("MZ")) == pytest.approx(scan.mz, abs=1e-9)
    hit = identification.find("PeptideHit")
    assert accessions(tree, hit) == ["A", "B", "DECOY_C"]
    assert hit.attrib.items() >= {
        ("sequence", "AC(Carbamidomethyl)DEFGM(Oxidation)HK"),
        ("charge", "3"),
        ("aa_before", "[ R ["),
        ("aa_after", "W ] ]"),
        ("start", "0 3 0"),
        ("end", "8 11 8"),
    }
    assert parameters(hit)["target_decoy"] == "target+decoy"


def test_search_parameters_are_complete(work):
    result = work.search(
        *("-enzyme", "Lys-C/P", "-peptide:specificity", "semi", "-peptide:missed_cleavages", "1"),
        *("-fragment:mass_tolerance", "0.05", "-fragment:mass_tolerance_unit", "Da"),
        *("-modifications:variable", "Gln->pyro-Glu (N-term Q)", "-precursor:mass_offsets", "16"),
    )
    tree = through_openms(result.idxml)
    search = tree.find("SearchParameters")
    assert search.attrib.items() >= {
        ("db", "proteins.fasta"),
        ("enzyme", "lys-c/p"),
        ("missed_cleavages", "1"),
        ("charges", "2:4"),
        ("precursor_peak_tolerance", "20"),
        ("precursor_peak_tolerance_ppm", "true"),
        ("peak_mass_tolerance", "0.05"),
        ("peak_mass_tolerance_ppm", "false"),
    }
    assert search.find("FixedModification").get("name") == "Carbamidomethyl (C)"
    assert search.find("VariableModification").get("name") == "Gln->pyro-Glu (N-term Q)"
    assert parameters(search)["EnzymeTermSpecificity"] == "semi"
    assert tree.find("IdentificationRun").get("search_engine") == "PeptidePrefilter"
    assert parameters(tree.find(".//ProteinIdentification"))["spectra_data"] == "[spectra.mzML]"


def test_chemistry_that_openms_cannot_name_is_stated_and_loads(work):
    options = ("-enzyme_rule", "(?<=[KR])", "-modifications:variable_masses", "464.286 (W)")
    search = through_openms(work.search(*options).idxml).find("SearchParameters")
    assert search.get("enzyme") == "unspecific cleavage"
    assert parameters(search)["PeptidePrefilter:enzyme_rule"] == "(?<=[KR])"
    assert parameters(search)["PeptidePrefilter:variable_masses"] == "[+464.286000 (W)]"


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_users_text_stays_text(work, locale):
    accession, native_id = "=1+1<b>&\"é'", '"scan"\t<&> é'
    work.spectra = work.folder / "=é<&>.mzML"
    work.set_proteins({accession: PEPTIDES[0]})
    work.set_scans([scan_of(PEPTIDES[0], native_id=native_id)])
    result = work.search(env={"LC_ALL": locale})

    assert "the file is valid" in run("XMLValidator", "-in", result.idxml)
    tree = ElementTree.parse(result.idxml)
    assert tree.find(".//PeptideIdentification").get("spectrum_reference") == native_id
    assert accessions(tree, tree.find(".//PeptideHit")) == [accession]
    row = result.rows[0]
    assert (row["file"], row["proteins"]) == ("'=é<&>.mzML", "'" + accession)
    assert row["native_id"] == "'" + native_id.replace("\t", "\\t")


def test_peptide_indexer_agrees_with_every_hits_label_and_proteins(work):
    def labels(tree):
        hits = tree.iter("PeptideHit")
        return [(parameters(hit)["target_decoy"], sorted(accessions(tree, hit))) for hit in hits]

    database = work.folder / "all.fasta"
    outputs = ("-out_fasta", database, "-selection:keep_all")
    hits = work.search("-enzyme", "Lys-C", "-precursor:mode", "off", *outputs).idxml
    own = ElementTree.parse(hits)
    assert {label for label, _ in labels(own)} >= {"target", "decoy"}
    options = ("-fasta", database, "-decoy_string", "DECOY_")
    assert labels(through_openms(hits, *options, tool="PeptideIndexer")) == labels(own)


def test_a_run_without_hits_is_valid(work):
    work.set_scans([Scan([(100, 1)], level=1)])
    assert through_openms(work.search().idxml).find(".//PeptideHit") is None


def test_false_discovery_rate_and_filter_on_real_spectra(tmp_path, ecoli):
    spectra, database, options = ecoli
    hits = tmp_path / "hits.idXML"
    run(TOOL, "-in", spectra, "-database", database, "-out", hits, *options)
    tree = through_openms(hits, "-protein", "false", "-FDR:PSM", "0.01", tool="FalseDiscoveryRate")
    identified = list(tree.iter("PeptideHit"))
    assert 60 <= len(identified) <= 139
    assert all(parameters(hit)["target_decoy"] != "decoy" for hit in identified)


def test_accepted_hits_have_features_only_on_request(work):
    def has_features(*options):
        text = work.search("-report:fdr", 0.01, *options).idxml.read_text()
        assert text.count('name="protein_references"') == text.count("<PeptideHit ") == 5
        return ('name="hyperscore"' in text, 'name="extra_features"' in text)

    assert has_features() == (False, False)
    assert has_features("-report:features") == (True, True)
