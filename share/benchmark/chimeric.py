"""Measures the search for further peptides: its gain, its FDR, reporter ions and its time."""

import argparse
import csv
import json
import math
import random
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import experiment
import sample_sets
from common import (
    Commands,
    print_header,
    print_row,
    read_fasta,
    read_table,
    without_isoleucine,
    write_fasta,
)
from entrapment import NOMINAL_FDRS, interval_cells, shuffled_decoys, with_traps
from fdr import DECOY_TAG, Psm, accepted, with_q_values
from programs import Finished, Words, run, with_defaults
from q_values import targets_of
from sample_sets import HEK293, SampleSet
from workloads import WORKLOADS, write_mgf, write_repeated

Row = Mapping[str, str]

ERWINIA, DIA, AS_MGF = "erwinia_tmt6", "hela_dia_narrow", "hek293_as_mgf"
ERWINIA_LABELS = ["Methylthio (C)", "TMT6plex (K)", "TMT6plex (N-term)"]
ONE_PEPTIDE: dict[str, Words] = {"-chimeric:max_peptides": ["1"]}
# Yeast enolase was added to the Erwinia sample in these amounts.
ENOLASE, ENOLASE_RATIOS = "P00924", (10, 5, 2.5, 1, 2.5, 10)

_PROTON, _WATER = 1.007276467, 18.010565
_RESIDUES = {
    "G": 57.021464, "A": 71.037114, "S": 87.032028, "P": 97.052764, "V": 99.068414,
    "T": 101.047679, "C": 160.030649, "L": 113.084064, "I": 113.084064, "N": 114.042927,
    "D": 115.026943, "Q": 128.058578, "K": 128.094963, "E": 129.042593, "M": 131.040485,
    "H": 137.058912, "F": 147.068414, "R": 156.101111, "Y": 163.063329, "W": 186.079313,
}  # fmt: skip


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "chimeric", help="further peptides, beside one a spectrum and Sage"
    )
    sample_sets.add_arguments(parser)
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    parser.add_argument("--without-sage", action="store_true")
    parser.add_argument("--seeds", type=int, default=10, help="shuffled databases")
    parser.add_argument(
        "--shuffled-decoys", action="store_true", help="new decoys with each of those databases"
    )
    parser.add_argument("--count", type=int, default=100_000, help="spectra to time")
    parser.add_argument("--engines", nargs="+", default=["auto"], help="to time")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs; the median counts")
    parser.set_defaults(run=measure)


class Trial:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        data = arguments.folder.resolve()
        only_hek293 = argparse.Namespace(folder=data, sets=[HEK293])
        (hek293,) = sample_sets.load_sets(only_hek293, scratch)
        write_mgf(hek293.spectra, scratch / "hek293.mgf")
        others = [
            replace(hek293, name=AS_MGF, spectra=[scratch / "hek293.mgf"]),
            SampleSet(
                ERWINIA,
                [data / f"{ERWINIA}.mzML"],
                data / "erwinia.fasta",
                {**hek293.options, "-modifications:fixed": ERWINIA_LABELS},
            ),
            replace(
                hek293,
                name=DIA,
                spectra=[data / f"{DIA}.mzML"],
                options={**hek293.options, "-precursor:mode": ["isolation"]},
            ),
        ]
        self.sets = {sample.name: sample for sample in (hek293, *others)}
        if unknown := set(arguments.sets or []) - set(self.sets):
            raise ValueError(f"there is no set '{min(unknown)}'")

    def chosen(self) -> list[SampleSet]:
        return [self.sets[name] for name in self.arguments.sets or self.sets]

    def tool(self, sample: SampleSet, options: Mapping[str, str | Words]) -> Finished:
        inputs: dict[str, Words] = {"-in": sample.spectra, "-database": [sample.database]}
        words = with_defaults({**sample.options, **inputs, **options}, self.arguments.tool_options)
        return run([self.arguments.bin / "PeptidePrefilter", *words])

    def targets(self, sample: SampleSet, options: Mapping[str, str | Words]) -> list[Row]:
        """The first hit of each list, unless it is a decoy."""
        table = self.scratch / "hits.tsv"
        self.tool(sample, {"-report:top_hits": "1", "-out_tsv": [table], **options})
        return _without_decoys(read_table(table))


def _without_decoys(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row["decoy"] == "0"]


def _passing(rows: Iterable[Row], column: str = "q_value", fdr: float = 0.01) -> list[Row]:
    return [row for row in rows if float(row[column]) <= fdr]


