"""The error rates of the first hits, in the table, the idXML and the log."""

import shutil
from xml.etree import ElementTree

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, mgf, noise_scans, scan_of

RATES = ("q_value", "pep", "peptide_q_value")


def q_value(score, rows):
    def fdr(least):
        labels = [row["decoy"] for row in rows if float(row["score"]) >= least]
        return (labels.count("1") + 1) / max(labels.count("0"), 1e-9)

    return min(1, *(fdr(float(row["score"])) for row in rows if float(row["score"]) <= score))


def test_shifted_and_unshifted_hits_have_their_own_fdr(work):
    shifted = [scan_of(peptide, shift=203.079) for peptide in PEPTIDES[:30]]
    work.set_scans([*map(scan_of, PEPTIDES[:120]), *shifted, *noise_scans(60)])
    result = work.search("-precursor:mode", "open", "-threads", 2)
    first = [row for row in result.rows if row["rank"] == "1"]
    for row in first:
        alike = [other for other in first if (other["shift"] == "0") == (row["shift"] == "0")]
        assert float(row["q_value"]) == pytest.approx(q_value(float(row["score"]), alike))
    assert not any(row[rate] for row in result.rows if row["rank"] != "1" for rate in RATES)
    passed = sum(float(row["q_value"]) <= 0.01 and row["decoy"] == "0" for row in first)
    assert passed >= 120
    assert f"1% FDR:   {passed} spectra and " in result.output


def test_all_inputs_share_one_fdr_and_each_idxml_has_its_part(work):
    work.set_scans([*map(scan_of, PEPTIDES[:60]), *noise_scans(30)])
    inputs = [work.spectra, shutil.copy(work.spectra, work.folder / "second.mzML")]
    outputs = [work.folder / "1.idXML", work.folder / "2.idXML"]
    run(TOOL, "-in", *inputs, "-database", work.database, "-out", *outputs, "-out_tsv", work.table)
    first = [row for row in read_table(work.table) if row["rank"] == "1"]
    # Neither file has the hundred hits that 1% needs.
    assert sum(float(row["q_value"]) <= 0.01 for row in first) >= 120
    hits = [
        {parameter.get("name"): parameter.get("value") for parameter in hit}
        for path in outputs
        for hit in ElementTree.parse(path).iterfind(".//PeptideIdentification/PeptideHit[1]")
    ]
    for name in (*RATES, "proforma"):
        assert [hit[name] for hit in hits] == [row[name] for row in first]


def test_without_decoys_there_are_none(work):
    result = work.search("-decoys:mode", "off")
    assert {row[rate] for row in result.rows for rate in RATES} == {""}
    assert "q_value" not in result.idxml.read_text()
    assert "FDR" not in result.output


def test_noise_gets_the_e_values_that_it_should(work):
    work.set_scans(noise_scans(400))
    scores = map(float, work.search("-precursor:mode", "off").best("score"))
    # With an e-value below 0.1: a tenth, if they are calibrated.
    assert sum(score > 1 for score in scores) < 0.15 * 400


def test_scans_and_titles_are_carried_along(work):
    assert work.search().best("scan") == list("12345")
    work.spectra.write_text(mgf([scan_of(PEPTIDES[0])]).replace("TITLE=", "SCANS=77\nTITLE==a\t"))
    result = work.search()
    assert (result.best("scan"), result.best("title")) == (["77"], ["'=a\\tscan 1"])
