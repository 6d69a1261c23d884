"""Checks the tool's own q-values with false targets that it cannot tell from true ones."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import sample_sets
from common import Commands, print_header, print_row, read_fasta, write_fasta
from entrapment import NOMINAL_FDRS, interval_cells, with_traps
from fdr import DECOY_TAG, Psm
from programs import Words
from recall import search

_DISCOVERY: dict[str, Words] = {**sample_sets.NO_MODIFICATIONS, "-modifications:discover": []}
SEARCHES: dict[str, dict[str, Words]] = {
    "closed": {},
    "closed with discovery": _DISCOVERY,
    "open": {"-precursor:mode": ["open"], **sample_sets.NO_MODIFICATIONS},
    "open with discovery": {"-precursor:mode": ["open"], **_DISCOVERY},
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("q-values", help="false discoveries against the tool's q-values")
    sample_sets.add_arguments(parser)
    parser.add_argument("--searches", nargs="+", choices=list(SEARCHES), default=list(SEARCHES))
    parser.add_argument("--seeds", type=int, default=10, help="shuffled databases")
    parser.set_defaults(run=measure)


def measure(arguments: argparse.Namespace) -> None:
    arguments.sets = arguments.sets or [sample_sets.HEK293]
    print_header(["set", "search", "hits", "nominal FDR", "PSMs", "false share", "95% interval"])
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "trapped.fasta")
        for sample in sample_sets.load_sets(arguments, Path(folder)):
            proteins = list(read_fasta(sample.database))
            runs = defaultdict(list)
            for seed in range(1, arguments.seeds + 1):
                write_fasta(database, with_traps(proteins, seed))
                inputs: dict[str, Words] = {
                    "-in": sample.spectra,
                    "-database": [database],
                    "-report:top_hits": ["1"],
                }
                for name in arguments.searches:
                    rows = search(arguments, {**sample.options, **SEARCHES[name], **inputs})
                    for kind in ["unshifted", "shifted"][: 2 if "open" in name else 1]:
                        psms = [
                            Psm("", targets_of(row["proteins"]), float(row["q_value"]))
                            for row in rows
                            if row["decoy"] == "0" and (row["shift"] != "0") == (kind == "shifted")
                        ]
                        for fdr in NOMINAL_FDRS:
                            runs[name, kind, fdr].append([p for p in psms if p.doubt <= fdr])
            for (name, kind, fdr), lists in runs.items():
                print_row([sample.name, name, kind, f"{fdr:.0%}", *interval_cells(lists)])


def targets_of(proteins: str) -> tuple[str, ...]:
    return tuple(protein for protein in proteins.split(";") if not protein.startswith(DECOY_TAG))
