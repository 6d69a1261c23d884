"""Measures what the reduced database keeps, and what that costs, with no option but the files."""

import argparse
import itertools
import json
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import experiment
import sample_sets
from chimeric import ERWINIA, ERWINIA_LABELS
from common import (
    Commands,
    print_header,
    print_row,
    read_fasta,
    read_table,
    without_isoleucine,
    write_fasta,
)
from fdr import DECOY_TAG, Psm, identified_peptides
from programs import Finished, Words, run, with_defaults
from reduction import count_absent, residues
from workloads import WORKLOADS, write_repeated, write_sample

OTHER_PROTEINS = 150_000
NOISE_SPECTRA = 100_000
_COMET_FOR_ERWINIA = {
    **experiment.USUAL.comet,
    "add_C_cysteine": 45.987721,
    "add_K_lysine": 229.162932,
    "add_Nterm_peptide": 229.162932,
    "clear_mz_range": "125.5 131.5",
    "num_threads": 0,
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("selection", help="what the reduced database keeps")
    sample_sets.add_arguments(parser)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=3, help="timed runs; the median counts")
    parser.set_defaults(run=measure)


class Trial:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        self.data: Path = arguments.folder.resolve()
        self.reduced = scratch / "reduced.fasta"

    def tool(self, spectra: Words, database: Path, options: Mapping[str, str | Words]) -> Finished:
        files: dict[str, Words] = {
            "-in": spectra,
            "-database": [database],
            "-out_fasta": [self.reduced],
        }
        words = with_defaults({**files, **options}, self.arguments.tool_options)
        return run([self.arguments.bin / "PeptidePrefilter", *words])

    def size(self, database: Path) -> str:
        return f"{residues(self.reduced) / residues(database) / 2:.1%}"

    def erwinia(self) -> tuple[Path, Path]:
        """Its spectra, and its proteins among those of three species and shuffled ones."""
        database = self.scratch / "many.fasta"
        if not database.exists():
            own = list(read_fasta(self.data / "erwinia.fasta"))
            real = (read_fasta(self.data / f"{name}.fasta") for name in ("ecoli", "yeast", "human"))
            chance = random.Random(0)
            shuffled = (
                (f"other_{number}", "".join(chance.sample(sequence, len(sequence))))
                for number, (_, sequence) in enumerate(itertools.cycle(own))
            )
            others = itertools.islice(itertools.chain(*real, shuffled), OTHER_PROTEINS)
            write_fasta(database, [*own, *others])
        return self.data / f"{ERWINIA}.mzML", database

    def whole(self) -> Path:
        """The Erwinia run's database with the tool's decoys."""
        path = self.scratch / "whole.fasta"
        if not path.exists():
            spectra, database = self.erwinia()
            write_sample([spectra], 1, self.scratch / "one.mzML")
            options = experiment.whole_database_options(path)
            self.tool([self.scratch / "one.mzML"], database, options)
        return path

    def comet(self, database: Path, ends: int = 2) -> tuple[set[str], Finished]:
        indexed = self.scratch / "indexed.mzML"
        if not indexed.exists():
            run(["FileConverter", "-in", self.erwinia()[0], "-out", indexed])
        settings = {**_COMET_FOR_ERWINIA, "num_enzyme_termini": ends}
        rows, finished = experiment.run_comet(settings, database, indexed, self.scratch)
        return identified_peptides(experiment.comet_psms(rows)), finished

    def sage(self, database: Path) -> tuple[set[str], Finished]:
        table, script = self.scratch / "sage.tsv", Path(__file__).with_name("sage_search.py")
        options = json.dumps({**sample_sets.DEFAULTS, "-modifications:fixed": ERWINIA_LABELS})
        files = (database, table, self.erwinia()[0])
        finished = run([sys.executable, script, "closed", *files, "--options", options])
        psms = (
            Psm(
                without_isoleucine(r["peptide"]), (DECOY_TAG * int(r["decoy"]),), -float(r["score"])
            )
            for r in read_table(table)
        )
        return identified_peptides(psms), finished


def measure_references(trial: Trial) -> None:
    print_header(["set", "references", "stay", "residues", "seconds", "CPU seconds"])
    for sample in sample_sets.load_sets(trial.arguments, trial.scratch):
        finished = trial.tool(sample.spectra, sample.database, {})
        tables = (read_table(path.with_suffix(".tsv")) for path in sample.spectra)
        peptides = {without_isoleucine(row["peptide"]) for row in itertools.chain(*tables)}
        present = len(peptides) - count_absent(peptides, sample.database)
        staying = len(peptides) - count_absent(peptides, trial.reduced)
        times = (f"{finished.seconds:.1f}", f"{finished.cpu_seconds:.1f}")
        print_row([sample.name, present, staying, trial.size(sample.database), *times])


