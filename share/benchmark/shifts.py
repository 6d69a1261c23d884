"""Measures how well an open search finds peptides with modifications that it was not told of."""

import argparse
import tempfile
from pathlib import Path

import sample_sets
from common import Commands, print_header, print_row, read_table
from programs import Words
from recall import DEPTH_NAMES, ranks_of, recall_cells, search


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("shifts", help="open searches with no modification declared")
    sample_sets.add_arguments(parser)
    parser.set_defaults(run=measure)


def measure(arguments: argparse.Namespace) -> None:
    arguments.sets = arguments.sets or [sample_sets.HEK293]
    print_header(["set", "discovery", "peptides", "references", *DEPTH_NAMES, "shifts"])
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "shifts.tsv")
        for sample in sample_sets.load_sets(arguments, Path(folder)):
            options: dict[str, str | Words] = {
                **sample.options,
                **sample_sets.NO_MODIFICATIONS,
                "-in": sample.spectra,
                "-database": [sample.database],
                "-precursor:mode": "open",
                "-out_modifications": [table],
            }
            references = list(sample.references())
            for discovers in (False, True):
                flag: dict[str, Words] = {"-modifications:discover": []} if discovers else {}
                rows = search(arguments, {**options, **flag})
                shifts = ", ".join(
                    f"{row['name'] or row['shift']} ({row['residues']}) {row['count']}"
                    for row in read_table(table)
                )
                for kind in ("modified", "plain"):
                    wanted = [r for r in references if bool(r.modifications) == (kind != "plain")]
                    cells = recall_cells(ranks_of(((r.spectrum, r.peptide) for r in wanted), rows))
                    shown = shifts if kind == "modified" else ""
                    print_row([sample.name, "yes" if discovers else "no", kind, *cells, shown])
