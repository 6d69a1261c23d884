"""Current pyOpenMS and Pyteomics read the idXML as the tool's own table has it."""

import json
import re
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, read_table, run
from samples import ISOTOPE, PEPTIDES, scan_of

# They need a newer NumPy than mokapot allows, so tests/run.sh gives them a Python of their own.
PYTHON = REPOSITORY / "build/readers/bin/python"
READERS = {
    "pyopenms": """
from pyopenms import IdXMLFile, PeptideIdentificationList
runs, spectra = [], PeptideIdentificationList()
IdXMLFile().load(sys.argv[1], runs, spectra)
hits = [
    [spectrum.getMetaValue("spectrum_reference"), hit.getSequence().toString(), hit.getCharge(),
     hit.getScore(), sorted({place.getProteinAccession() for place in hit.getPeptideEvidences()})]
    for spectrum in spectra for hit in spectrum.getHits()
]
""",
    "pyteomics": """
from pyteomics.openms import idxml
hits = [
    [spectrum["spectrum_reference"], hit["sequence"], hit["charge"], hit["score"],
     sorted({protein["accession"] for protein in hit["protein"]})]
    for spectrum in idxml.read(sys.argv[1], read_schema=False) for hit in spectrum["PeptideHit"]
]
""",
}


@pytest.mark.skipif(not PYTHON.exists(), reason="needs build/readers, which tests/run.sh makes")
@pytest.mark.parametrize("reader", READERS)
def test_a_reader_gets_every_hit(work, reader):
    work.set_scans([scan_of(peptide) for peptide in ("ACDmEFGHK", *PEPTIDES[:4])])
    work.set_proteins({"P1": "ACDMEFGHK", "P2": "".join(PEPTIDES[:20]), "P3": PEPTIDES[0]})
    result = work.search("-precursor:mode", "open")
    assert result.best()[0] == "AC(Carbamidomethyl)DM(Oxidation)EFGHK"

    script = f"import json, sys\n{READERS[reader]}\nprint(json.dumps(hits))"
    hits = json.loads(run(PYTHON, "-c", script, result.idxml).splitlines()[-1])
    assert hits == [
        [
            row["native_id"],
            row["peptide"],
            int(row["charge"]),
            pytest.approx(float(row["score"])),
            sorted(row["proteins"].split(";")),
        ]
        for row in result.rows
    ]


OPENMS_3 = """
import json, sys
import pyopenms
idxml, pin, mzid = sys.argv[1:]
runs, spectra = [], pyopenms.PeptideIdentificationList()
pyopenms.IdXMLFile().load(idxml, runs, spectra)
pyopenms.MzIdentMLFile().store(mzid, runs, spectra)
pyopenms.PercolatorInfile.store(pin, spectra, ["SpecId", "ScanNr", "ExpMass"], "trypsin", 2, 4)
names = [ion.annotation for ion in spectra[0].getHits()[0].getPeakAnnotations()]

print("found", json.dumps(names), flush=True)
"""


@pytest.mark.skipif(not PYTHON.exists(), reason="needs build/readers, which tests/run.sh makes")
def test_current_openms_keeps_ranks_spectra_and_annotations(work):
    work.set_scans([scan_of(peptide, shift=ISOTOPE) for peptide in PEPTIDES[:5]])
    result = work.search("-precursor:mode", "open", "-report:top_hits", 3, "-report:fragments")
    pin, mzid = work.folder / "theirs.pin", work.folder / "theirs.mzid"
    output = run(PYTHON, "-c", OPENMS_3, result.idxml, pin, mzid)
    names = json.loads(re.search(r"found (\[.*)", output)[1])
    assert names == result.rows[0]["fragment_ions"].split(";")
    assert len({(row["ScanNr"], row["ExpMass"]) for row in read_table(pin)}) == len(result.best())
    items = ElementTree.parse(mzid).findall(".//{*}SpectrumIdentificationItem")
    assert [item.get("rank") for item in items] == [row["rank"] for row in result.rows]
