"""Benchmarks of PeptidePrefilter. doc/benchmarks.md and doc/identification.md explain them."""

import argparse
import importlib
import sys
from pathlib import Path

import chimeric
import crosslinks
import databases
import entrapment
import front_ends
import learning
import next_engine
import peers
import q_values
import recall
import reduction
import rescoring
import sample_sets
import selection
import sets
import shifts
import small_samples
import speed
import study
import wide
from programs import ProgramError


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 share/benchmark",
        description=__doc__,
        epilog="Arguments after -- go to the tool, for example: -- -engine cpu",
    )
    parser.add_argument(
        "--bin",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "build" / "bin",
        help="the folder with the programs (default: build/bin)",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        speed,
        front_ends,
        peers,
        recall,
        sets,
        learning,
        shifts,
        wide,
        q_values,
        small_samples,
        databases,
        study,
        reduction,
        selection,
        rescoring,
        entrapment,
        next_engine,
        crosslinks,
        chimeric,
    ):
        module.add_commands(commands)
    fit = commands.add_parser("fit", help="the weights of the calibrated score")
    sample_sets.add_arguments(fit)
    # Only this command needs NumPy.
    fit.set_defaults(run=lambda given: importlib.import_module("fit").print_models(given))

    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:split])
    arguments.tool_options = words[split + 1 :]
    try:
        arguments.run(arguments)
    except (ProgramError, OSError, ValueError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
