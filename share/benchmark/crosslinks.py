"""Measures the cross-link search. doc/crosslinks.md describes the sets and gives the figures."""

import argparse
import lzma
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from common import (
    Commands,
    print_header,
    print_row,
    read_fasta,
    read_table,
    without_isoleucine,
    write_fasta,
)
from programs import Finished, Words, run, with_defaults
from workloads import write_repeated, write_sample

Row = Mapping[str, str]

POLII = "polii_bs3"
OPTIONS_OF_SET: dict[str, dict[str, str | Words]] = {
    POLII: {"-crosslink:linker": "BS3"},
    # Its references were searched with these, and 13 of the 20 have a methyl group.
    "ecoli_dsso": {
        "-crosslink:linker": "DSSO",
        "-modifications:variable": ["Oxidation (M)", "Methyl (D)", "Methyl (E)"],
    },
    "ribosome_dsso": {"-crosslink:linker": "DSSO"},
}
# The same peptides and precursors as the tool searches by default.
PEER_OPTIONS = [
    *("-peptide:enzyme", "Trypsin/P", "-peptide:missed_cleavages", "3"),
    *("-modifications:fixed", "Carbamidomethyl (C)", "-modifications:variable", "Oxidation (M)"),
    *("-precursor:max_charge", "8", "-precursor:corrections", "3", "2", "1", "0"),
]
NOMINAL_FDRS = (0.01, 0.05)
GROUPS = ("within", "between")
SHUFFLED_COPIES = 20
FURTHER_PROTEINS = 500
WRONG_DATABASES = 20
PROTEINS_PER_WRONG_DATABASE = 100
LINKERS = ("BS3", "BS2G", "PhoX", "DSSO", "DSBU", "EDC", "SDA")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("crosslinks", help="recall, FDR and speed with cross-links")
    parser.add_argument("--sets", type=Path, required=True, help="the folder of the sets")
    parser.add_argument("--proteome", type=Path, required=True, help="human FASTA")
    parser.add_argument(
        "--controls", type=Path, nargs="+", required=True, help="human mzML without cross-links"
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, help="default: all but the long run")
    parser.add_argument("--seeds", type=int, default=10, help="shuffled databases")
    parser.add_argument("--peer-spectra", type=int, default=16, help="to time OpenPepXLLF on")
    parser.add_argument("--count", type=int, help="time only a long run of so many spectra")
    parser.set_defaults(run=measure)


@dataclass
class Bench:
    arguments: argparse.Namespace
    folder: Path

    def file(self, name: str) -> Path:
        """A file of the sets, unpacked."""
        path: Path = self.arguments.sets / name
        if path.exists():
            return path
        with lzma.open(f"{path}.xz") as packed, (self.folder / name).open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        return self.folder / name

    def database(self, entries: Iterable[tuple[str, str]]) -> Path:
        write_fasta(self.folder / "database.fasta", entries)
        return self.folder / "database.fasta"

    def own_proteins(self) -> list[tuple[str, str]]:
        return list(read_fasta(self.file(f"{POLII}.fasta")))

    def with_proteome(self) -> Path:
        return self.database([*self.own_proteins(), *read_fasta(self.arguments.proteome)])

    def search(
        self,
        name: str,
        database: Path,
        spectra: Words | None = None,
        more: Words = (),
        linker: str | None = None,
    ) -> Finished:
        options = {"-threads": "0", **OPTIONS_OF_SET[name]}
        if linker:
            options["-crosslink:linker"] = linker
        command: list[str | Path] = [self.arguments.bin / "PeptidePrefilter", "-in"]
        command += spectra or [self.file(f"{name}.mgf")]
        command += ["-database", database, "-out_crosslinks", self.folder / "links.tsv", *more]
        return run(command + with_defaults(options, self.arguments.tool_options))

    def rows(self) -> list[Row]:
        """Of the last search."""
        return list(read_table(self.folder / "links.tsv"))

    def for_peer(self, database: Path, count: int | None = None) -> list[str | Path]:
        """OpenPepXLLF's command for so many spectra, with the decoys that the tool makes."""
        whole, sample = self.folder / "whole.mzML", self.folder / "sample.mzML"
        with_decoys = self.folder / "with_decoys.fasta"
        run(["FileConverter", "-in", self.file(f"{POLII}.mgf"), "-out", whole])
        write_sample([whole], count, sample)
        self.search(POLII, database, [sample], ["-out_fasta", with_decoys, "-selection:keep_all"])
        files: Words = ("-in", sample, "-database", with_decoys)
        return ["OpenPepXLLF", *files, "-out_idXML", self.folder / "peer.idXML", *PEER_OPTIONS]


