"""pepXML gives a site one mass. Its readers must get each hit's modifications back from that."""

import json
import re
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, needs, run
from samples import scan_of

PYTHON = REPOSITORY / "build/readers/bin/python"
PROTEINS = {"A": "MCDEELSTFKCAMEELSTKQDCELSTFR", "B": "SAMEELGGKEDCLLSTFK"}
LABEL = "Label:13C(6)15N(2)"
# The lists of -modifications:, and the start of a sequence that must be read back.
SEARCHES = {
    "on a fixed one": (
        {
            "fixed": ["Carbamidomethyl (C)", f"{LABEL} (K)"],
            "variable": [
                "Ammonia-loss (N-term C)",
                "GG (K)",
                "Oxidation (M)",
                "Met-loss+Acetyl (Protein N-term M)",
            ],
            "variable_masses": ["464.286 (C)"],
        },
        f".(Ammonia-loss)C(Carbamidomethyl)AMEELSTK({LABEL})",
    ),
    "in place of a fixed one": (
        {
            "fixed": ["Carbamidomethyl (C)", f"{LABEL} (K)", "TMT6plex (N-term)", "TMT6plex (K)"],
            "variable": [
                "Pyro-carbamidomethyl (N-term C)",
                "Gln->pyro-Glu (N-term Q)",
                "Acetyl (Protein N-term)",
            ],
            "variable_masses": ["100.5 (N-term)", "4.5085 (C-term)"],
        },
        ".(Gln->pyro-Glu)QDC(Carbamidomethyl)ELSTFR",
    ),
    "fixed on some peptides only": (
        {
            "fixed": ["Acetyl (Protein N-term)", "Gln->pyro-Glu (N-term Q)", "Label:13C(6) (K)"],
            "variable": [
                "Carbamidomethyl (C)",
                "Ammonia-loss (N-term C)",
                "Label:13C(6)+GG (K)",
                "Lys-loss (Protein C-term K)",
            ],
            "fixed_masses": ["2.5042 (C-term)"],
            "variable_masses": ["3.0101 (N-term)"],
        },
        ".(Ammonia-loss)CAMEELSTK(Label:13C(6)).[+2.504",
    ),
    "label channels": (
        {
            "channels": ["none", f"{LABEL} (K); Label:13C(6)15N(4) (R); Dimethyl (N-term)"],
            "variable": ["Ammonia-loss (N-term C)", "GG (K)", "Lys-loss (Protein C-term K)"],
        },
        f".(Dimethyl)C(Carbamidomethyl)AMEELSTK({LABEL})",
    ),
}

# For each reader and hit, the masses of all that lies before each bond, and of the whole.
LADDERS = """
import json, sys
import pyopenms
from pyteomics import pepxml
from pyteomics.mass import std_aa_mass

def of_sequence(sequence):
    ions = [sequence.getPrefix(size).getMonoWeight(pyopenms.Residue.ResidueType.BIon, 0)
            for size in range(1, sequence.size())]
    return [*ions, sequence.getMonoWeight()]

def of_openms(file, path):
    runs, spectra = [], pyopenms.PeptideIdentificationList()
    file.load(path, runs, spectra)
    return [of_sequence(hit.getSequence()) for spectrum in spectra for hit in spectrum.getHits()]

def of_hit(hit):
    sites = [1.007825, *(std_aa_mass[residue] for residue in hit["peptide"]), 17.00274]
    for one in hit["modifications"]:
        sites[one["position"]] = one["mass"]
    return [*(sum(sites[:end]) - 1.007825 for end in range(2, len(sites) - 1)), sum(sites)]

path, converted, own = sys.argv[1:]
print("found", json.dumps({
    "pyteomics": [of_hit(hit) for query in pepxml.read(path, read_schema=False)
                  for hit in query["search_hit"]],
    "pyopenms": of_openms(pyopenms.PepXMLFile(), path),
    "IDFileConverter": of_openms(pyopenms.IdXMLFile(), converted),
    "own": of_openms(pyopenms.IdXMLFile(), own),
}), flush=True)
"""


@needs("IDFileConverter")
@pytest.mark.skipif(not PYTHON.exists(), reason="needs build/readers, which tests/run.sh makes")
@pytest.mark.parametrize("name", SEARCHES)
def test_every_form_of_a_peptide_reads_back(work, name):
    lists, sequence = SEARCHES[name]
    options = ["-precursor:mode", "off", "-report:top_hits", 500, "-decoys:mode", "off"]
    options += ["-peptide:missed_cleavages", 1, "-modifications:variable_max_per_peptide", 3]
    for kind, words in lists.items():
        options += [f"-modifications:{kind}", *words]
    # With peaks this dense and a tolerance this wide, every form of every peptide is a hit.
    scan = scan_of("CAMEELSTK")
    scan.peaks = [(100 + 7.3 * i, 100) for i in range(200)]
    work.set_scans([scan])
    work.set_proteins(PROTEINS)
    options += ["-fragment:mass_tolerance", 1, "-fragment:mass_tolerance_unit", "Da"]
    own = work.search(*options).idxml
    work.idxml, converted = work.folder / "hits.pep.xml", work.folder / "converted.idXML"
    assert len(work.search(*options).rows) > 30

    document = ElementTree.parse(work.idxml)
    declared = document.findall(".//{*}aminoacid_modification")
    masses = {(one.get("aminoacid"), one.get("mass")) for one in declared}
    for hit in document.findall(".//{*}search_hit"):
        for one in hit.findall(".//{*}mod_aminoacid_mass"):
            assert (hit.get("peptide")[int(one.get("position")) - 1], one.get("mass")) in masses

    run("IDFileConverter", "-in", work.idxml, "-out", converted)
    # OpenMS 2.6 writes a mass that it has no name for without its plus.
    converted.write_text(re.sub(r"(?<=[A-Z.])\[(?=\d)", "[+", converted.read_text()))
    hits = ElementTree.parse(converted).iter("PeptideHit")
    assert any(hit.get("sequence").startswith(sequence) for hit in hits)
    output = run(PYTHON, "-c", LADDERS, work.idxml, converted, own)
    ladders = json.loads(output.split("found ")[-1].splitlines()[0])
    expected = ladders.pop("own")
    for reader, found in ladders.items():
        assert found == [pytest.approx(one, abs=1e-3) for one in expected], reader
