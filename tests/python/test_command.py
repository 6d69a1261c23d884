"""The command `peptideprefilter`, and the outputs of Python's functions."""

import gzip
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
from samples import PEPTIDES, PROTEINS, Scan, envelope, scan_of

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
    run(*COMMAND, "-write_ini", ini, "-write_ctd", work.folder, *options, "-in", "é试 &1.mzML")
    ctd = ElementTree.parse(work.folder / "PeptidePrefilter.ctd").find("PARAMETERS/NODE")
    for tree in (ctd, ElementTree.parse(ini)):
        assert tree.find(".//*[@name='in']/LISTITEM").get("value") == "é试 &1.mzML"
        stubs = tree.find(".//*[@name='stubs']")
        assert (stubs.get("type"), len(stubs)) == ("double", 0)
        assert [float(end) for end in stubs.get("restrictions").split(":")] == [-1e4, 1e4]
    expected = work.search(*options).rows
    assert work.search("-ini", ini).rows == expected
    output = run(*command_of(work, "-ini", ini, "-log", log))
    assert [row["peptide"] for row in read_table(work.table)] == [r["peptide"] for r in expected]
    assert "Hits:     15 for 5 spectra" in output
    assert "Hits:     15 for 5 spectra" in log.read_text()

    text = ini.read_text(encoding="utf-8")
    japanese = text.replace("UTF-8", "Shift_JIS").replace('value="DECOY_"', 'value="試_"')
    ini.write_bytes(gzip.compress(japanese.encode("shift_jis", "xmlcharrefreplace")))
    assert "試_" in pp.Database(work.database, ini=ini).options.values()
    for number in ("3x", "1_0"):
        ini.write_bytes(
            text.replace('"top_hits" value="3"', f'"top_hits" value="{number}"').encode()
        )
        with pytest.raises(pp.CorruptInput, match=f"'top_hits' is '{number}', but needs a whole"):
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


def test_outputs_clash_with_files_from_any_folder_and_not_with_names(work, monkeypatch):
    monkeypatch.chdir(work.folder.parent)
    database = pp.Database(work.database.relative_to(work.folder.parent))
    spectra = pp.Spectra.read(work.spectra.rename(work.folder / "run").relative_to(Path.cwd()))
    monkeypatch.chdir(work.folder)
    for outputs in ({"out_fasta": work.database.name}, {"out_tsv": "run"}):
        with pytest.raises(pp.InvalidOption, match="would replace"):
            database.search(spectra, **outputs)
    database.search(spectra, out="hits.mzid")
    assert f'location="{work.database.as_uri()}"' in Path("hits.mzid").read_text()

    hits = pp.search(list(spectra), PROTEINS, out_fasta="sequences", out_tsv="spectra")
    assert len(read_table(Path("spectra"))) == hits.num_rows
    assert Path("sequences").read_text().startswith(">")


def test_identify_has_plain_text_and_the_same_types_without_rows(work):
    database = pp.Database({f"-{header}": sequence for header, sequence in PROTEINS.items()})
    unnamed = {"out_report": None, "out_peptides": "", "out_proteins": None}
    results = pp.identify(work.spectra, database, **unnamed)
    assert results.proteins["proteins"][0].as_py() == "-P0"
    assert set(results.peptides["proteins"].to_pylist()) == {"-P0"}
    work.set_scans([])
    with pytest.warns(pp.SearchWarning):
        nothing = pp.identify(work.spectra, database)
    assert nothing.peptides == results.peptides.slice(0, 0)
    assert nothing.proteins == results.proteins.slice(0, 0)


def test_fdr_without_a_linker_points_to_report_fdr(work):
    with pytest.warns(pp.SearchWarning, match="report_fdr"):
        pp.Database(work.database, fdr=0.01)
    with pytest.raises(pp.InvalidOption, match="report_fdr"):
        pp.Database(work.database, fdr=0.2)
    assert pp.Database(work.database, preset="dsso", fdr=0.2).options["crosslink_fdr"] == 0.2
