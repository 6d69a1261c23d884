"""Spectra and databases in every form, bad input, threads, Ctrl-C, and the bare engine."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopenms
import pytest
from pyteomics import mgf as pyteomics_mgf
from pyteomics import mzml as pyteomics_mzml
from scipy import sparse

import peptideprefilter as pp
from samples import PEPTIDES, PROTEINS, mgf, noise_scans, scan_of, tryptic_peptides

SCANS = [scan_of(peptide) for peptide in PEPTIDES[:5]]
NAN = float("nan")


def spectrum_of(scan):
    return pp.Spectrum(*zip(*scan.peaks, strict=True), scan.mz, scan.charge)


def found(hits):
    return hits.select(["rank", "peptide", "charge", "score"])


def best(hits):
    return [hit["peptide"] for hit in hits.to_pylist() if hit["rank"] == 1]


@pytest.fixture(scope="module")
def database():
    return pp.Database(PROTEINS, precursor_mode="open")


def test_spectra_in_every_form_give_the_same_hits(work, database):
    import matchms

    expected = database.search(work.spectra)
    assert best(expected) == PEPTIDES[:5]
    peak_list = work.folder / "run.mgf"
    peak_list.write_text(mgf(SCANS))
    run = pyopenms.MSExperiment()
    pyopenms.MzMLFile().load(str(work.spectra), run)
    # Pyteomics goes by the names of terms, which the samples leave out.
    pyopenms.MzMLFile().store(str(work.spectra), run)
    mz, intensity = ([np.array(scan.peaks)[:, column] for scan in SCANS] for column in (0, 1))
    precursors = [scan.mz for scan in SCANS]
    offsets = np.cumsum([0, *map(len, mz)])
    padded = (
        np.array([np.pad(row, (0, 40 - len(row))) for row in rows]) for rows in (mz, intensity)
    )
    for spectra in (
        run,
        map(spectrum_of, SCANS),
        list(pp.Spectra.read(peak_list)),
        pyteomics_mgf.MGF(str(peak_list)),
        pyteomics_mzml.MzML(str(work.spectra)),
        [
            matchms.Spectrum(*arrays, {"precursor_mz": precursor, "charge": 2})
            for *arrays, precursor in zip(mz, intensity, precursors, strict=True)
        ],
        pp.Spectra.from_arrays(mz, intensity, precursors, 2),
        pp.Spectra.from_arrays(*padded, precursors, [2] * 5),
        pp.Spectra.from_arrays(
            np.concatenate(mz), np.concatenate(intensity), precursors, 2, offsets=offsets
        ),
    ):
        assert found(database.search(spectra)).equals(found(expected))
    assert found(database.search(spectrum_of(SCANS[0]))).equals(found(expected)[:10])


def test_a_database_of_sequences_or_of_peptides():
    whole = "AKAKAKAKGK"
    spectra = [spectrum_of(scan_of(peptide)) for peptide in (PEPTIDES[0], whole, "GDFK")]
    assert best(pp.Database.from_peptides([whole, "GDFK", *PEPTIDES]).search(spectra)) == [
        PEPTIDES[0],
        whole,
        "GDFK",
    ]
    listed = pp.Database.from_peptides(PEPTIDES, preset="hla", precursor_mode="off")
    found = listed.search(spectra).to_pylist()
    assert {hit["unmodified_peptide"] for hit in found if not hit["decoy"]} <= set(PEPTIDES)
    hits = pp.Database.from_sequences(PROTEINS.values()).search(spectra[0])
    assert hits["proteins"][0].as_py() == "protein_1"


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda db: db.search(pp.Spectrum([1, 2], [1], 500)), ValueError, "as many of each"),
        (lambda db: db.search(pp.Spectrum([[1]], [[1]], 500)), ValueError, "one dimension"),
        (lambda db: db.search(pp.Spectrum(["a"], [1], 500)), TypeError, "real numbers"),
        (lambda db: db.search(pp.Spectrum([1], [1], 500, 2.5)), ValueError, "whole numbers"),
        (lambda db: db.search(pp.Spectrum([1], [1], 500, 2**40)), ValueError, "charge"),
        (lambda db: db.search([1, 2]), TypeError, "not int"),
        (lambda db: db.search(None), TypeError, "not NoneType"),
        (lambda db: db.search("missing.mzML"), FileNotFoundError, "missing.mzML"),
        (lambda db: pp.search([], db, top_hits=1), TypeError, "options already"),
        (lambda _: pp.Spectra.from_arrays([1], [1], [500], offsets=[0, 2]), ValueError, "offsets"),
        (lambda _: pp.Spectra.from_arrays([[1]], [[1]], [500, 600]), ValueError, "each spectrum"),
        (lambda db: db.search([pp.Spectra(), pp.Spectra()]), ValueError, "`name` of its own"),
        (lambda _: pp.Database.from_peptides(["PEM[16]K"]), pp.CorruptInput, "the sequences"),
        (
            lambda _: pp.to_psm_utils(pp.search([], PROTEINS, preset="bs3")),
            ValueError,
            "not cross-links",
        ),
        (lambda _: pp.Database({}), ValueError, "at least one"),
        (lambda _: pp.Database({"P": "PEP7IDE"}), pp.CorruptInput, "'7' at position 4"),
        (lambda _: pp.Database({"P": "PEP\n>Q\nK"}), pp.CorruptInput, "one sequence"),
        (lambda _: pp.Database.from_peptides("PEPTIDE"), TypeError, "list of str"),
        (lambda _: pp.Database(PROTEINS, top_hit=1), TypeError, "'top_hits'"),
        (lambda _: pp.Database(PROTEINS, top_hits=1.5), pp.InvalidOption, "whole number"),
        (lambda _: pp.Database(PROTEINS, open_max=NAN), pp.InvalidOption, "open_max"),
        (lambda _: pp.Database(PROTEINS, variable="Phosho (S)"), pp.InvalidOption, "Phospho"),
        (
            lambda _: pp.Database(PROTEINS, enzyme_rule="(?<=[Z-A])"),
            pp.InvalidOption,
            "not a valid",
        ),
        (
            lambda _: pp.Database(PROTEINS, engine="gpu", gpu_device=99),
            pp.EngineError,
            "cannot run",
        ),
    ],
)
def test_bad_input_raises_its_cause(database, call, error, cause):
    with pytest.raises(error, match=cause):
        call(database)


def test_a_damaged_file_is_named_and_leaves_the_database_usable(work, database):
    work.spectra.write_text(work.spectra.read_text()[:-200])
    with pytest.raises(pp.CorruptInput, match=r"spectra\.mzML"):
        database.search(work.spectra)
    assert best(database.search(spectrum_of(SCANS[0]))) == PEPTIDES[:1]


def test_nan_and_empty_input_give_what_can_be_found(database):
    sound = spectrum_of(SCANS[0])
    spoilt = pp.Spectrum(
        [*sound.mz, NAN, 300, np.inf], [*sound.intensity, 5, NAN, 5], sound.precursor_mz, 2
    )
    columns = database.search(sound).column_names
    assert found(database.search(spoilt)).equals(found(database.search(sound)))
    for nothing in ([], pp.Spectrum([], [], 500), pp.Spectrum(sound.mz, sound.intensity, NAN, NAN)):
        with pytest.warns(pp.SearchWarning, match="no MS2 spectra"):
            hits = database.search(nothing)
        assert (hits.num_rows, hits.column_names) == (0, columns)


@pytest.mark.filterwarnings("error::peptideprefilter.SearchWarning")
def test_single_spectra_without_a_good_hit_give_no_warning():
    database = pp.Database(PROTEINS, precursor_mode="open")
    for scan in noise_scans(20):
        assert all(hit["score"] < 2 for hit in database.search(spectrum_of(scan)).to_pylist())


@pytest.mark.parametrize("keeps_index", [True, False])
def test_a_search_that_identifies_nothing_warns_at_the_callers_line(keeps_index):
    spectra = [spectrum_of(scan) for scan in noise_scans(1000)]
    with pytest.warns(pp.SearchWarning, match="are identified") as caught:
        if keeps_index:
            pp.Database(PROTEINS, precursor_mode="open").search(spectra)
        else:
            pp.search(spectra, PROTEINS, precursor_mode="open")
    assert {one.filename for one in caught if one.category is pp.SearchWarning} == {__file__}


def test_threads_share_a_database(database):
    spectra = [spectrum_of(scan_of(peptide)) for peptide in PEPTIDES]
    with ThreadPoolExecutor(4) as pool:
        assert [best(hits)[0] for hits in pool.map(database.search, spectra)] == PEPTIDES


@pytest.fixture
def ctrl_c():
    """Python ignores the signal when a shell has started it in the background."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_from_a_thread_that_runs_meanwhile_stops_a_search(threads, tmp_path):
    database = pp.Database.from_peptides(
        tryptic_peptides(20_000), precursor_mode="off", threads=threads
    )
    run = pp.Spectra(map(spectrum_of, noise_scans(1000)))
    # A search that is not stopped ends at this file, long before its hits fill the memory.
    last = tmp_path / "cut_off.mgf"
    last.write_text("BEGIN IONS\n")
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt) as stop:
        timer.start()
        database.search([run] * 300 + [last])
    assert stop.value.__context__ is None
    assert best(database.search(spectrum_of(SCANS[0]))) == PEPTIDES[:1]


def test_top_n_is_the_sorted_product():
    generator = np.random.default_rng(1)
    candidates = sparse.csr_array(generator.random((300, 50)) < 0.05)
    queries = sparse.csr_array(
        generator.integers(1, 4, (20, 50)) * (generator.random((20, 50)) < 0.05)
    )
    rows, scores = pp.top_n(candidates, queries, 40)
    product = (queries @ candidates.T).toarray()
    expected = np.argsort(-product, kind="stable")[:, :40]
    assert np.array_equal(scores, np.take_along_axis(product, expected, 1))
    assert np.array_equal(rows, np.where(scores > 0, expected, -1))

    assert pp.top_n(candidates[:0], queries, 3)[0].tolist() == [[-1] * 3] * 20
    for wrong in (queries * 0.5, queries * NAN, -queries, queries[:, :9], queries.toarray()):
        with pytest.raises((ValueError, TypeError), match="queries"):
            pp.top_n(candidates, wrong)
