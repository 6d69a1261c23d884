"""The Snakemake workflow in share/workflow."""

import gzip
import json
import os
import sys
from xml.etree import ElementTree

import pytest

import cohort
import samples
from harness import PATH, REPOSITORY, TOOL, needs, run

WORKFLOW = REPOSITORY / "share/workflow"
AWKWARD = "a b;$(touch x)`touch x`'\"&<{run}*,é"
needs_workflow = needs("snakemake", "CometAdapter", "comet-ms")

# Notes each run's call of the tool. The first two wait for each other, to show that they overlap.
SPY = """#!/bin/bash
[[ $* == *-out_settings* ]] && exec "$TOOL" "$@"
echo "${{CUDA_VISIBLE_DEVICES:-all}} $*" >> "$CALLS"
for _ in {{1..600}}; do
  (($(wc -l < "$CALLS") >= {together})) && exec "$TOOL" "$@"
  sleep 0.1
done
exit 1
"""


class Study:
    """Run number i holds the ten peptides of protein i."""

    def __init__(self, folder, names, together=1, **config):
        self.spectra = folder / AWKWARD
        self.results = folder / "the results"
        self.spectra.mkdir()
        self.results.mkdir()
        self.names = names
        for index in range(len(names)):
            self.write_run(index)
        database = self.spectra / f"{AWKWARD}.fasta"
        database.write_text(samples.fasta(samples.PROTEINS))
        self.config = {
            "spectra": str(self.spectra),
            "database": str(database),
            "threads": 1,
            "memory_mb": 1000,
            "fdr": 0.1,
            **config,
        }
        spy = folder / "PeptidePrefilter"
        spy.write_text(SPY.format(together=together))
        spy.chmod(0o755)
        self.log = folder / "calls"
        self.env = {"PATH": f"{folder}:{PATH}", "CALLS": str(self.log), "TOOL": str(TOOL)}

    def write_run(self, index):
        peptides = samples.PEPTIDES[10 * index : 10 * index + 10]
        text = samples.mzml([samples.scan_of(peptide) for peptide in peptides]).encode()
        name = self.names[index]
        (self.spectra / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)

    def snakemake(self, *options, expect=0):
        (self.results / "config.json").write_text(json.dumps(self.config))
        command = ("snakemake", "-s", WORKFLOW / "Snakefile", "--configfile", "config.json")
        return run(*command, *options, cwd=self.results, env=self.env, expect=expect)

    def calls(self, option):
        """The value of an option in each call of the tool."""
        lines = [line.split() for line in self.log.read_text().splitlines()]
        return [words[words.index(option) + 1] for words in lines]

    def assert_all_identified(self):
        hits = list(ElementTree.parse(self.results / "identified.idXML").iter("PeptideHit"))
        expected = samples.PEPTIDES[: 10 * len(self.names)]
        assert sorted(hit.get("sequence") for hit in hits) == sorted(expected)
        assert all(float(hit.get("score")) <= self.config["fdr"] for hit in hits)
        assert 'name="file_origin"' in (self.results / "identified.idXML").read_text()


def accessions(path):
    return [line[1:].split()[0] for line in path.read_text().splitlines() if line[0] == ">"]


def join(folder, *selections, tag="DECOY_", expect=0):
    paths = [folder / f"{index}.fasta" for index in range(len(selections))]
    for path, selection in zip(paths, selections, strict=True):
        path.write_text(selection if isinstance(selection, str) else samples.fasta(selection))
    out = folder / "joined.fasta"
    command = (sys.executable, WORKFLOW / "join.py", "--decoy-tag", tag, "--out", out)
    output = run(*command, *paths, expect=expect)
    return output if expect else out.read_text()