def _sequences(rows: Iterable[Row]) -> int:
    return len({without_isoleucine(row["unmodified_peptide"]) for row in rows})


def sage_sequences(trial: Trial, sample: SampleSet) -> int:
    """At its best: of whole windows or of the stated precursors, with up to five peptides."""
    database, table = trial.scratch / "whole.fasta", trial.scratch / "sage.tsv"
    trial.tool(sample, {**experiment.whole_database_options(database), **ONE_PEPTIDE})
    script = Path(__file__).with_name("sage_search.py")
    counts = []
    for mode in ["isolation"] if sample.name == DIA else ["isolation", "closed"]:
        options = ("--options", json.dumps(sample.options), "--peptides", "5")
        run([sys.executable, script, mode, database, table, *sample.spectra, *options])
        psms = (
            Psm(row["peptide"], (DECOY_TAG * int(row["decoy"]),), -float(row["score"]))
            for row in read_table(table)
        )
        counts.append(len({without_isoleucine(p.peptide) for p in accepted(with_q_values(psms))}))
    return max(counts)


def measure_gain(trial: Trial) -> None:
    def spectra_with_peptides(rows: Iterable[Row]) -> set[tuple[str, ...]]:
        first = (row for row in _passing(rows) if row["coisolated"] == "0")
        return {(row["file"], row["native_id"], row["peptide"]) for row in first}

    columns = ["one a spectrum", "sequences", "by peptide q-value", "first hits kept", "Sage"]
    print_header(["set", *columns])
    for sample in trial.chosen():
        plain, rows = trial.targets(sample, ONE_PEPTIDE), trial.targets(sample, {})
        before = spectra_with_peptides(plain)
        print_row(
            [
                sample.name,
                _sequences(_passing(plain)),
                _sequences(_passing(rows)),
                _sequences(_passing(rows, "peptide_q_value")),
                f"{len(before & spectra_with_peptides(rows))} of {len(before)}",
                "-" if trial.arguments.without_sage else sage_sequences(trial, sample),
            ]
        )


def measure_entrapment(trial: Trial) -> None:
    database, peptides, groups = (
        trial.scratch / name for name in ("trapped.fasta", "peptides.tsv", "proteins.tsv")
    )
    print_header(["set", "counted", "nominal FDR", "accepted", "false share", "95% interval"])
    for sample in trial.chosen():
        proteins = list(read_fasta(sample.database))
        runs = defaultdict(list)
        for seed in range(1, trial.arguments.seeds + 1):
            trapped = list(with_traps(proteins, seed))
            if trial.arguments.shuffled_decoys:
                trapped += shuffled_decoys(trapped, seed)
            write_fasta(database, trapped)
            outputs = {"-out_peptides": [peptides], "-out_proteins": [groups]}
            rows = trial.targets(replace(sample, database=database), outputs)
            further = [row for row in rows if row["coisolated"] == "1"]
            for kind, counted in {
                "further hits": further,
                "those with an envelope": [row for row in further if row["precursor_share"]],
                "those without": [row for row in further if not row["precursor_share"]],
                "peptides": _without_decoys(read_table(peptides)),
                "proteins": _without_decoys(read_table(groups)),
            }.items():
                for fdr in NOMINAL_FDRS:
                    passing = _passing(counted, fdr=fdr)
                    runs[kind, fdr].append([Psm("", targets_of(r["proteins"]), 0) for r in passing])
        for (kind, fdr), lists in runs.items():
            print_row([sample.name, kind, f"{fdr:.0%}", *interval_cells(lists)])


def _noisy_spectrum(peptide: str, chance: random.Random) -> str:
    """Most of its ions, some with an isotope or a loss of water, and a hundred peaks of noise."""
    masses = [_RESIDUES[residue] for residue in peptide]
    whole = sum(masses) + _WATER
    peaks = [(chance.uniform(120, whole), chance.expovariate(1 / 60)) for _ in range(100)]
    for bond in range(1, len(peptide)):
        for daltons, share in ((sum(masses[:bond]), 0.6), (sum(masses[bond:]) + _WATER, 0.9)):
            height = chance.uniform(100, 1000)
            steps = [(0, 1), (1.003355, daltons / 1800), (-_WATER, 0.2)][: chance.randint(1, 3)]
            if chance.random() < share:
                mz = daltons + _PROTON
                peaks += [((mz + step) * chance.gauss(1, 3e-6), height * of) for step, of in steps]
    lines = "".join(f"{mz:.5f} {height:.1f}\n" for mz, height in sorted(peaks))
    precursor = (whole / 2 + _PROTON) * chance.gauss(1, 2e-6)
    return f"BEGIN IONS\nPEPMASS={precursor:.5f}\nCHARGE=2+\n{lines}END IONS\n"


