"""A search with its peptides, proteins and report, in memory."""

import dataclasses
import pathlib
from typing import Any

import pyarrow as pa
import pyarrow.csv

from ._files import scratch_folder
from ._search import Database, Proteins, search

# A column's cells may all be empty, or all look like numbers.
_TEXTS = ("peptide", "unmodified_peptide", "proforma", "proteins", "protein_group", "description")
_TYPES = {
    **dict.fromkeys([*_TEXTS, "site_probabilities"], pa.large_string()),
    **dict.fromkeys(["score", "q_value", "pep", "coverage"], pa.float32()),
}


@dataclasses.dataclass(frozen=True, repr=False)
class Results:
    hits: pa.Table
    peptides: pa.Table
    """With the columns of -out_peptides."""
    proteins: pa.Table
    """With those of -out_proteins."""
    report: str
    """The HTML page of -out_report."""


def _table(path: str) -> pa.Table:
    return pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(delimiter="\t"),
        convert_options=pyarrow.csv.ConvertOptions(column_types=_TYPES),
    )


def identify(spectra: object, database: Proteins | Database, **options: Any) -> Results:
    """As `search`, but also returns the peptides, the protein groups and the report."""
    with scratch_folder() as folder:
        peptides, proteins, report = (
            options.setdefault(name, f"{folder}/{name}")
            for name in ("out_peptides", "out_proteins", "out_report")
        )
        hits = search(spectra, database, **options)
        page = pathlib.Path(report).read_text(encoding="utf-8")
        return Results(hits, _table(peptides), _table(proteins), page)