@needs_workflow
def test_a_cohort_on_two_gpus_resumes_after_a_failure(tmp_path):
    names = [f"{AWKWARD}.mzML", "broken.mzML", "packed.mzML.gz"]
    study = Study(tmp_path, names, together=2, gpus=2, prefilter={"engine": "cpu"})
    (study.spectra / "broken.mzML").write_text("<mzML")

    # Cores for three jobs, so only the GPUs hold the third back.
    study.snakemake("--cores", 3, "--keep-going", expect=1)
    devices = study.calls("-gpu:device")
    assert sorted(devices[:2]) == ["0", "1"]
    assert devices[2:] in (["0"], ["1"])
    assert "broken.mzML" in (study.results / "logs/prefilter/broken.log").read_text()
    assert not (study.results / "reduced.fasta").exists()

    # What only changes the speed does not make finished work stale.
    study.write_run(1)
    study.config.update(gpus=1, memory_mb=2000)
    study.snakemake("--cores", 2)
    assert study.calls("-in")[3:] == ["inputs/broken.mzML"]
    assert study.calls("-memory:host_mb") == ["750", "750", "750", "1650"]
    assert study.calls("-ini") == ["learned.ini"] * 4
    assert study.calls("-learn") == ["calibration"] * 4
    study.assert_all_identified()
    kept = accessions(study.results / "reduced.fasta")
    targets = [name for name in kept if not name.startswith("DECOY_")]
    assert {"P0", "P1", "P2"} <= set(targets)
    assert sorted(kept) == sorted(targets + [f"DECOY_{name}" for name in targets])
    assert not list(tmp_path.rglob("x"))


@needs_workflow
def test_peptides_of_one_file_without_a_gpu(tmp_path):
    study = Study(tmp_path, ["a.mzML"], gpus=0, level="peptide", search_tool="SimpleSearchEngine")
    study.config["prefilter"] = {"decoys:string": "{$x}", "modifications:variable": []}
    study.snakemake("--cores", 1)
    assert study.calls("-engine") == ["cpu"]
    assert f"DECOY_P0:1-{len(samples.PEPTIDES[0])}" in accessions(study.results / "reduced.fasta")
    study.assert_all_identified()


@needs_workflow
def test_comet_takes_its_own_parameters_without_its_own_decoys(tmp_path):
    run("comet-ms", "-p", cwd=tmp_path)
    own = tmp_path / "comet.params.new"
    own.write_text(own.read_text().replace("decoy_search = 0", "decoy_search = 1"))
    study = Study(tmp_path, ["a.mzML"], gpus=0, level="peptide", comet_parameters=str(own))
    study.config["prefilter"] = {"learn": "off"}
    study.snakemake("--cores", 1)
    assert 'name="decoy_search" value="0"' in (study.results / "searches/a.pep.xml").read_text()
    study.assert_all_identified()


@pytest.mark.skipif("PREFILTER_TEST_SLURM" not in os.environ, reason="run by tests/slurm.sh")
def test_slurm_gets_the_requests_and_a_killed_job_is_resumed(tmp_path):
    names = [f"{AWKWARD}.mzML", "killed.mzML"]
    study = Study(tmp_path, names, together=2, gpus=2, threads=2)
    study.config["prefilter"] = {"engine": "cpu", "learn": "calibration"}
    # As at a time limit, the job gets no chance to tell Snakemake.
    killer = tmp_path / "killer"
    killer.write_text(
        '#!/bin/bash\n[[ $2 == */killed.mzML ]] && scancel "$SLURM_JOB_ID" && sleep 60\n'
        f'exec "{TOOL}" "$@"\n'
    )
    killer.chmod(0o755)
    profile = ("--profile", WORKFLOW / "slurm")
    partition = ("--set-resources", "prefilter:sbatch=--partition=gpu")

    study.env["TOOL"] = str(killer)
    study.snakemake(*profile, *partition, expect=1)
    visible = [line.split()[0] for line in study.log.read_text().splitlines()]
    assert sorted(visible) == ["0", "1"]
    assert study.calls("-gpu:device") == ["0", "0"]
    assert study.calls("-threads") == ["2", "2"]
    assert study.calls("-memory:host_mb") == ["750", "750"]

    study.env["TOOL"] = str(TOOL)
    study.snakemake(*profile, *partition)
    assert study.calls("-in")[2:] == ["inputs/killed.mzML"]
    study.assert_all_identified()

    jobs = run("squeue", "--noheader", "--states=all", "--format=%j %T %P %c %m %b").splitlines()
    assert sorted(job for job in jobs if "gpu" in job) == [
        f"prefilter {state} gpu 2 1000M gres:gpu:1"
        for state in ("CANCELLED", "COMPLETED", "COMPLETED")
    ]
    assert sum(job.startswith("search COMPLETED main 2 1000M") for job in jobs) == 2