def _comparison(whole: set[str], reduced: set[str], trial: Trial) -> list[object]:
    absent = count_absent(whole, trial.reduced)
    size = trial.size(trial.erwinia()[1])
    return [size, len(whole), len(reduced), f"{len(whole & reduced) / len(whole):.1%}", absent]


_COMPARED = ["residues", "peptides of the whole", "of the reduced", "the same", "not selected"]


def measure_engines(trial: Trial) -> None:
    spectra, database = trial.erwinia()
    whole = trial.whole()
    trial.tool([spectra], database, {})
    print_header(["engine", *_COMPARED])
    engines: dict[str, Callable[[Path], tuple[set[str], Finished]]]
    engines = {"Comet": trial.comet, "Sage": trial.sage}
    for name, engine in engines.items():
        print_row([name, *_comparison(engine(whole)[0], engine(trial.reduced)[0], trial)])


def measure_semi_specific(trial: Trial) -> None:
    spectra, database = trial.erwinia()
    expected, alone = trial.comet(trial.whole(), ends=1)
    options: dict[str, str | Words]
    options = {"-next_parameters": [trial.scratch / "comet.params"], "-engine": "cpu"}
    times = ["CPU seconds of Comet alone", "of the tool", "of Comet after it", "times as fast"]
    print_header([*_COMPARED, *times])
    selection = trial.tool([spectra], database, options)
    found, search = trial.comet(trial.reduced, ends=1)
    times = [f"{step.cpu_seconds:.0f}" for step in (alone, selection, search)]
    ratio = alone.cpu_seconds / (selection.cpu_seconds + search.cpu_seconds)
    print_row([*_comparison(expected, found, trial), *times, f"{ratio:.1f}"])


def _noise() -> Iterator[str]:
    """Peaks at the masses that peptides have, and in no order."""
    chance = random.Random(0)
    for _ in range(NOISE_SPECTRA):
        charge, daltons = chance.choice((2, 2, 3)), chance.randrange(1000, 3000)
        mzs = sorted(chance.randrange(120, min(daltons, 1800)) for _ in range(100))
        peaks = (
            f"{chance.gauss(1.0005 * m, 0.03):.4f} {chance.expovariate(0.01):.1f}" for m in mzs
        )
        precursor = chance.gauss(1.0005 * daltons, 0.05) / charge + 1.007276
        yield "\n".join(["BEGIN IONS", f"PEPMASS={precursor}", f"CHARGE={charge}+", *peaks])
        yield "\nEND IONS\n"


def measure_noise(trial: Trial) -> None:
    spectra, database = trial.erwinia()
    noise, table = trial.scratch / "noise.mgf", trial.scratch / "peptides.tsv"
    noise.write_text("".join(_noise()))
    trial.tool([spectra], database, {"-out_peptides": [table], "-selection:scope": "search"})
    own = {
        without_isoleucine(row["unmodified_peptide"])
        for row in read_table(table)
        if row["decoy"] == "0" and float(row["q_value"]) <= 0.01
    }
    comet = trial.comet(trial.whole())[0]
    trial.tool([spectra, noise], database, {})
    print_header(["accepted without noise by", "peptides", "stay with noise", "residues"])
    for name, peptides in (("the tool", own), ("Comet", comet)):
        staying = 1 - count_absent(peptides, trial.reduced) / len(peptides)
        print_row([name, len(peptides), f"{staying:.1%}", trial.size(database)])


def measure_time(trial: Trial) -> None:
    spectra = trial.scratch / "repeated.mzML"
    write_repeated(sorted(trial.data.glob(f"{sample_sets.HEK293}_*.mzML")), 100_000, spectra)

    def seconds(scope: str) -> float:
        options = {**WORKLOADS["human"].options, "-selection:scope": scope}
        return trial.tool([spectra], trial.data / "human.fasta", options).seconds

    pairs = [(seconds("search"), seconds("wide")) for _ in range(trial.arguments.repeats)]
    search, wide = (statistics.median(pair[i] for pair in pairs) for i in (0, 1))
    print_header(["search", "wide", "ratio"])
    print_row([f"{search:.2f} s", f"{wide:.2f} s", f"{wide / search:.2f}"])


PARTS: dict[str, Callable[[Trial], None]] = {
    "references": measure_references,
    "engines": measure_engines,
    "semi": measure_semi_specific,
    "noise": measure_noise,
    "time": measure_time,
}


def measure(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(arguments, Path(scratch))
        for part in arguments.parts:
            PARTS[part](trial)
