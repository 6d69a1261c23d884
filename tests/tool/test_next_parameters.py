"""-next_parameters and -out_parameters. tests/openms checks the meaning of each setting."""

import json
import re

import pytest

from harness import needs, run
from samples import PEPTIDES, scan_of

SAGE = {
    "database": {"enzyme": {"missed_cleavages": 1}, "variable_mods": {"N": [0.984016]}},
    "precursor_tol": {"ppm": [-10, 10]},
    "fragment_tol": {"da": [-0.02, 0.02]},
    "quant": {"tmt": None, "lfq_settings": {"spectral_angle": 0.7}},
    "mzml_paths": ["größe.mzML"],
}
BOTH = ("-next_parameters", "next.json", "-out_parameters", "copy.json")


def headers(work):
    return re.findall(r"(?m)^>(\S+)", (work.folder / "r.fasta").read_text())


def with_suffix_decoys(work):
    work.set_proteins({"A": "".join(PEPTIDES[:5]), "A_rev": "".join(PEPTIDES[5:10])})
    return ("-decoys:string", "_rev")


@needs("comet-ms", "FileConverter")
@pytest.mark.parametrize("level", ["protein", "peptide"])
def test_comet_runs_the_copy_from_anywhere_with_only_the_written_decoys(work, level):
    run("comet-ms", "-p", cwd=work.folder)
    own = work.folder / "comet.params.new"
    text = re.sub(r"(?m)^(decoy_search|output_txtfile) = 0", r"\1 = 1", own.read_text())
    own.write_text(text, encoding="utf-8-sig", newline="\r\n")
    work.set_scans([scan_of(PEPTIDES[0]), scan_of(PEPTIDES[5]), scan_of(PEPTIDES[1][:-1])])
    command = work.command(
        *("-next_parameters", own, "-out_parameters", "copy.params", "-out_fasta", "r.fasta"),
        *("-out_fasta_level", level, *with_suffix_decoys(work)),
    )
    output = run(*(word for word in command if word != "-test"), cwd=work.folder)
    assert "Next:     run Comet with copy.params" in output

    elsewhere = work.folder / "elsewhere"
    elsewhere.mkdir()
    run("FileConverter", "-in", work.spectra, "-out", elsewhere / "run.mzML")
    run("comet-ms", "-P../copy.params", "run.mzML", cwd=elsewhere)
    rows = [line.split("\t") for line in (elsewhere / "run.txt").read_text().splitlines()[2:]]
    proteins = {row[11]: row[15] for row in rows}
    assert proteins[PEPTIDES[0]].startswith("A")
    assert proteins[PEPTIDES[5]].startswith("_revA")
    assert {name for names in proteins.values() for name in names.split(",")} <= {*headers(work)}


def test_sages_file_serves_this_search_and_its_copy_changes_three_values(work):
    (work.folder / "next.json").write_text("// A note.\n" + json.dumps(SAGE), encoding="utf-16")
    work.set_proteins({"A": "ADEFNHLSTK" + PEPTIDES[0]})
    work.set_scans([scan_of("ADEFDHLSTK")])
    result = work.search(*BOTH, "-out_fasta", "r.fasta", cwd=work.folder)
    assert result.best() == ["ADEFN(Deamidated)HLSTK"]
    assert "-precursor:mass_tolerance 10" in re.search("Taken: .*", result.output)[0]
    assert headers(work) == ["A", "rev_A"]
    changes = {"fasta": "r.fasta", "decoy_tag": "rev_", "generate_decoys": False}
    copy = json.loads((work.folder / "copy.json").read_text())
    assert copy == {**SAGE, "database": {**SAGE["database"], **changes}}


def test_the_selection_covers_the_files_search_beside_other_options(work):
    (work.folder / "next.json").write_text(json.dumps(SAGE))
    work.set_proteins({"A": "ADEFNHLSTK", "B": PEPTIDES[0], "C": PEPTIDES[1]})
    work.set_scans([scan_of("ADEFNHLSTK"), scan_of(PEPTIDES[0])])
    options = (*BOTH[:2], "-out_fasta", "r.fasta", "-selection:scope", "search")
    result = work.search(*options, "-peptide:min_size", "12", cwd=work.folder)
    assert result.best() == [PEPTIDES[0]]
    assert headers(work) == ["A", "B", "rev_A", "rev_B"]


def test_the_summary_says_how_to_set_an_engine_without_its_file(work):
    options = ("-out_fasta", work.folder / "r.fasta", *with_suffix_decoys(work))
    output = work.search(*options).output
    assert re.search("Next: .* decoys, which end in _rev, and make none", output)
    assert "Warning: SimpleSearchEngine knows only" in output


@pytest.mark.parametrize(
    ("code", "options", "message"),
    [
        (6, ("-out_parameters", "copy.json", "-out_fasta", "r.fasta"), "needs -next_parameters"),
        (6, BOTH, "needs -out_fasta"),
        (6, (*BOTH, "-out_fasta", "r.fasta", "-decoys:mode", "off"), "needs the decoys"),
        (6, (*BOTH, "-preset", "bs3"), "does not search for pairs"),
        (6, ("-next_parameters", "f.params", *BOTH[2:], "-out_fasta", "#.fasta"), "ends at '#'"),
        (1, ("-next_parameters", "none.json"), "none.json"),
    ],
)
def test_a_copy_that_would_not_run_safely_is_refused(work, code, options, message):
    (work.folder / "next.json").write_text(json.dumps(SAGE))
    (work.folder / "f.params").write_text("search_enzyme_name_1 = x\nsearch_enzyme_cut_1 = K")
    assert message in work.refusal(code, *options, cwd=work.folder)