def test_the_join_is_a_union_in_an_order_that_ignores_files_and_labels(tmp_path):
    first = {"B two words": "CCK", "A": "GAK", "DECOY_B two words": "AAK", "DECOY_A": "WAK"}
    second = {"A": "GAK", "DECOY_A": "WAK", "A twin": "HHK"}
    joined = join(tmp_path, first, "", second)
    assert joined == join(tmp_path, second, first)
    assert joined.splitlines()[1::2] == ["GAK", "HHK", "WAK", "AAK", "CCK"]
    assert set(joined.splitlines()[::2]) == {f">{header}" for header in first | second}


def test_the_join_gives_decoys_the_usual_prefix(tmp_path):
    assert join(tmp_path, {"A": "AK", "A_x": "CK"}, tag="_x") == ">A\nAK\n>DECOY_A\nCK\n"


@pytest.mark.parametrize(
    ("selection", "message"),
    [("", "nothing was selected"), (">A\nAK\n", "needs decoys"), ("AK\n", "not a FASTA file")],
)
def test_the_join_refuses(tmp_path, selection, message):
    assert message in join(tmp_path, selection, expect=1)


def test_chance_keeps_no_more_of_the_database_for_more_files(tmp_path):
    for files in (1, 7, 1000):
        assert 1 - (1 - cohort.share_of_one_file(0.2, files)) ** files == pytest.approx(0.2, 1e-4)
    config = Study(tmp_path, ["a.mzML", "b.mzML"], chance_share=0.75).config
    assert "chance_share 0.5" in cohort.read_settings(config).prefilter_options
    assert "share 0.75" in cohort.read_settings({**config, "planned_files": 1}).prefilter_options


def test_runs_have_distinct_names(tmp_path):
    study = Study(tmp_path, ["a b.mzML", "a_b.mzml", "a+b.mzML", "._a_b.mzML"])
    assert len(cohort.read_settings(study.config).runs) == 3
    (study.spectra / "a_b.mzML.gz").touch()
    with pytest.raises(cohort.SettingError, match="both be the run 'a_b'"):
        cohort.read_settings(study.config)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"gpu": 2}, "no setting 'gpu'"),
        ({"spectra": None}, "'spectra' is missing"),
        ({"spectra": WORKFLOW}, "no .mzML"),
        ({"database": WORKFLOW}, "not a file"),
        ({"gpus": [0, 1]}, "whole number"),
        ({"fdr": 5}, "at most 1"),
        ({"level": "peptide"}, "SimpleSearchEngine"),
        ({"prefilter": "-enzyme Lys-C"}, "must map"),
        ({"prefilter": {"gpu:device": 1}}, "set 'gpus'"),
        ({"prefilter": {"decoys:mode": "off"}}, "needs decoys"),
        ({"prefilter": {"precursor:mode": False}}, "in quotes"),
        ({"search": {"Search:decoys": True}}, "understate"),
        ({"search": {"default_params_file": "comet.params"}}, "comet_parameters"),
    ],
)
def test_bad_settings_are_refused(tmp_path, setting, message):
    with pytest.raises(cohort.SettingError, match=message):
        cohort.read_settings(Study(tmp_path, ["a.mzML"], **setting).config)
