"""Pickles and forks, as multiprocessing makes them."""

import ctypes
import multiprocessing
import pickle
import threading

import pytest

import peptideprefilter as pp
from samples import PEPTIDES, PROTEINS, mgf, scan_of, tryptic_peptides

SCANS = [scan_of(peptide) for peptide in PEPTIDES[:5]]


def copy_of(value):
    return pickle.loads(pickle.dumps(value))


def in_forked_child(work):
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=lambda: writer.send(work()))
    child.start()
    try:
        assert reader.poll(30), "the child hangs, or has failed"
        return reader.recv()
    finally:
        child.kill()
        child.join()


def test_spectra_survive_pickling(tmp_path):
    lines = "SCANS=7\nION_MOBILITY=0.9\nIONMODE=negative\nPEPMASS=600.3 1 3+\nEND IONS"
    (tmp_path / "run.mgf").write_text(mgf(SCANS).replace("END IONS", lines))
    spectra = pp.Spectra.read(tmp_path / "run.mgf")
    database = pp.Database(PROTEINS, precursor_mode="open")
    tables = []
    for source in (spectra, copy_of(spectra)):
        with pytest.warns(pp.SearchWarning, match="negative polarity"):
            tables.append(database.search(source))
    assert tables[0].equals(copy_of(tables[1]), check_metadata=True)
    assert set(tables[1]["precursor_number"].to_pylist()) == {1, 2}


def test_a_database_survives_pickling(work, monkeypatch):
    monkeypatch.chdir(work.folder)
    for proteins in (iter([work.database.name]), PROTEINS):
        database = pp.Database(proteins, top_hits=2, preset=iter(["phospho"]))
        monkeypatch.chdir("/")
        copy = copy_of(database)
        assert copy.search(work.spectra).equals(database.search(work.spectra), check_metadata=True)


def test_a_fork_while_another_thread_searches_harms_neither_process(work):
    # Lists this deep make batches short, so that some hits are in the spool when the fork comes.
    database = pp.Database(PROTEINS, top_hits=10_000)
    first = pp.Spectra(list(pp.Spectra.read(work.spectra)) * 200)
    expected = database.search([first, work.spectra])
    started, may_end = threading.Event(), threading.Event()

    class Held(pp.Spectra):
        """The search asks for the list when the run's turn has come."""

        def __getattribute__(self, name):
            if name == "_list":
                started.set()
                may_end.wait()
            return super().__getattribute__(name)

    def search_and_flush():
        # As exit() would, which multiprocessing skips.
        ctypes.CDLL(None).fflush(None)
        return database.search(work.spectra)

    held, hits = pp.Spectra.read(work.spectra), []
    held.__class__ = Held
    thread = threading.Thread(target=lambda: hits.append(database.search([first, held])))
    thread.start()
    try:
        assert started.wait(60)
        of_child = in_forked_child(search_and_flush)
    finally:
        may_end.set()
        thread.join()
    assert hits[0].equals(expected)
    assert of_child.equals(database.search(work.spectra))


def test_a_child_reads_mzml_after_its_parent_has(work):
    work.set_scans([scan_of(peptide) for peptide in tryptic_peptides(300)])
    assert len(pp.Spectra.read(work.spectra)) == 300
    assert in_forked_child(lambda: len(pp.Spectra.read(work.spectra))) == 300
