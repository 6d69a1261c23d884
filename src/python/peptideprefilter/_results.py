"""A search with its peptides, proteins and report, in memory."""

import dataclasses
import pathlib
from typing import Any

import pyarrow as pa

from ._files import scratch_folder
from ._search import Database, Proteins, tables_of_search


@dataclasses.dataclass(frozen=True, repr=False)
class Results:
    hits: pa.Table
    peptides: pa.Table
    """With the columns of -out_peptides."""
    proteins: pa.Table
    """With those of -out_proteins."""
    report: str
    """The HTML page of -out_report."""


def identify(spectra: object, database: Proteins | Database, **options: Any) -> Results:
    """As `search`, but also returns the peptides, the protein groups and the report."""
    with scratch_folder() as folder:
        # The pipeline makes only what an output shows.
        for name in ("out_proteins", "out_report"):
            options[name] = options.get(name) or f"{folder}/{name}"
        hits, peptides, proteins = tables_of_search(spectra, database, True, **options)
        page = pathlib.Path(options["out_report"]).read_text(encoding="utf-8")
        return Results(hits, peptides, proteins, page)
