"""Every file of -database has decoys, whatever the others have, and the outputs name each."""

from xml.etree import ElementTree

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, fasta, scan_of

BAD_OPTION = 6
PROTEOME = {f"P{i}": PEPTIDES[i] for i in range(4)}
BAIT = {"BAIT": PEPTIDES[4]}


def decoys_of(proteins, name="DECOY_{}"):
    return {name.format(key): sequence[-2::-1] + "K" for key, sequence in proteins.items()}


def search(work, files, *options, expect=0):
    paths = [work.folder / f"part{i}.fasta" for i in range(len(files))]
    for path, proteins in zip(paths, files, strict=True):
        path.write_text(fasta(proteins))
    inputs = ("-in", work.spectra, "-database", *paths)
    return run(TOOL, *inputs, "-out_tsv", work.table, *options, expect=expect)


@pytest.mark.parametrize("name", ["DECOY_{}", "rev_{}", "{}_REVERSED"])
def test_a_file_without_decoys_gets_them_with_the_others_tag(work, name):
    work.set_scans([scan_of(BAIT["BAIT"])])
    output = search(work, [BAIT, PROTEOME | decoys_of(PROTEOME, name)])
    assert "5 targets, 4 decoys from the database" in output
    assert "1 generated for the files without decoys" in output
    hits = [(row["proteins"], row["decoy"]) for row in read_table(work.table)]
    assert hits[:2] == [("BAIT", "0"), (name.format("BAIT"), "1")]


def test_the_reduced_database_pairs_a_target_with_its_added_decoy(work):
    work.set_scans([scan_of(BAIT["BAIT"])])
    reduced = work.folder / "reduced.fasta"
    search(work, [PROTEOME | decoys_of(PROTEOME), BAIT], "-out_fasta", reduced)
    assert {word for word in reduced.read_text().split() if ">" in word} == {">BAIT", ">DECOY_BAIT"}


@pytest.mark.parametrize("name", ["DECOY_{}", "DECOY_other_{}"])
def test_a_file_of_decoys_serves_its_file_of_targets_only(work, name):
    files = [PROTEOME, decoys_of(PROTEOME, name)]
    assert "4 targets, 4 decoys from the database\n" in search(work, files)
    assert "1 generated for the files" in search(work, [BAIT, *files])


def test_files_with_different_tags_are_refused_unless_decoys_are_generated(work):
    files = [PROTEOME | decoys_of(PROTEOME), BAIT | decoys_of(BAIT, "rev_{}")]
    message = search(work, files, expect=BAD_OPTION)
    assert "part1.fasta' have the tag 'rev_'" in message
    assert "-decoys:mode generate" in message
    assert "5 targets, 5 generated decoys" in search(work, files, "-decoys:mode", "generate")


def test_pepxml_names_each_file(work):
    search(work, [PROTEOME, BAIT], "-out", work.folder / "hits.pepXML")
    (summary,) = ElementTree.parse(work.folder / "hits.pepXML").findall(".//{*}search_summary")
    paths = [
        summary.find("{*}search_database").get("local_path"),
        summary.find("{*}parameter[@name='search_database_2']").get("value"),
    ]
    assert paths == [str(work.folder / f"part{i}.fasta") for i in range(2)]
