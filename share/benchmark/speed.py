"""Times an engine alone, and the whole command."""

import argparse
import tempfile
from pathlib import Path

from common import Commands, add_inputs, print_header, print_row
from programs import run, with_defaults
from workloads import WORKLOADS, write_multiplied, write_repeated


def add_commands(commands: Commands) -> None:
    engine = commands.add_parser("engine", help="an engine alone, transfers included")
    engine.add_argument("workload", choices=["uniform", "human", "nonspecific"])
    engine.set_defaults(run=time_engine)
    command = commands.add_parser("command", help="the whole command, from mzML to idXML")
    command.add_argument("workload", choices=list(WORKLOADS))
    command.add_argument("--times", type=int, default=1, help="make the database so much larger")
    command.add_argument(
        "--distinct-precursors", action="store_true", help="give each copy another precursor mass"
    )
    command.set_defaults(run=time_command)
    for parser in (engine, command):
        add_inputs(parser, required=parser is command)
        parser.add_argument("--count", type=int, default=100_000, help="spectra to search")
        parser.add_argument("--repeats", type=int, default=3, help="runs; the median counts")


def time_engine(arguments: argparse.Namespace) -> None:
    program = arguments.bin / "PeptidePrefilterBenchmark"
    shared = {"-threads": "0", "-repeats": str(arguments.repeats)}
    if arguments.workload == "uniform":
        runs = {"-": with_defaults({**shared, "-uniform": []}, arguments.tool_options)}
    elif not arguments.database or not arguments.spectra:
        raise ValueError("this workload needs --database and --spectra")
    else:
        workload = WORKLOADS[arguments.workload]
        options = {
            **shared,
            **workload.options,
            "-in": arguments.spectra,
            "-database": [arguments.database],
            "-spectra": str(arguments.count),
            "-report:top_hits": str(workload.engine_top_hits),
        }
        runs = {
            mode: with_defaults({**options, "-precursor:mode": mode}, arguments.tool_options)
            for mode in arguments.modes or workload.modes
        }

    labels = ["engine", "spectra", "seconds", "spectra per second", "checksum"]
    print_header(["mode", *labels, "peak MB"])
    for mode, words in runs.items():
        result = run([program, *words])
        print_row([mode, *map(result.line, labels), round(result.peak_megabytes)])


def time_command(arguments: argparse.Namespace) -> None:
    workload = WORKLOADS[arguments.workload]
    with tempfile.TemporaryDirectory() as folder:
        spectra = Path(folder, "spectra.mzML")
        write_repeated(arguments.spectra, arguments.count, spectra, arguments.distinct_precursors)
        database = arguments.database
        if arguments.times > 1:
            database = Path(folder, "proteins.fasta")
            write_multiplied(arguments.database, arguments.times, database)
        options = {
            **workload.options,
            "-in": [spectra],
            "-database": [database],
            "-out": [Path(folder, "hits.idXML")],
            "-threads": "0",
        }
        print_header(["mode", "engine", "plan", "peptides", "seconds", "peak MB", "stages"])
        for mode in arguments.modes or workload.modes:
            words = with_defaults({**options, "-precursor:mode": mode}, arguments.tool_options)
            results = [
                run([arguments.bin / "PeptidePrefilter", *words]) for _ in range(arguments.repeats)
            ]
            median = sorted(results, key=lambda result: result.seconds)[len(results) // 2]
            print_row(
                [
                    mode,
                    median.line("Engine"),
                    median.line("Plan"),
                    median.line("Peptides").split()[0],
                    f"{median.seconds:.2f}",
                    round(max(result.peak_megabytes for result in results)),
                    median.line("Seconds"),
                ]
            )
