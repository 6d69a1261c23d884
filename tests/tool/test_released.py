"""What was stored with earlier releases still works.

The files in tests/released/format_1 were written by commit e536c55, and those in format_2 by commit
ecac490. Only descriptions and the long lists of choices were taken out, and the rows of format_2's
tables, whose scores may improve.
"""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import linked_samples
from harness import TOOL, needs, read_table, run
from installation import hits_in, install, needs_build_tree
from quantities import assert_albumin_in_three_runs, assert_known_ratios, tmt_scans
from samples import PEPTIDES, mgf, scan_of
from test_toppas import identify, with_inputs

FORMAT_1 = Path(__file__).parents[1] / "released/format_1"
FORMAT_2 = FORMAT_1.with_name("format_2")


def search(work, mode):
    work.set_scans([scan_of(peptide) for peptide in PEPTIDES[:8]])
    options = ("-precursor:mode", mode, "-report:top_hits", 3)
    work.search("-ini", FORMAT_1 / "defaults.ini", *options, "-out_pin", work.folder / "hits.pin")


@pytest.mark.parametrize("mode", ["closed", "open"])
def test_its_ini_file_gives_its_tables_with_every_column_in_place(work, mode):
    search(work, mode)
    for kind in ("tsv", "pin"):
        stored = read_table(FORMAT_1 / f"{mode}.{kind}")
        rows = read_table(work.folder / f"hits.{kind}")
        assert [{name: row[name] for name in stored[0]} for row in rows] == stored
        assert [name for name in rows[0] if name in stored[0]] == list(stored[0])


def values_in(node, prefix=""):
    for child in node:
        name = f"{prefix}:{child.get('name')}"
        if child.tag == "NODE":
            yield from values_in(child, name)
        elif child.get("name") != "version":
            yield name, child.get("value", [item.get("value") for item in child])


def test_an_updated_ini_file_keeps_every_value(tmp_path):
    stored, updated = FORMAT_2 / "changed.ini", tmp_path / "tool.ini"
    run(TOOL, "-ini", stored, "-write_ini", updated)
    old, new = (dict(values_in(ElementTree.parse(path).getroot())) for path in (stored, updated))
    assert {name: new[name] for name in old} == old != {}


# How changed.ini differs from the defaults.
CHANGES = (
    *("-report:top_hits", 2, "-report:features", "-report:fragments", "-precursor:mode", "open"),
    *("-enzyme_rule", "(?<=[KR])", "-fragment:ion_types", "a", "b", "y"),
    *("-modifications:variable_masses", "114.04293 (K)", "-peptide:shortlist", "always"),
)


def test_a_changed_ini_file_acts_as_its_options_and_new_columns_come_last(work):
    stored = sorted(FORMAT_2.glob("out_*"))
    outputs = [word for path in stored for word in (f"-{path.stem}", work.folder / path.name)]
    command = (TOOL, "-in", work.spectra, "-database", work.database, "-test", *outputs)
    run(*command, *CHANGES)
    expected = work.contents()
    run(*command, "-ini", FORMAT_2 / "changed.ini")
    assert work.contents() == expected
    assert len(read_table(work.folder / "out_tsv.tsv")) == 5 * 2

    for path in stored:
        separator = "," if path.suffix == ".csv" else "\t"
        old, new = (
            file.read_text().splitlines()[0].split(separator)
            for file in (path, work.folder / path.name)
        )
        if path.suffix == ".pin":
            # Percolator takes the last two columns for the peptide and its proteins.
            assert new[-2:] == old[-2:]
            del old[-2:]
        assert new[: len(old)] == old, path.name


def run_workflow(work, name, results="identified/*.idXML", inputs=None):
    workflow = Path(shutil.copy(FORMAT_2 / f"{name}.toppas", work.folder))
    own = with_inputs(workflow, *(inputs or ([work.spectra], [work.database])))
    (result,) = identify(install(work.folder), own, results)
    return result


