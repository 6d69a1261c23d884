"""What was stored with the first release still works, and still gives its results.

The files in tests/released were written by that release. Only descriptions and the long lists of
choices were taken out.
"""

from pathlib import Path

import pytest

from harness import TOOL, read_table, run
from samples import PEPTIDES, scan_of

RELEASED = Path(__file__).parents[1] / "released"


def search(work, mode):
    work.set_scans([scan_of(peptide) for peptide in PEPTIDES[:8]])
    options = ("-precursor:mode", mode, "-report:top_hits", 3)
    work.search("-ini", RELEASED / "defaults.ini", *options, "-out_pin", work.folder / "hits.pin")


@pytest.mark.parametrize("mode", ["closed", "open"])
def test_its_ini_file_gives_its_tables_with_every_column_in_place(work, mode):
    search(work, mode)
    for kind in ("tsv", "pin"):
        stored = read_table(RELEASED / f"{mode}.{kind}")
        rows = read_table(work.folder / f"hits.{kind}")
        assert [{name: row[name] for name in stored[0]} for row in rows] == stored
        assert [name for name in rows[0] if name in stored[0]] == list(stored[0])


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
