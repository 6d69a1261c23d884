"""Checks the FDR of both roads with false targets that the programs cannot tell from true ones."""

import argparse
import math
import random
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import experiment
from common import Commands, print_header, print_row, read_fasta, write_fasta
from fdr import DECOY_TAG, Psm, accepted, with_q_values

TRAP_TAG = "TRAP_"
NOMINAL_FDRS = (0.01, 0.05)


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("entrapment", help="false discoveries against the nominal FDR")
    experiment.add_arguments(parser)
    parser.add_argument("--seeds", type=int, default=10, help="shuffled databases")
    parser.set_defaults(run=measure)


def with_traps(proteins: Sequence[tuple[str, str]], seed: int) -> Iterator[tuple[str, str]]:
    generator = random.Random(seed)
    for header, sequence in proteins:
        yield header, sequence
        yield TRAP_TAG + header, "".join(generator.sample(sequence, len(sequence)))


def shuffled_decoys(proteins: Sequence[tuple[str, str]], seed: int) -> list[tuple[str, str]]:
    """The tool's decoys of the real proteins are one draw, which no number of seeds averages.

    These differ by seed, and like the tool's keep the cuts of trypsin and each peptide's ends.
    """
    generator = random.Random(-seed)

    def shuffled(inside: re.Match[str]) -> str:
        return "".join(sorted(inside[0], key=lambda _: generator.random()))

    return [
        (DECOY_TAG + header, re.sub("(?<=[^KR])[^KR]{2,}", shuffled, sequence))
        for header, sequence in proteins
    ]


def false_share(psms: Sequence[Psm], wrong_per_trap: float = 2) -> float:
    """For each hit among the traps, about one more is hidden among the real proteins."""
    return wrong_per_trap * sum(psm.is_only_in(TRAP_TAG) for psm in psms) / max(len(psms), 1)


def margin(values: Sequence[float]) -> float:
    """Half the 95% confidence interval of the mean, with a series for Student's t."""
    z, freedom = statistics.NormalDist().inv_cdf(0.975), len(values) - 1
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return t * statistics.stdev(values) / math.sqrt(len(values))


def interval_cells(lists: Sequence[Sequence[Psm]], wrong_per_trap: float = 2) -> list[object]:
    """The mean number of PSMs, their mean false share and its interval."""
    if len(lists) < 2:
        raise ValueError("a confidence interval needs --seeds 2 or more")
    shares = [false_share(psms, wrong_per_trap) for psms in lists]
    mean, reach = statistics.fmean(shares), margin(shares)
    interval = f"{max(mean - reach, 0):.2%} to {mean + reach:.2%}"
    return [round(statistics.fmean(map(len, lists))), f"{mean:.2%}", interval]


def run_roads(trial: experiment.Experiment, database: Path, seed: int) -> dict[str, list[Psm]]:
    idxml, pin, proteins, peptides, targets = (
        trial.folder / name
        for name in ("hits.idXML", "hits.pin", "proteins.fasta", "peptides.fasta", "targets.fasta")
    )
    trial.prefilter(database, {"-out": [idxml], "-out_pin": [pin], "-out_fasta": [proteins]})
    trial.prefilter(database, {"-out_fasta": [peptides], "-out_fasta_level": "peptide"})
    write_fasta(targets, (e for e in read_fasta(peptides) if not e[0].startswith(DECOY_TAG)))
    return {
        "Comet on proteins": with_q_values(trial.comet(proteins)[0]),
        "Comet on peptides": with_q_values(trial.comet(peptides, "peptide")[0]),
        "FalseDiscoveryRate": trial.false_discovery_rate(idxml),
        "mokapot": trial.mokapot(pin, seed),
        # The mistake that the reduced database guards against. It shows that the test can fail.
        "control: fresh decoys": with_q_values(trial.comet(targets, "peptide", own_decoys=True)[0]),
    }


def measure(arguments: argparse.Namespace) -> None:
    proteins = [e for e in read_fasta(arguments.database) if not e[0].startswith(DECOY_TAG)]
    runs = defaultdict(list)
    with experiment.start(arguments) as trial:
        database = trial.folder / "trapped.fasta"
        for seed in range(1, arguments.seeds + 1):
            write_fasta(database, with_traps(proteins, seed))
            for road, psms in run_roads(trial, database, seed).items():
                for fdr in NOMINAL_FDRS:
                    runs[road, fdr].append(accepted(psms, fdr))

    print_header(["road", "nominal FDR", "PSMs", "false share", "95% interval"])
    for (road, fdr), lists in runs.items():
        print_row([road, f"{fdr:.0%}", *interval_cells(lists)])