@needs_build_tree
@needs("ExecutePipeline")
class TestWorkflows:
    """Those of format_2. test_toppas.py runs those of format_1."""

    @pytest.mark.parametrize("name", ["identify", "reduce_and_search"])
    def test_identification(self, work, name):
        assert {hit.get("sequence") for hit in hits_in(run_workflow(work, name))} == {*PEPTIDES[:5]}

    def test_label_free(self, work, ecoli):
        inputs = ([], [ecoli[1].with_name("crap.fasta")], [])
        assert_albumin_in_three_runs(run_workflow(work, "label_free", "quantities/*", inputs))

    def test_tmt(self, work):
        work.set_scans(tmt_scans())
        assert_known_ratios(run_workflow(work, "tmt", "quantities/*"))

    @needs("XFDR")
    def test_crosslinks(self, work):
        a, b = linked_samples.PEPTIDES[1], linked_samples.PEPTIDES[10]
        work.set_proteins(linked_samples.PROTEINS)
        work.set_scans([linked_samples.pair_scan(a, 4, b, 8)])
        hit = hits_in(run_workflow(work, "crosslinks"))[0]
        beta = hit.find("UserParam[@name='sequence_beta']")
        assert {hit.get("sequence"), beta.get("value")} == {a, b}


def node(path, **items):
    xml = "".join(
        f'<ITEM name="{k}" value="{v}" type="{type(v).__name__}"/>' for k, v in items.items()
    )
    for name in reversed(path.split(":")):
        xml = f'<NODE name="{name}">{xml}</NODE>'
    return xml.replace('"str"', '"string"')


OWN = "PeptidePrefilter:1"


@pytest.mark.parametrize(
    ("nodes", "options"),
    [
        ([node("common", top_hits=2)], ()),
        ([node("common", top_hits=3), node(f"{OWN}:report", top_hits=2)], ()),
        (
            [node("common:PeptidePrefilter:report", top_hits=2), node(f"{OWN}:report", top_hits=3)],
            (),
        ),
        ([node(OWN, type="", top_hits=2)], ()),
        ([node(f"{OWN}:report", top_hits=0)], ("-report:top_hits", 2)),
    ],
)
def test_ini_files_written_by_hand_are_read_as_toppbase_read_them(work, nodes, options):
    ini = work.folder / "tool.ini"
    ini.write_text(f'<PARAMETERS version="1.7.0">{"".join(nodes)}</PARAMETERS>')
    assert len(work.search("-ini", ini, "-precursor:mode", "off", *options).rows) == 5 * 2


def test_an_empty_database_name_is_a_missing_option(work):
    run(TOOL, "-in", work.spectra, "-database", "", "-out_tsv", work.table, expect=7)


@pytest.mark.parametrize("preset", ["open", "bs3"])
def test_a_corrupt_input_leaves_the_outputs_of_those_before_it(work, preset):
    cut = work.folder / "cut.mzML"
    cut.write_text(work.spectra.read_text()[:-200])
    whole, first, second = (work.folder / f"{name}.idXML" for name in ("whole", "first", "second"))
    options = ("-database", work.database, "-preset", preset, "-test")
    run(TOOL, "-in", work.spectra, "-out", whole, *options)
    output = run(TOOL, "-in", work.spectra, cut, "-out", first, second, *options, expect=3)
    assert "cut.mzML" in output
    assert first.read_text() == whole.read_text()
    assert not second.exists()


def test_the_searched_part_of_a_corrupt_input_moves_no_error_rate(work):
    long = work.folder / "long.mgf"
    # More spectra than a batch holds.
    long.write_text(mgf([scan_of(PEPTIDES[0])]) * 20_000 + "BEGIN IONS\nPEPMASS=500\n100 1\n")
    whole, first, second = (work.folder / f"{name}.idXML" for name in ("whole", "first", "second"))
    options = ("-database", work.database, "-test")
    run(TOOL, "-in", work.spectra, "-out", whole, *options)
    run(TOOL, "-in", work.spectra, long, "-out", first, second, *options, expect=3)
    assert first.read_text() == whole.read_text()
