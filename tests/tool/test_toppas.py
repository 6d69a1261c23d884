"""The installed tool as a node of TOPPAS, whose workflows ExecutePipeline runs."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import REPOSITORY, TOOL, needs, run
from installation import OPENMS_DATA, hits_in, install, needs_build_tree, run_apart
from quantities import assert_albumin_in_three_runs, assert_known_ratios, tmt_scans
from reference import describe, options_in

pytestmark = [needs_build_tree, needs("ExecutePipeline")]


@pytest.fixture
def prefix(tmp_path):
    return install(tmp_path)


def example(prefix, name):
    return prefix / f"share/peptideprefilter/workflows/{name}.toppas"


def identify(prefix, workflow, results="identified/*.idXML"):
    folder = prefix.parent
    command = ("ExecutePipeline", "-in", workflow, "-out_dir", folder)
    launcher = prefix / "bin/with-peptideprefilter"
    run_apart(launcher, *command, cwd=folder, env={"QT_QPA_PLATFORM": "offscreen"})
    return sorted(folder.glob(f"TOPPAS_out/{results}"))


def with_inputs(path, *files_by_node):
    """A copy of the workflow. An input node keeps its files if it is given none."""
    workflow = ElementTree.parse(path)
    lists = workflow.findall(".//ITEMLIST[@name='file_names']")
    for node, files in zip(lists, files_by_node, strict=True):
        if files:
            node[:] = [ElementTree.Element("LISTITEM", value=str(file)) for file in files]
    workflow.write(path.with_name("own.toppas"))
    return path.with_name("own.toppas")


@pytest.mark.usefixtures("ecoli")
@pytest.mark.parametrize(
    ("name", "engine"),
    [("identify", "PeptidePrefilter"), ("reduce_and_search", "SimpleSearchEngine")],
)
@pytest.mark.parametrize("is_released", [False, True], ids=["installed", "of the first release"])
def test_an_example_workflow_identifies_at_one_percent(prefix, name, engine, is_released):
    workflow = example(prefix, name)
    if is_released:
        shutil.copy(REPOSITORY / f"tests/released/format_1/{name}.toppas", workflow)
    (result,) = identify(prefix, workflow)
    assert f'search_engine="{engine}"' in result.read_text()
    assert 'score_type="q-value"' in result.read_text()
    q_values = [float(hit.get("score")) for hit in hits_in(result)]
    # Comet identifies 77 of the 139 spectra. Nearly all pass if the decoys are taken for targets.
    assert 20 <= len(q_values) <= 90
    assert max(q_values) <= 0.01


@pytest.mark.usefixtures("ecoli")
def test_simple_search_engines_fdr_holds_with_the_databases_own_tag(prefix):
    workflow = example(prefix, "reduce_and_search")
    text = workflow.read_text()
    assert text.count('name="string" value="DECOY_"') == 1
    workflow.write_text(text.replace('name="string" value="DECOY_"', 'name="string" value="rev_"'))
    (result,) = identify(prefix, workflow)
    assert 20 <= len(hits_in(result)) <= 90


def test_a_workflow_takes_several_runs_and_one_database(prefix, work):
    runs = [work.spectra, shutil.copy(work.spectra, work.folder / "zweiter Lauf.mzML")]
    results = identify(prefix, with_inputs(example(prefix, "identify"), runs, [work.database]))
    assert [len(hits_in(result)) for result in results] == [5, 5]


def test_the_label_free_workflow_quantifies_albumin(prefix, ecoli):
    # The example's own database is far larger, and has the same albumin.
    workflow = with_inputs(
        example(prefix, "label_free"), [], [ecoli[1].with_name("crap.fasta")], []
    )
    (table,) = identify(prefix, workflow, "quantities/*")
    assert_albumin_in_three_runs(table)


def test_the_tmt_workflow_gives_back_known_ratios(prefix, work):
    work.set_scans(tmt_scans())
    workflow = with_inputs(example(prefix, "tmt"), [work.spectra], [work.database])
    (table,) = identify(prefix, workflow, "quantities/*")
    assert_known_ratios(table)


def test_the_node_has_all_options_for_its_editor(prefix):
    workflow = ElementTree.parse(example(prefix, "identify"))
    node = workflow.find(".//ITEM[@value='PeptidePrefilter']/../NODE[@name='parameters']")
    shown = [(option.name, option.description, option.values) for option in options_in(node)]
    assert shown == [(o.name, o.description, o.values) for o in describe(TOOL).options]


def test_the_entry_for_openms_3_6_is_where_the_launcher_says(prefix):
    variable = ("printenv", "OPENMS_TOOL_REGISTRY_PATH")
    folder = Path(run(prefix / "bin/with-peptideprefilter", *variable).strip()).resolve()
    assert folder == prefix.resolve() / "share/OpenMS/TOOLS"
    (table,) = folder.glob("*.tsv")
    # ToolHandler skips comments, and needs a name and a category.
    ((name, category),) = (
        line.split("\t") for line in table.read_text().splitlines() if not line.startswith("#")
    )
    assert (name, bool(category)) == (TOOL.name, True)


def test_openms_lists_the_tool_once_it_is_installed(prefix, tmp_path):
    # A tool's help has this heading if it is on the list that TOPPAS shows.
    listed = "Common TOPP options"
    assert listed in run(prefix / "bin/with-peptideprefilter", "env", TOOL, "--help")

    for name in ("CHEMISTRY", "CV", "SCHEMAS"):
        (prefix / "share/openms" / name).symlink_to(OPENMS_DATA / name)
    beside_openms = {"OPENMS_DATA_PATH": str(prefix / "share/openms")}
    assert listed in run(TOOL, "--help", env=beside_openms)
    # Neither of these may list it a second time.
    run(prefix / "bin/with-peptideprefilter", "env", TOOL, "--help", env=beside_openms)
    run(TOOL, "-write_ctd", tmp_path, env=beside_openms)
    assert (tmp_path / "PeptidePrefilter.ctd").exists()