def pair_of(row: Row) -> list[str]:
    return sorted(without_isoleucine(row[f"peptide_{side}"]) for side in "ab")


def accepted(rows: Iterable[Row], fdr: float = 0.01) -> list[Row]:
    return [r for r in rows if float(r["q_value"]) <= fdr and r["decoy_a"] == r["decoy_b"] == "0"]


def print_recall(bench: Bench, name: str, database: str) -> None:
    ranks: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    rows = bench.rows()
    for row in rows:
        ranks[row["native_id"]].append((int(row["rank"]), pair_of(row)))
    references = [r for r in read_table(bench.file(f"{name}.tsv")) if float(r["fdr"] or 0) <= 0.01]
    cells = []
    for depth in (1, 10):
        found = sum(
            any(rank <= depth and pair == pair_of(row) for rank, pair in ranks[row["native_id"]])
            for row in references
        )
        cells.append(f"{found} ({found / len(references):.1%})")
    print_row([name, database, len(references), *cells, len(accepted(rows))])


def recall(bench: Bench) -> None:
    print_header(["set", "database", "references", "first", "top 10", "spectra at 1% FDR"])
    for name in OPTIONS_OF_SET:
        bench.search(name, bench.file(f"{name}.fasta"))
        print_recall(bench, name, "its own")
    bench.search(POLII, bench.with_proteome())
    print_recall(bench, POLII, "with the proteome")


def accepted_by_xfdr(idxml: Path) -> int:
    scored = idxml.with_name("scored.idXML")
    run(["XFDR", "-in", idxml, "-out_idXML", scored])
    hits = (
        {parameter.get("name"): parameter.get("value", "") for parameter in hit}
        for hit in ElementTree.parse(scored).iter("PeptideHit")
    )
    return sum(
        (hit["xl_rank"], hit["xl_type"], hit["target_decoy"]) == ("1", "cross-link", "target")
        and float(hit["XFDR:FDR"]) <= 0.01
        for hit in hits
    )


def identifications(bench: Bench) -> None:
    print_header(["search", "cross-linked spectra at 1% FDR"])
    database, idxml = bench.file(f"{POLII}.fasta"), bench.folder / "own.idXML"
    bench.search(POLII, database, more=["-out", idxml])
    print_row(["PeptidePrefilter", len(accepted(bench.rows()))])
    print_row(["PeptidePrefilter and XFDR", accepted_by_xfdr(idxml)])
    command = bench.for_peer(database)
    for sites in (["K", "N-term"], ["K", "S", "T", "Y", "N-term"]):
        run([*command, "-cross_linker:residue1", *sites, "-cross_linker:residue2", *sites])
        label = f"OpenPepXLLF ({', '.join(sites)}) and XFDR"
        print_row([label, accepted_by_xfdr(bench.folder / "peer.idXML")])


def with_shuffled_chains(sequence: str, generator: random.Random) -> str:
    """The traps are further chains of the same entry, so they can make false links within it."""
    copies = ("".join(generator.sample(sequence, len(sequence))) for _ in range(SHUFFLED_COPIES))
    return "*".join([sequence, *copies])


def entrapment(bench: Bench) -> None:
    print_header(["traps", "group", "nominal FDR", "accepted", "with a trap", "share"])
    proteins = bench.own_proteins()
    real = without_isoleucine(" ".join(sequence for _, sequence in proteins))

    def report(traps: str, rows: Sequence[Row]) -> None:
        for group in GROUPS:
            for fdr in NOMINAL_FDRS:
                kept = accepted((row for row in rows if row["group"] == group), fdr)
                trapped = sum(any(peptide not in real for peptide in pair_of(r)) for r in kept)
                share = f"{trapped / max(len(kept), 1):.1%}"
                print_row([traps, group, f"{fdr:.0%}", len(kept), trapped, share])

    pooled = []
    for generator in map(random.Random, range(bench.arguments.seeds)):
        entries = ((header, with_shuffled_chains(text, generator)) for header, text in proteins)
        bench.search(POLII, bench.database(entries))
        pooled += bench.rows()
    report(f"shuffled, {bench.arguments.seeds} searches", pooled)
    bench.search(POLII, bench.with_proteome())
    report("the proteome", bench.rows())


