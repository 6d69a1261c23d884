"""Every residue and every UniMod entry weighs what Pyteomics computes from its atoms."""

import json

import pytest

from harness import BIN, REPOSITORY, run

PYTHON = REPOSITORY / "build/readers/bin/python"
UNIMOD = "/usr/share/openms/CHEMISTRY/unimod.xml"
SCRIPT = r"""
import json, re, sys
from xml.etree import ElementTree
from pyteomics import mass
letters = "ACDEFGHIJKLMNOPQRSTUVWY"
masses = {one: mass.calculate_mass(composition=mass.std_aa_comp[one]) for one in letters}
for entry in ElementTree.parse(sys.argv[1]).iterfind(".//{*}mod"):
    atoms = mass.Composition()
    for element in entry.iterfind("{*}delta/{*}element"):
        atoms[re.sub(r"(\d+)(\D+)", r"\2[\1]", element.get("symbol"))] += int(element.get("number"))
    masses[entry.get("record_id")] = mass.calculate_mass(composition=atoms)
print(json.dumps(masses))
"""


@pytest.mark.skipif(not PYTHON.exists(), reason="needs build/readers, which tests/run.sh makes")
def test_all_masses_agree_with_pyteomics():
    expected = json.loads(run(PYTHON, "-c", SCRIPT, UNIMOD).splitlines()[-1])
    rows = [line.split("\t") for line in run(BIN / "list_masses").splitlines()]
    assert len(rows) > 2500
    assert [
        (name, float(daltons), expected[key])
        for key, name, daltons in rows
        if abs(float(daltons) - expected[key]) > 1e-4
    ] == []
