"""Counts the identifications that the candidates give without a second search."""

import argparse

import experiment
from common import Commands, print_header, print_row, read_table
from fdr import accepted, own_targets, with_q_values


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("rescoring", help="the tool's score and mokapot beside Comet")
    experiment.add_arguments(parser)
    parser.add_argument("--seeds", type=int, default=3, help="runs of mokapot")
    parser.set_defaults(run=count_psms)


def count_psms(arguments: argparse.Namespace) -> None:
    with experiment.start(arguments) as trial:
        table, pin = trial.folder / "hits.tsv", trial.folder / "hits.pin"
        trial.prefilter(arguments.database, {"-out_tsv": [table], "-out_pin": [pin]})
        comet, _ = trial.comet(trial.whole_database(arguments.database))
        results = {
            "Comet": with_q_values(comet),
            "PeptidePrefilter": own_targets(read_table(table)),
        }
        for seed in range(1, arguments.seeds + 1):
            results[f"mokapot, seed {seed}"] = trial.mokapot(pin, seed)

    counts = {method: len(accepted(psms)) for method, psms in results.items()}
    print_header(["method", "PSMs", "of Comet's"])
    for method, count in counts.items():
        print_row([method, count, f"{count / counts['Comet']:.1%}" if counts["Comet"] else "-"])
