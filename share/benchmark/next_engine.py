"""Checks the FDR of engines that run -out_parameters, from files that ask for their own decoys."""

import argparse
import importlib
import json
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path

import experiment
from common import Commands, print_header, print_row, read_fasta, write_fasta
from entrapment import NOMINAL_FDRS, interval_cells, with_traps
from fdr import DECOY_TAG, Psm, accepted, with_q_values

SAGE = {
    "database": {
        "enzyme": {"missed_cleavages": 2, "min_len": 7, "max_len": 40, "restrict": "P"},
        "static_mods": {"C": 57.021464},
        "variable_mods": {"M": [15.994915]},
        "decoy_tag": DECOY_TAG,
        "generate_decoys": True,
    },
    "precursor_tol": {"ppm": [-20, 20]},
    "fragment_tol": {"ppm": [-20, 20]},
    "isotope_errors": [0, 1],
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("next-engine", help="false discoveries through -out_parameters")
    experiment.add_arguments(parser)
    parser.add_argument("--seeds", type=int, default=10, help="shuffled databases")
    parser.add_argument("--levels", nargs="+", choices=experiment.LEVELS, default=experiment.LEVELS)
    parser.add_argument("--no-sage", action="store_true", help="only Comet, which needs no sagepy")
    parser.add_argument("--background", type=Path, help="proteins of which each seed gets a part")
    parser.set_defaults(run=measure)


def run_comet(trial: experiment.Experiment, parameters: Path) -> list[Psm]:
    rows, _ = experiment.run_comet_with(f"-P{parameters}", trial.spectra, trial.folder)
    return experiment.comet_psms(rows)


def run_sage(trial: experiment.Experiment, parameters: Path) -> list[Psm]:
    # Only this engine needs sagepy, which remarks on each modification by mass.
    with redirect_stdout(None):
        psms: list[Psm] = importlib.import_module("sage_from_file").search(
            parameters, trial.spectra
        )
    return psms


def targets_of(path: Path) -> list[tuple[str, str]]:
    return [entry for entry in read_fasta(path) if not entry[0].startswith(DECOY_TAG)]


def with_own_decoys(copy: Path, reduced: Path) -> Path:
    """The mistake that the copy guards against. It shows that the test can fail."""
    write_fasta(reduced, targets_of(reduced))
    text = copy.read_text().replace("decoy_search = 0", "decoy_search = 1")
    copy.write_text(text.replace('"generate_decoys": false', '"generate_decoys": true'))
    return copy


def measure(arguments: argparse.Namespace) -> None:
    proteins = targets_of(arguments.database)
    # The decoys of the same proteins are one draw, which no number of seeds averages.
    background = targets_of(arguments.background) if arguments.background else []
    known = set(proteins)
    background = [entry for entry in background if entry not in known]
    runs = defaultdict(list)
    with experiment.start(arguments) as trial:
        database, reduced, copy, sage = (
            trial.folder / name for name in ("trapped.fasta", "reduced.fasta", "copy", "sage.json")
        )
        comet = {**trial.comet_settings, "decoy_search": 1}
        engines = {"Comet": (experiment.write_comet_parameters(comet, trial.folder), run_comet)}
        is_plain = arguments.search == "tryptic" and not arguments.ion_trap
        if is_plain and not arguments.no_sage:
            sage.write_text(json.dumps(SAGE))
            engines["Sage"] = (sage, run_sage)
        for seed in range(1, arguments.seeds + 1):
            others = background[seed - 1 :: arguments.seeds]
            write_fasta(database, with_traps(proteins + others, seed))
            for engine, (own, search) in engines.items():
                for level in arguments.levels:
                    files = {"-next_parameters": [own], "-out_parameters": [copy]}
                    trial.prefilter(
                        database, {**files, "-out_fasta": [reduced], "-out_fasta_level": level}
                    )
                    roads = {"the copy": search(trial, copy)}
                    roads["control: own decoys"] = search(trial, with_own_decoys(copy, reduced))
                    for road, psms in roads.items():
                        for fdr in NOMINAL_FDRS:
                            found = accepted(with_q_values(psms), fdr)
                            runs[engine, level, road, fdr].append(found)

    names = ["engine", "level", "parameters", "nominal FDR", "PSMs", "false share"]
    print_header([*names, "95% interval"])
    for (engine, level, road, fdr), lists in runs.items():
        print_row([engine, level, road, f"{fdr:.0%}", *interval_cells(lists)])
