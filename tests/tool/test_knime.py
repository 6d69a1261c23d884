"""The tool's description for KNIME, and the plugin folder of Generic KNIME Nodes."""

from xml.etree import ElementTree
from zipfile import ZipFile

from harness import REPOSITORY, TOOL, needs, read_table, run
from installation import (
    BUILD,
    OPENMS_DATA,
    hits_in,
    needs_build_tree,
    run_apart,
    run_in_build_tree,
    without_openms,
)
from reference import options_in
from samples import PEPTIDES


def settings_in(path):
    return dict(line.split("=", 1) for line in path.read_text().splitlines())


@needs("xmllint")
def test_the_ctd_needs_no_set_up_and_is_valid(tmp_path):
    run(TOOL, "-write_ctd", tmp_path, env={"CUDA_VISIBLE_DEVICES": "", "TMPDIR": str(tmp_path)})
    (ctd,) = tmp_path.iterdir()
    assert ctd.name == "PeptidePrefilter.ctd"
    run("xmllint", "--noout", "--nonet", "--schema", OPENMS_DATA / "SCHEMAS/CTD_0_3.xsd", ctd)


def test_a_ctd_that_cannot_be_written(tmp_path):
    missing = tmp_path / "missing"
    assert "missing" in run(TOOL, "-write_ctd", missing, expect=5)
    assert "TMPDIR" in run(TOOL, "-write_ctd", tmp_path, env={"TMPDIR": "/dev/null"}, expect=5)


@needs_build_tree
@needs("zip")
def test_the_payload_runs_as_the_node_would_run_it(work):
    run_in_build_tree("cmake", "--build", ".", "--target", "knime_plugin")
    plugin = BUILD / "knime"
    ctd = ElementTree.parse(plugin / "descriptors/PeptidePrefilter.ctd")
    properties = settings_in(plugin / "plugin.properties")
    assert properties["pluginVersion"] == ctd.getroot().get("version")
    assert (plugin / "LICENSE").read_text() == (REPOSITORY / "LICENSE").read_text()
    assert all((plugin / name).read_text().strip() for name in ("COPYRIGHT", "DESCRIPTION"))
    assert (plugin / "contributing-plugins").is_dir()
    assert {"category.png", "PeptidePrefilter.png"} <= {p.name for p in plugin.glob("icons/*")}

    # The node gives every output a file of its type, and passes the whole description as the INI.
    known = (plugin / "descriptors/mime.types").read_text().split()
    files = {"in": work.spectra, "database": work.database}
    for option in options_in(ctd.find("PARAMETERS/NODE/NODE")):
        if (formats := option.item.get("supported_formats")) and option.name != "next_parameters":
            extensions = formats.replace("*.", "").split(",")
            assert set(extensions) <= set(known)
            file = files.setdefault(option.name, work.folder / f"{option.name}.{extensions[0]}")
            is_list = option.item.tag == "ITEMLIST"
            entry = ElementTree.SubElement(option.item, "LISTITEM") if is_list else option.item
            entry.set("value", str(file))
    ctd.find(".//ITEM[@name='top_hits']").set("value", "1")
    ctd.write(work.folder / "params.ini")

    root = work.folder / "payload"
    with ZipFile(plugin / "payload/binaries_lnx_64.zip") as payload:
        payload.extractall(root)
    (program,) = root.rglob("PeptidePrefilter")
    program.chmod(0o755)
    variables = settings_in(root / "binaries.ini")
    environment = {name: value.replace("$ROOT", str(root)) for name, value in variables.items()}
    command = (program, "-ini", "params.ini")
    run_apart(*command, cwd=work.folder, env=environment, hide=without_openms())

    assert all(file.stat().st_size > 0 for file in files.values())
    assert [row["peptide"] for row in read_table(files["out_tsv"])] == PEPTIDES[:5]
    assert len(hits_in(files["out"])) == 5
    assert (root / "licenses/sources.tsv").exists()
