"""The code of the manual and of the notebook runs, on made-up files with the names that it uses."""

import json
import os
import random
import re
import sys
import tomllib
from pathlib import Path

import mokapot
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import peptideprefilter as pp
from harness import REPOSITORY, read_table, run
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


def test_the_mokapot_command_runs_beside_the_package(tmp_path):
    # As pip would register the package, which here is only on the path.
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    ((name, target),) = project["entry-points"]["mokapot.plugins"].items()
    (record := tmp_path / "peptideprefilter-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: peptideprefilter\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[mokapot.plugins]\n{name} = {target}\n")
    # It is `length`, a column of whole numbers, that needs the plugin. 500 hits are right.
    generator = random.Random(0)
    (tmp_path / "hits.pin").write_text(
        "SpecId\tLabel\tScanNr\tscore\tlength\tPeptide\tProteins\n"
        + "".join(
            f"{i}\t{1 if i % 3 else -1}\t{i}\t{generator.random() + 0.9 * (i % 3 == 1)}"
            f"\t{7 + i % 10}\tK.P{i}K.A\tP\n"
            for i in range(1500)
        )
    )
    path = os.pathsep.join([str(tmp_path), str(Path(pp.__file__).parents[1])])
    command = [Path(sys.executable).with_name("mokapot"), "--max_iter", 1, "hits.pin"]
    run(*command, env={"PYTHONPATH": path}, cwd=tmp_path)
    rows = read_table(tmp_path / "mokapot.psms.txt")
    assert 400 <= sum(float(row["mokapot q-value"]) <= 0.01 for row in rows) <= 520


def test_the_notebook(files):
    names = {}
    for cell in json.loads((REPOSITORY / "share/examples/search.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["confident"]) >= 600