def controls(bench: Bench) -> None:
    print_header(["spectra without cross-links", "accepted at 1% FDR", "at 5%"])
    finished = bench.search(POLII, bench.arguments.proteome, bench.arguments.controls)
    counts = [len(accepted(bench.rows(), fdr)) for fdr in NOMINAL_FDRS]
    print_row([finished.line("Spectra").split()[0], *counts])


def wrong_searches(bench: Bench) -> None:
    """Yeast spectra on parts of the E. coli proteome, and each set with the other linkers."""
    print_header(["mistake", "searches", "accepted at 1% FDR", "at 5%", "least q-value"])

    def report(mistake: str, searches: Sequence[Sequence[Row]]) -> None:
        rows = [row for search in searches for row in search]
        least = min((float(row["q_value"]) for row in accepted(rows, 1)), default=1)
        counts = [len(accepted(rows, fdr)) for fdr in NOMINAL_FDRS]
        print_row([mistake, len(searches), *counts, f"{least:.2f}"])

    proteome = list(read_fasta(bench.file("ecoli_dsso.fasta")))
    searches = []
    for generator in map(random.Random, range(WRONG_DATABASES)):
        bench.search(POLII, bench.database(generator.sample(proteome, PROTEINS_PER_WRONG_DATABASE)))
        searches.append(bench.rows())
    report("a wrong species", searches)

    searches = []
    for name in (POLII, "ribosome_dsso"):
        for linker in LINKERS:
            if linker != OPTIONS_OF_SET[name]["-crosslink:linker"]:
                bench.search(name, bench.file(f"{name}.fasta"), linker=linker)
                searches.append(bench.rows())
    report("a wrong linker", searches)


def speed(bench: Bench) -> None:
    """Both on one thread. The peer's time for the set follows from that for one and for a part."""
    proteome = list(read_fasta(bench.arguments.proteome))
    further = (proteome[i * len(proteome) // FURTHER_PROTEINS] for i in range(FURTHER_PROTEINS))
    database = bench.database([*bench.own_proteins(), *further])
    part = bench.arguments.peer_spectra
    if part < 2:
        raise ValueError("--peer-spectra must be 2 or more")
    one, some = (run(bench.for_peer(database, count)).cpu_seconds for count in (1, part))
    given = bench.arguments.tool_options
    bench.arguments.tool_options = with_defaults({"-threads": "1", "-engine": "cpu"}, given)
    own = bench.search(POLII, database, [bench.folder / "whole.mzML"])
    bench.arguments.tool_options = given
    spectra = int(own.line("Spectra").split()[0])
    whole = one + (some - one) * (spectra - 1) / (part - 1)
    print_header(["search", "spectra", "CPU seconds", "for the whole set", "times the tool's"])
    print_row(["PeptidePrefilter", spectra, *[f"{own.cpu_seconds:.1f}"] * 2, 1])
    print_row(["OpenPepXLLF", part, f"{some:.1f}", round(whole), round(whole / own.cpu_seconds)])


def long_run(bench: Bench) -> None:
    # One spectrum of the controls supplies an mzML's header.
    first, spectra = bench.folder / "first.mzML", bench.folder / "long.mzML"
    write_sample(bench.arguments.controls, 1, first)
    write_repeated([first, bench.file(f"{POLII}.mgf")], bench.arguments.count, spectra)
    finished = bench.search(POLII, bench.with_proteome(), [spectra])
    print_header(["spectra", "engine", "seconds", "peak MB", "stages"])
    cells = (f"{finished.seconds:.1f}", round(finished.peak_megabytes), finished.line("Seconds"))
    print_row([bench.arguments.count, finished.line("Engine").split()[0], *cells])


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (recall, identifications, entrapment, controls, wrong_searches, speed)
}


def measure(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments, Path(folder))
        if arguments.count:
            long_run(bench)
            return
        for index, name in enumerate(arguments.parts or PARTS):
            if index > 0:
                print()
            PARTS[name](bench)
