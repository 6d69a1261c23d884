"""Compares the tool followed by Comet with Comet alone, on the same decoys."""

import argparse
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import experiment
from common import Commands, print_header, print_row, read_fasta, without_isoleucine
from fdr import accepted, identified_peptides, with_q_values
from programs import Words


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("reduction", help="Comet on the reduced and the whole database")
    experiment.add_arguments(parser)
    parser.add_argument("--levels", nargs="+", choices=experiment.LEVELS, default=experiment.LEVELS)
    parser.add_argument(
        "--top-hits", nargs="+", type=int, default=[100], help="candidates that may be selected"
    )
    parser.set_defaults(run=compare)


def residues(database: Path) -> int:
    return sum(len(sequence) for _, sequence in read_fasta(database))


def count_absent(peptides: Iterable[str], database: Path) -> int:
    text = without_isoleucine(" ".join(sequence for _, sequence in read_fasta(database)))
    return sum(peptide not in text for peptide in peptides)


def compare(arguments: argparse.Namespace) -> None:
    print_header(
        [
            *("database", "top hits", "spectra", "size"),
            *("PSMs", "peptides", "shared peptides", "not selected"),
            *("tool seconds", "Comet seconds", "CPU seconds", "times faster"),
        ]
    )
    with experiment.start(arguments) as trial:
        whole = trial.whole_database(arguments.database)
        psms, alone = trial.comet(whole)
        expected = identified_peptides(psms)

        for level, top_hits in [("whole", "-"), *product(arguments.levels, arguments.top_hits)]:
            database, steps = whole, [alone]
            if level != "whole":
                database = trial.folder / "reduced.fasta"
                options: dict[str, str | Words] = {
                    "-out_fasta": [database],
                    "-out_fasta_level": level,
                    "-report:top_hits": str(top_hits),
                }
                selection = trial.prefilter(arguments.database, options)
                psms, search = trial.comet(database, level)
                steps = [selection, search]
            peptides = identified_peptides(psms)
            print_row(
                [
                    level,
                    top_hits,
                    trial.spectrum_count,
                    f"{residues(database) / residues(whole):.1%}",
                    len(accepted(with_q_values(psms))),
                    len(peptides),
                    len(peptides & expected),
                    count_absent(expected - peptides, database),
                    f"{sum(step.seconds for step in steps[:-1]):.1f}",
                    f"{steps[-1].seconds:.1f}",
                    f"{sum(step.cpu_seconds for step in steps):.1f}",
                    f"{alone.seconds / sum(step.seconds for step in steps):.1f}",
                ]
            )
