"""The benchmark command, and the recall that it measures."""

import importlib

import pytest

from harness import REPOSITORY, benchmark, needs, percent, read_table
from samples import PEPTIDES, noise_scans, scan_of

PLAIN = ("-learn", "off", "-chimeric:max_peptides", "1")


@pytest.mark.parametrize(
    ("mode", "top_10", "top_100"), [("closed", 99, 99), ("open", 98, 99), ("off", 98, 99)]
)
def test_recall_on_orbitrap_spectra(data, mode, top_10, top_100):
    (row,) = benchmark(
        *("recall", "--database", data / "human.fasta", "--modes", mode),
        *("--spectra", *sorted(data.glob("hek293_*.mzML"))),
        *("--reference", *sorted(data.glob("hek293_*.tsv"))),
        # Learning and further peptides are the same in every mode.
        *("--", *(() if mode == "closed" else PLAIN)),
    )
    assert row["identifications"] == "564"
    assert percent(row["top 10"]) >= top_10
    assert percent(row["top 100"]) >= top_100


def test_modified_peptides_are_found_with_and_without_discovery(data):
    rows = benchmark("shifts", "--folder", data, "--", *PLAIN)
    assert [row["references"] for row in rows] == ["136", "428"] * 2
    least_first = (80, 99, 93, 99)
    assert all(percent(row["top 1"]) >= least for row, least in zip(rows, least_first, strict=True))
    for found in ("Carbamidomethyl (C)", "Oxidation (M)", "Deamidated (N)"):
        assert found in rows[2]["shifts"]


def test_recall_on_ion_trap_spectra(data, ecoli):
    spectra, database, options = ecoli
    (row,) = benchmark(
        *("recall", "--database", database, "--spectra", spectra, "--modes", "closed"),
        *("--reference", data / "ecoli_small.tsv", "--", *options),
    )
    assert percent(row["top 10"]) >= 97


def test_the_files_command_times_every_case(work):
    inputs = ("--database", work.database, "--spectra", work.spectra)
    rows = benchmark("files", *inputs, "--count", "4", "--repeats", "1")
    assert [float(row["seconds"]) > 0 for row in rows] == [True] * 8


@pytest.mark.parametrize("workload", ["human", "nonspecific"])
def test_speed_commands_run_a_workload(work, workload):
    inputs = ("--database", work.database, "--spectra", work.spectra, "--modes", "closed")
    words = (workload, *inputs, "--count", "40", "--repeats", "1")
    assert benchmark("engine", *words)[0]["spectra"] == "40"
    assert (
        benchmark("command", *words, "--times", "2", "--", "-out_tsv", work.table)[0]["mode"]
        == "closed"
    )
    assert len({row["native_id"] for row in read_table(work.table)}) == 40
    unfiltered = ("-out_tsv", work.table, "-precursor:mode", "off")
    benchmark("command", *words, "--distinct-precursors", "--", *unfiltered)
    assert len({row["precursor_mz"] for row in read_table(work.table)}) == 40


@pytest.mark.parametrize(("right", "least", "most"), [(50, 0, 0), (120, 120, 125)])
def test_the_other_programs_get_the_fdr_of_the_tool(work, monkeypatch, right, least, most):
    monkeypatch.syspath_prepend(REPOSITORY / "share/benchmark")
    fdr = importlib.import_module("fdr")
    work.set_scans([*map(scan_of, PEPTIDES[:right]), *noise_scans(200)])
    rows = work.search("-report:top_hits", 1, "-precursor:mass_tolerance", 500).rows
    assert {row["decoy"] for row in rows} == {"0", "1"}
    targets = fdr.with_q_values(
        fdr.Psm("", (fdr.DECOY_TAG if row["decoy"] == "1" else "",), -float(row["score"]))
        for row in rows
    )
    own = sorted(psm.doubt for psm in fdr.own_targets(rows))
    assert sorted(psm.doubt for psm in targets) == pytest.approx(own)
    assert least <= len(fdr.accepted(targets)) <= most


@needs("comet-ms")
def test_peers_each_identify_real_spectra(work, data):
    pytest.importorskip("sagepy")
    present = {row["proteins"].split(";")[0] for row in read_table(data / "hek293_2.tsv")}
    entries = (data / "human.fasta").read_text()[1:].split("\n>")
    work.database.write_text("".join(f">{e}\n" for e in entries if e.split()[0] in present))
    inputs = ("--database", work.database, "--spectra", data / "hek293_2.mzML", "--count", "200")
    rows = benchmark("peers", *inputs, "--modes", "closed")
    assert [row["program"].split(",")[0] for row in rows] == ["PeptidePrefilter", "Sage", "Comet"]
    assert all(int(row["PSMs at 1% FDR"].split()[0]) > 100 for row in rows)