def measure_singles(trial: Trial) -> None:
    human = trial.sets[HEK293]
    peptides = {
        piece
        for _, sequence in read_fasta(human.database)
        for piece in re.split("(?<=[KR])(?!P)", sequence)
        if 7 <= len(piece) <= 25 and set(piece) <= set(_RESIDUES)
    }
    chance, spectra = random.Random(0), trial.scratch / "singles.mgf"
    chosen = chance.sample(sorted(peptides), 5000)
    spectra.write_text("".join(_noisy_spectrum(peptide, chance) for peptide in chosen))
    rows = _passing(trial.targets(replace(human, spectra=[spectra]), {}))
    second = {row["native_id"] for row in rows if row["coisolated"] == "1"}
    print_header(["made-up spectra of one peptide", "identified", "with a second"])
    print_row([len(chosen), sum(row["coisolated"] == "0" for row in rows), len(second)])


def measure_reporters(trial: Trial) -> None:
    """Follows the recipe for TMT quantities."""
    sample = trial.sets[ERWINIA]
    hits, reporters, mapped, table = (
        trial.scratch / name for name in ("a.idXML", "a.consensusXML", "b.consensusXML", "a.csv")
    )
    plain = ("-type", "tmt6plex", "-quantification:isotope_correction", "false")
    # The reagents of 2011 had other isotopes in two channels.
    reach = ("-extraction:reporter_mass_shift", "0.01")
    run(["IsobaricAnalyzer", "-in", *sample.spectra, "-out", reporters, *plain, *reach])
    print_header(["peptides a spectrum", "enolase", "mean error in log2"])
    for name, options in (("one", ONE_PEPTIDE), ("default", {})):
        trial.tool(sample, {"-out": [hits], **options})
        at_fdr = ("-protein", "false", "-FDR:PSM", "0.01")
        run(["FalseDiscoveryRate", "-in", hits, "-out", hits, *at_fdr])
        same = ("-rt_tolerance", "0.01", "-mz_tolerance", "1", "-mz_reference", "precursor")
        run(["IDMapper", "-in", reporters, "-id", hits, "-out", mapped, *same])
        run(["ProteinQuantifier", "-in", mapped, "-out", table])
        lines = (line for line in table.read_text().splitlines() if not line.startswith("#"))
        row = next(r for r in csv.DictReader(lines, delimiter="\t") if ENOLASE in r["protein"])
        amounts = [float(row[column]) for column in row if column.startswith("abundance")]
        ratios = [10 * amount / amounts[0] for amount in amounts]
        errors = (abs(math.log2(a / b)) for a, b in zip(ratios, ENOLASE_RATIOS, strict=True))
        print_row([name, " : ".join(f"{r:.2f}" for r in ratios), f"{statistics.fmean(errors):.3f}"])


def measure_time(trial: Trial) -> None:
    spectra = trial.scratch / "repeated.mzML"
    write_repeated(trial.sets[HEK293].spectra, trial.arguments.count, spectra)
    sample = replace(trial.sets[HEK293], spectra=[spectra], options={})
    print_header(["engine", "one a spectrum", "default", "ratio", "stages of the default"])
    for engine in trial.arguments.engines:
        options = {
            **WORKLOADS["human"].options,
            "-engine": engine,
            "-out": [trial.scratch / "hits.idXML"],
        }
        pairs = [
            (trial.tool(sample, {**options, **ONE_PEPTIDE}), trial.tool(sample, options))
            for _ in range(trial.arguments.repeats)
        ]
        one, all_ = (statistics.median(pair[i].seconds for pair in pairs) for i in (0, 1))
        stages = pairs[-1][1].line("Seconds")
        print_row([engine, f"{one:.2f} s", f"{all_:.2f} s", f"{all_ / one:.2f}", stages])


PARTS: dict[str, Callable[[Trial], None]] = {
    "gain": measure_gain,
    "entrapment": measure_entrapment,
    "singles": measure_singles,
    "reporters": measure_reporters,
    "time": measure_time,
}


def measure(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(arguments, Path(scratch))
        for part in arguments.parts:
            PARTS[part](trial)
