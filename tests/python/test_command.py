"""The command `peptideprefilter`, and the outputs of Python's functions."""

import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pyopenms
import pytest

import peptideprefilter as pp
from harness import TOOL, benchmark, read_table, run, streams
from samples import PEPTIDES, Scan, envelope, scan_of

COMMAND = (sys.executable, "-m", "peptideprefilter")
CANNOT_WRITE, BAD_OPTION = 5, 6


def command_of(work, *options):
    return (*COMMAND, *work.command(*options)[1:])


def test_every_output_is_the_tools(work):
    scans = []
    for peptide in PEPTIDES[:30]:
        scan = scan_of(peptide, isolation_reach=1.0, terms=((1002815, 0.9),))
        scans += [Scan(envelope(scan.mz, 2), level=1), scan]
    work.set_scans(scans)
    (script := work.folder / "command").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    script.chmod(0o755)
    files = ("--database", work.database, "--spectra", *[work.spectra] * 4)
    rows = benchmark("pip-outputs", "--command", script, *files, "--", "-threads", 1)
    assert len(rows) == 15
    assert {row["different"] for row in rows} == {"0"}
    assert all(int(row["lines"]) > 30 for row in rows if row["output"].startswith("hits"))


def test_its_ini_file_serves_the_tool_and_itself(work):
    ini, log = work.folder / "own.ini", work.folder / "log"
    options = ("-preset", "phospho", "-report:top_hits", 3, "-precursor:mode", "off")
    run(*COMMAND, "-write_ini", ini, "-write_ctd", work.folder, *options)
    assert ElementTree.parse(work.folder / "PeptidePrefilter.ctd").find("PARAMETERS/NODE")
    expected = work.search(*options).rows
    assert work.search("-ini", ini).rows == expected
    output = run(*command_of(work, "-ini", ini, "-log", log))
    assert [row["peptide"] for row in read_table(work.table)] == [r["peptide"] for r in expected]
    assert "Hits:     15 for 5 spectra" in output
    assert "Hits:     15 for 5 spectra" in log.read_text()

    ini.write_text(ini.read_text().replace('"top_hits" value="3"', '"top_hits" value="3x"'))
    with pytest.raises(pp.CorruptInput, match="'top_hits' is '3x', but needs a whole number"):
        pp.Database(work.database, ini=ini)


def test_a_failure_has_the_tools_message_and_exit_code(work):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    before = work.contents()
    for code, options in [(BAD_OPTION, ["-enzym"]), (CANNOT_WRITE, ["-precursor:mode", "off"])]:
        errors = {
            streams(*command, expect=code, preexec_fn=fill_disk)[1]
            for command in (work.command(*options), command_of(work, *options))
        }
        assert len(errors) == 1
        assert work.contents() == before


def test_ctrl_c_ends_it_at_once_and_leaves_nothing(work):
    script = """
import sys, time
from peptideprefilter import __main__, _idparquet
def stall(_):
    print("stalled", flush=True)
    time.sleep(60)
write = _idparquet.write
_idparquet.write = lambda path, _: write(path, stall)
sys.exit(__main__.main())"""
    work.idxml = work.folder / "hits.idparquet"
    before = set(work.folder.iterdir())
    with subprocess.Popen(
        [sys.executable, "-c", script, *work.command()[1:]],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"stalled\n" in iter(process.stdout)
        assert set(work.folder.iterdir()) > before
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT
    deadline = time.monotonic() + 10
    while set(work.folder.iterdir()) != before:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def loaded(path):
    (run_of_proteins,), spectra = pyopenms.FileHandler().loadIdentifications(str(path))
    return {hit.getAccession() for hit in run_of_proteins.getHits()}, [
        (
            (spectrum.getSpectrumReference(), spectrum.getRT(), spectrum.getMZ()),
            (str(hit.getSequence()), hit.getCharge(), hit.getScore()),
            (hit.getMetaValue("target_decoy"), hit.extractProteinAccessionsSet()),
        )
        for spectrum in spectra
        for hit in spectrum.getHits()
    ]


def test_idparquet_loads_as_the_idxml_and_replaces_only_its_own_kind(work):
    folder = work.folder / "hits.idparquet"
    options = {"precursor_mode": "off", "variable_masses": ["464.286 (W)"]}
    pp.search(work.spectra, work.database, out=folder, top_hits=1)
    for path in (folder, work.idxml):
        hits = pp.search(work.spectra, work.database, out=path, **options)
    assert loaded(folder) == loaded(work.idxml)
    assert len(loaded(folder)[1]) == hits.num_rows == 50

    (folder / "notes.txt").touch()
    with pytest.raises(pp.CannotWrite, match="no folder of Parquet tables"):
        pp.search(work.spectra, work.database, out=folder)
    work.idxml = work.folder / "other.idparquet"
    assert "the command peptideprefilter" in work.refusal(BAD_OPTION)


def test_functions_give_the_tools_proteins_and_reduced_database(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    work.set_scans([scan_of(PEPTIDES[0]), scan_of(PEPTIDES[10]), scan_of(PEPTIDES[50][2:])])
    tolerances = dict.fromkeys(["precursor_tol", "fragment_tol"], {"ppm": [-10, 10]})  # noqa: RUF024
    Path("sage.json").write_text(json.dumps({"database": {"enzyme": {}}, **tolerances}))
    tables = ("-out_peptides", "peptides.tsv", "-out_proteins", "proteins.tsv")
    reduction = ("-next_parameters", "sage.json", "-out_parameters", "copy.json")
    files = ("-in", work.spectra, "-database", work.database, "-out_fasta", "reduced.fasta")
    run(TOOL, *files, *tables, *reduction)
    expected = work.contents()

    outputs = {"out_fasta": "reduced.fasta", "out_parameters": "copy.json"}
    kept = pp.Database(work.database, next_parameters="sage.json")
    for spectra, database, options in [
        (work.spectra, work.database, {"next_parameters": "sage.json"}),
        (pp.Spectra.read(work.spectra), kept, {}),
    ]:
        for path in outputs.values():
            os.remove(path)
        results = pp.identify(spectra, database, **options, **outputs)
        assert work.contents() == expected
        for table, name in ((results.peptides, "peptide"), (results.proteins, "proteins")):
            rows = read_table(Path(name.rstrip("s") + "s.tsv"))
            assert table[name].to_pylist() == [row[name] for row in rows] != []
        assert results.report.lower().startswith("<!doctype html>")

    with pytest.raises(pp.InvalidOption, match="would replace"):
        kept.search(work.spectra, out_fasta=work.database)
    with pytest.raises(TypeError, match="belong to a search"):
        pp.Database(work.database, out_fasta="reduced.fasta")
