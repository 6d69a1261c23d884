"""The code of the manual and of the notebook runs, on made-up files with the names that it uses."""

import json
import re

import mokapot
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from harness import REPOSITORY
from samples import fasta, mzml, noise_scans, scan_of, tryptic_peptides


@pytest.fixture
def files(tmp_path, monkeypatch):
    peptides = tryptic_peptides(3000)
    (tmp_path / "proteins.fasta").write_text(
        fasta({f"P{i}": "".join(peptides[i : i + 10]) for i in range(0, 3000, 10)})
    )
    (tmp_path / "run.mzML").write_text(mzml([*map(scan_of, peptides[:600]), *noise_scans(600)]))
    monkeypatch.chdir(tmp_path)
    return peptides


def test_the_manual(files):
    names = {}
    for code in re.findall(
        r"```python\n(.*?)```", (REPOSITORY / "doc/python.md").read_text(), re.DOTALL
    ):
        exec(code, names)
    assert set(names["confident"]["peptide"].to_pylist()) >= set(files[:600])
    assert {"b2", "y2"} <= {text.get_text() for text in names["ax"].texts}
    assert names["psms"][0].peptidoform.sequence == files[0]
    # mokapot.brew would spend a minute on its error probabilities.
    dataset = names["dataset"]
    scores = (
        mokapot.Model(LinearDiscriminantAnalysis(), max_iter=1, override=True)
        .fit(dataset)
        .predict(dataset)
    )
    assert dataset.targets[scores.argsort()[-600:]].all()


def test_the_notebook(files):
    names = {}
    for cell in json.loads((REPOSITORY / "share/examples/search.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["confident"]) >= 600
