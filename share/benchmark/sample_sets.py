"""The public sets of spectra with reference peptides. doc/benchmarks.md describes their folder."""

import argparse
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from common import read_fasta, read_table, without_isoleucine, write_fasta
from programs import Words
from recall import SpectrumKey

HEK293 = "hek293"
# The second stage's weights are fitted to these, and to no others.
FITTED_SETS = (
    *("human_massivekb", "human_lowinput", "mouse_hcd", "mix24_qtof_run", "yeast_hcd"),
    *("human_iontrap_consensus", "yeast_iontrap", "ecoli_orbitrap_cid"),
)
NO_MODIFICATIONS: dict[str, Words] = {"-modifications:fixed": [], "-modifications:variable": []}

DEFAULTS: dict[str, Words] = {
    "-precursor:mass_tolerance": ["20"],
    "-precursor:mass_tolerance_unit": ["ppm"],
    "-fragment:mass_tolerance": ["20"],
    "-fragment:mass_tolerance_unit": ["ppm"],
    "-peptide:specificity": ["full"],
    "-peptide:min_size": ["7"],
    "-peptide:max_size": ["40"],
    "-modifications:fixed": ["Carbamidomethyl (C)"],
    "-modifications:variable": ["Oxidation (M)"],
}


@dataclass(frozen=True)
class Reference:
    spectrum: SpectrumKey
    # With L for I.
    peptide: str
    # Each modified residue, or n for the N-terminus, with its mass to the dalton.
    modifications: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class SampleSet:
    name: str
    spectra: Sequence[Path]
    database: Path
    options: Mapping[str, Words]

    def value(self, option: str) -> str:
        return str(self.options[option][0])

    @property
    def is_tryptic(self) -> bool:
        return self.value("-peptide:specificity") == "full"

    @property
    def is_ion_trap(self) -> bool:
        in_daltons = self.value("-fragment:mass_tolerance_unit") == "Da"
        return in_daltons and float(self.value("-fragment:mass_tolerance")) > 0.1

    def references(self) -> Iterator[Reference]:
        """Those whose sequence the set's settings can yield."""
        for path in self.spectra:
            for row in read_table(path.with_suffix(".tsv")):
                peptide = without_isoleucine(row["peptide"])
                spelled = row["modified_peptide"]
                if self.name == HEK293:  # Comet leaves the fixed modification out.
                    spelled = spelled.replace("C", "C[+57.0215]")
                found = re.findall(r"([A-Z]?)\[([-+.\d]+)\]", spelled)
                masses = tuple((residue or "n", round(float(mass))) for residue, mass in found)
                if self._can_yield(peptide):
                    yield Reference((str(path), row["native_id"]), peptide, masses)

    def is_declared(self, reference: Reference) -> bool:
        """Whether the set's settings can yield its modifications too."""
        known = {"Carbamidomethyl": 57, "Oxidation": 16, "Phospho": 80}
        fixed, variable = (
            {(str(name)[-2], known[str(name).split()[0]]) for name in self.options[option]}
            for option in NO_MODIFICATIONS
        )
        others = [site for site in reference.modifications if site not in fixed]
        return (
            len(others) <= 2
            and variable.issuperset(others)
            and all(
                reference.modifications.count(f) == reference.peptide.count(f[0]) for f in fixed
            )
        )

    def _can_yield(self, peptide: str) -> bool:
        shortest, longest = (int(self.value(f"-peptide:{end}_size")) for end in ("min", "max"))
        if not shortest <= len(peptide) <= longest:
            return False
        if not self.is_tryptic:
            return peptide in _residues(self.database)
        pieces = _tryptic_pieces(peptide)
        return len(pieces) <= 3 and f" {' '.join(pieces)} " in _digested(self.database)


def _tryptic_pieces(sequence: str) -> list[str]:
    return re.split(r"(?<=[KR])(?=[^P])", sequence)


@cache
def _residues(database: Path) -> str:
    return without_isoleucine(" * ".join(sequence for _, sequence in read_fasta(database)))


@cache
def _digested(database: Path) -> str:
    return f" {' '.join(_tryptic_pieces(_residues(database)))} "


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folder", type=Path, required=True, help="the unpacked sample data")
    parser.add_argument("--sets", nargs="+", help="only those of these names")


def load_sets(arguments: argparse.Namespace, scratch: Path) -> Iterator[SampleSet]:
    """Databases of several files are joined in `scratch`."""
    folder = arguments.folder.resolve()
    rows = [{"set": HEK293, "databases": "human", "options": ""}]
    if (folder / "settings.tsv").exists():
        rows += read_table(folder / "settings.tsv")
    if unknown := set(arguments.sets or []) - {row["set"] for row in rows}:
        raise ValueError(f"there is no set '{min(unknown)}'")
    for row in rows:
        name = row["set"]
        if arguments.sets and name not in arguments.sets:
            continue
        parts = row["databases"].split()
        database = scratch / f"{'+'.join(parts)}.fasta"
        if not database.exists():
            write_fasta(database, (e for p in parts for e in read_fasta(folder / f"{p}.fasta")))
        options = dict(DEFAULTS)
        for option in re.split(r"(?:^| )(?=-[a-z])", row["options"] or "")[1:]:
            option_name, *values = shlex.split(option)
            options[option_name] = values
        pattern = f"{name}_*.mzML" if name == HEK293 else f"{name}.mgf"
        yield SampleSet(name, sorted(folder.glob(pattern)), database, options)
