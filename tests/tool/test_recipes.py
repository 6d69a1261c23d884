"""The manual's recipes, and the benchmarks of both roads, with the real programs."""

import random
import re
import shutil
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, TOOL, benchmark, needs, percent, read_table, run
from quantities import assert_albumin_in_three_runs, assert_known_ratios, tmt_scans
from samples import noise_scans, scan_of, tryptic_peptides

pytestmark = needs("comet-ms", "SimpleSearchEngine", "mokapot")

PEPTIDES = [peptide for peptide in tryptic_peptides(6000, seed=2) if len(peptide) <= 12]
# mokapot draws three folds at random, and fails if one has too few right hits for 1% FDR.
IN_SAMPLE = PEPTIDES[:900]
# It has pyOpenMS.
READERS = REPOSITORY / "build/readers/bin"
# From tests/install-ms2rescore.sh.
MS2RESCORE = REPOSITORY / "build/ms2rescore/bin/ms2rescore"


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
    """One for each identified spectrum, or for Comet's own table for each hit."""
    if path.suffix == ".idXML":
        return [hit.get("sequence") for hit in ElementTree.parse(path).iter("PeptideHit")]
    if path.name == "indexed.txt":
        return [line.split("\t")[11] for line in path.read_text().splitlines()[2:]]
    rows = [{name.lower(): row[name] for name in row if name} for row in read_table(path)]
    q_value = next(name for name in rows[0] if re.search("q.value", name))
    passed = [row for row in rows if float(row[q_value] or 1) <= 0.01]
    return [re.sub(r"^.\.|\..$", "", row["peptide"]) for row in passed]


def follow(title, folder, tool_options="", preamble=""):
    manual = (REPOSITORY / "doc/recipes.md").read_text()
    section = re.search(rf"^#+ {title}\n(.*?)^## ", manual, re.DOTALL | re.MULTILINE)[1]
    blocks = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    commands = "".join(block for block in blocks if "install" not in block)
    commands = commands.replace(TOOL.name, f"{TOOL.name} {tool_options}")
    run("bash", "-euc", f"{preamble}\n{commands}", cwd=folder)


@pytest.mark.parametrize(
    ("title", "results"),
    [
        ("Recipes", ["peptides.tsv"]),
        ("Tryptic", ["identified.idXML"]),
        ("Open", ["hits.tsv"]),
        ("Phosphosites", ["hits.tsv"]),
        ("HLA", ["peptides.tsv"]),
        ("Rescoring", ["mokapot.psms.txt"]),
        pytest.param("Percolator", ["percolator.tsv"], marks=needs(str(READERS / "python3"))),
        ("Another search engine", ["identified.idXML", "indexed.txt"]),
    ],
)
def test_recipe(sample, title, results):
    shutil.copy(sample.spectra, sample.folder / "run2.mzML")
    run("comet-ms", "-p", cwd=sample.folder)
    usual = (sample.folder / "comet.params.new").read_text()
    changed = re.sub(r"(?m)^(decoy_search|output_txtfile) = 0", r"\1 = 1", usual)
    (sample.folder / "comet.params").write_text(changed)
    follow(title, sample.folder, preamble=f"PATH='{READERS}':$PATH")
    for name in results:
        peptides = peptides_in(sample.folder / name)
        assert len(set(peptides) & set(IN_SAMPLE)) >= 0.95 * len(IN_SAMPLE)
        if name != "indexed.txt":
            assert len(peptides) <= 1.05 * len(IN_SAMPLE)
    if title in ("Rescoring", "Percolator"):
        # One hit of a spectrum is left, also of those that do not pass.
        spectra = [next(iter(row.values())) for row in read_table(sample.folder / results[0])]
        assert len({name.rpartition(":")[0] for name in spectra}) == len(spectra)


@needs(str(MS2RESCORE))
def test_ms2rescore_recipe(sample):
    # Its reader needs more of an mzML than the samples have.
    run("FileConverter", "-in", sample.spectra, "-out", sample.spectra)
    # MS²PIP would download its models, and these spectra have no real retention times.
    generators = "feature_generators = { basic = {}, ms2 = {} }"
    (sample.folder / "own.toml").write_text(f"[ms2rescore]\n{generators}\nwrite_report = false\n")
    options = "--config-file own.toml --disable-update-check --processes 1"
    preamble = f"""ms2rescore() {{ '{MS2RESCORE}' "$@" {options}; }}"""
    follow("MS²Rescore", sample.folder, preamble=preamble)
    rows = read_table(sample.folder / "rescored.tsv")
    assert len({row["spectrum_id"] for row in rows}) == len(rows)
    passed = [row for row in rows if float(row["qvalue"]) <= 0.01 and row["is_decoy"] == "False"]
    peptides = [re.sub(r"\[.*?]|/.*", "", row["peptidoform"]) for row in passed]
    assert len(set(peptides) & set(IN_SAMPLE)) >= 0.95 * len(IN_SAMPLE)
    assert len(peptides) <= 1.05 * len(IN_SAMPLE)
    # It has found each hit's spectrum, and the ions in it.
    assert all(float(row["rescoring:matched_y_ions"]) > 0 for row in passed)


