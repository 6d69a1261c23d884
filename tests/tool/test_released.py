"""What was stored with the first release still works, and still gives its results.

The files in tests/released were written by that release. Only descriptions and the long lists of
choices were taken out.
"""

from pathlib import Path

import pytest

from harness import read_table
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
