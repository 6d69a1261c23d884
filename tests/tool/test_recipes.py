"""The manual's recipes, and the benchmarks of both roads, with the real programs."""

import random
import re
import shutil
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, TOOL, benchmark, needs, percent, read_table, run
from samples import noise_scans, scan_of, tryptic_peptides

pytestmark = needs("comet-ms", "SimpleSearchEngine", "mokapot")

PEPTIDES = [peptide for peptide in tryptic_peptides(6000, seed=2) if len(peptide) <= 12]
IN_SAMPLE = PEPTIDES[:400]


@pytest.fixture
def sample(work):
    """Spectra of known peptides with noise and gaps, and some of noise alone."""
    generator = random.Random(0)
    noise = noise_scans(len(IN_SAMPLE) + 100)
    for scan, peptide in zip(noise, IN_SAMPLE, strict=False):
        clean = scan_of(peptide)
        scan.mz = clean.mz * (1 + generator.gauss(0, 2e-6))
        scan.peaks = scan.peaks[:40] + generator.sample(clean.peaks, len(clean.peaks) - 3)
    for scan in noise:
        scan.peaks.sort()
    work.spectra = work.folder / "run.mzML"
    work.set_scans(noise)
    work.set_proteins({f"P{i}": "".join(PEPTIDES[i : i + 5]) for i in range(0, len(PEPTIDES), 5)})
    return work


def peptides_in(path):
    if path.suffix == ".idXML":
        return {hit.get("sequence") for hit in ElementTree.parse(path).iter("PeptideHit")}
    if path.name.startswith("mokapot"):
        rows = [row for row in read_table(path) if float(row["mokapot q-value"]) <= 0.01]
        return {row["Peptide"][2:-2] for row in rows}
    return {line.split("\t")[11] for line in path.read_text().splitlines()[2:]}


@pytest.mark.parametrize(
    ("title", "results"),
    [
        ("Tryptic", ["identified.idXML", "identified_by_comet.idXML"]),
        ("Open", ["mokapot.psms.txt", "indexed.txt"]),
        ("HLA", ["identified.idXML"]),
        ("Metaproteome", ["identified.idXML"]),
    ],
)
def test_recipe(sample, title, results):
    manual = (REPOSITORY / "doc/recipes.md").read_text()
    section = manual.partition(f"\n## {title}\n")[2].partition("\n## ")[0]
    commands = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    shutil.copy(sample.spectra, sample.folder / "run2.mzML")
    run("bash", "-euc", commands, cwd=sample.folder)
    for name in results:
        assert len(peptides_in(sample.folder / name) & set(IN_SAMPLE)) >= 0.95 * len(IN_SAMPLE)


def test_reduction_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    whole, *reduced = benchmark("reduction", *files, "--count", "100")
    assert [row["database"] for row in reduced] == ["protein", "peptide"]
    assert int(whole["peptides"]) >= 80
    for row in reduced:
        assert percent(row["size"]) < 50
        assert int(row["shared peptides"]) >= 80


def test_rescoring_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    comet, plain = benchmark("rescoring", *files, "--count", "100", "--seeds", "0")
    assert int(comet["PSMs"]) >= 80
    assert percent(plain["of Comet's"]) >= 95


def test_entrapment_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    rows = benchmark("entrapment", *files, "--seeds", "2")
    assert len(rows) == 10
    for row in rows:
        assert int(row["PSMs"]) >= 0.95 * len(IN_SAMPLE)
        if not row["road"].startswith("control"):
            assert percent(row["false share"]) <= 2 * percent(row["nominal FDR"]) + 1


def test_real_spectra_give_as_many_psms_as_comet(tmp_path, data):
    references = sum(len(read_table(path)) for path in data.glob("hek293_*.tsv"))
    inputs = ("-in", *sorted(data.glob("hek293_*.mzML")), "-database", data / "human.fasta")
    output = run(
        TOOL, *inputs, "-out_pin", "a.pin", "-out_report", "a.html", "-threads", 2, cwd=tmp_path
    )
    assert "Warning" not in output
    (plain,) = re.findall(r"1% FDR: +(\d+) spectra", output)
    assert int(plain) >= 0.95 * references

    run("mokapot", "a.pin", cwd=tmp_path)
    rows = read_table(tmp_path / "mokapot.psms.txt")
    assert sum(float(row["mokapot q-value"]) <= 0.01 for row in rows) >= references