def test_label_free_recipe(tmp_path, ecoli):
    examples = ecoli[0].parents[1]
    for name, number in (("run", 1), ("run2", 2), ("run3", 3)):
        (tmp_path / f"{name}.mzML").symlink_to(examples / f"BSA/BSA{number}.mzML")
    proteins = ecoli[1].with_name("crap.fasta").read_text()
    twin = re.search(r">sp\|ALBU_BOVIN[^>]*", proteins)[0].replace("ALBU_BOVIN", "TWIN")
    (tmp_path / "proteins.fasta").write_text(f"{proteins}\n{twin}")
    follow("Label-free quantities", tmp_path, tool_options="-preset ion_trap")
    assert_albumin_in_three_runs(tmp_path / "quantities.csv")
    accepted = {row["proteins"]: row["q_value"] for row in read_table(tmp_path / "proteins.tsv")}
    rows = read_table(tmp_path / "quantities.csv")
    found = {row["protein"].replace("/", ";"): row["q_value"] for row in rows}
    assert len(found) >= 3
    assert found.items() <= accepted.items()
    assert 0 < min(map(float, found.values())) <= max(map(float, found.values())) <= 0.01


def test_tmt_recipe(work):
    work.spectra = work.folder / "run.mzML"
    work.set_scans(tmt_scans())
    follow("TMT quantities", work.folder)
    assert_known_ratios(work.folder / "quantities.csv")


def test_reduction_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    whole, *reduced = benchmark("reduction", *files, "--count", "130")
    assert [row["database"] for row in reduced] == ["protein", "peptide"]
    assert int(whole["peptides"]) >= 104
    for row in reduced:
        assert percent(row["size"]) < 50
        assert int(row["shared peptides"]) >= 104


def test_rescoring_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    comet, plain = benchmark("rescoring", *files, "--count", "130", "--seeds", "0")
    assert int(comet["PSMs"]) >= 104
    assert percent(plain["of Comet's"]) >= 95


def test_entrapment_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra)
    # The next test has the default selection.
    quick = ("-learn", "off", "-selection:scope", "search")
    rows = benchmark("entrapment", *files, "--seeds", "2", "--", *quick)
    assert len(rows) == 10
    for row in rows:
        assert int(row["PSMs"]) >= 0.95 * len(IN_SAMPLE)
        if not row["road"].startswith("control"):
            assert percent(row["false share"]) <= 2 * percent(row["nominal FDR"]) + 1


def test_next_engine_benchmark(sample):
    files = ("--database", sample.database, "--spectra", sample.spectra, "--count", "200")
    rows = benchmark("next-engine", *files, "--seeds", "2", "--levels", "protein", "--no-sage")
    copies = [row for row in rows if row["parameters"] == "the copy"]
    assert (len(rows), len(copies)) == (4, 2)
    for row in copies:
        assert int(row["PSMs"]) >= 170
        assert percent(row["false share"]) <= 2 * percent(row["nominal FDR"]) + 1


def test_real_spectra_give_as_many_psms_as_comet_and_proteins_as_mokapot(tmp_path, data):
    references = sum(len(read_table(path)) for path in data.glob("hek293_*.tsv"))
    inputs = ("-in", *sorted(data.glob("hek293_*.mzML")), "-database", data / "human.fasta")
    outputs = ("-out_pin", "a.pin", "-out_report", "a.html", "-out_proteins", "a.tsv")
    output = run(TOOL, *inputs, *outputs, "-threads", 2, cwd=tmp_path)
    assert "Warning" not in output
    assert int(re.search(r"1% FDR: +(\d+) spectra", output)[1]) >= 0.95 * references
    groups = read_table(tmp_path / "a.tsv")
    assert sum(row["decoy"] == "0" and float(row["q_value"]) <= 0.01 for row in groups) >= 331

    run("mokapot", "a.pin", cwd=tmp_path)
    rows = read_table(tmp_path / "mokapot.psms.txt")
    assert sum(float(row["mokapot q-value"]) <= 0.01 for row in rows) >= references
