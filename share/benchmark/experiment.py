"""Runs the tool, and the programs that follow it, on one set of spectra with matching settings."""

import argparse
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from common import add_files, read_table, without_isoleucine
from fdr import DECOY_TAG, Psm
from programs import Finished, Words, run, with_defaults, without_options
from workloads import write_sample

LEVELS = ("protein", "peptide")


@dataclass(frozen=True)
class Settings:
    """The same thing, said to the tool and to Comet."""

    tool: Mapping[str, str | Words]
    comet: Mapping[str, object]

    def __or__(self, other: "Settings") -> "Settings":
        return Settings({**self.tool, **other.tool}, {**self.comet, **other.comet})


USUAL = Settings(
    {"-decoys:string": DECOY_TAG},
    {
        "peptide_mass_tolerance": 20,
        "peptide_mass_units": 2,
        "precursor_tolerance_type": 1,
        "isotope_error": 1,
        "peptide_length_range": "7 40",
        "variable_mod01": "15.9949 M 0 2 -1 0 0 0.0",
        "fragment_bin_tol": 0.02,
        "fragment_bin_offset": 0,
        "theoretical_fragment_ions": 0,
        "decoy_search": 0,
        "decoy_prefix": DECOY_TAG,
        "max_duplicate_proteins": -1,
        "output_txtfile": 1,
        "output_pepxmlfile": 0,
        "num_output_lines": 1,
    },
)
ION_TRAP = Settings(
    {"-fragment:mass_tolerance": "0.5", "-fragment:mass_tolerance_unit": "Da"},
    {"fragment_bin_tol": 1.0005, "fragment_bin_offset": 0.4, "theoretical_fragment_ions": 1},
)
SEARCHES = {
    "tryptic": Settings({}, {}),
    "open": Settings(
        {"-precursor:mode": "open"},
        # Comet's windows are symmetric: this one is -150 to 500 Da.
        {
            "mass_offsets": 175,
            "peptide_mass_tolerance": 325,
            "peptide_mass_units": 0,
            "precursor_tolerance_type": 0,
            "isotope_error": 0,
        },
    ),
    "nonspecific": Settings(
        {"-peptide:specificity": "none", "-peptide:max_size": "15", "-modifications:variable": []},
        {
            "search_enzyme_number": 0,
            "peptide_length_range": "7 15",
            "variable_mod01": "0.0 X 0 3 -1 0 0 0.0",
        },
    ),
}
_NO_CUT_ENZYME = "99. No_cut 1 @ @"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--search", choices=list(SEARCHES), default="tryptic")
    parser.add_argument("--ion-trap", action="store_true", help="fragments at low resolution")
    parser.add_argument("--count", type=int, help="search only so many spectra, evenly spread")
    parser.add_argument("--threads", type=int, default=0, help="for both engines (default: all)")
    parser.add_argument(
        "--comet",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of Comet's, to match one that is given to the tool",
    )


def whole_database_options(path: Path) -> dict[str, str | Words]:
    """They make the tool write every protein with its decoy."""
    # The decoys do not depend on the peptides' length, and this one leaves little to digest.
    length = {"-peptide:min_size": "1", "-peptide:max_size": "1"}
    return {"-out_fasta": [path], "-selection:keep_all": [], **length}


def write_comet_parameters(settings: Mapping[str, object], folder: Path) -> Path:
    run(["comet-ms", "-p"], folder)
    text = (folder / "comet.params.new").read_text()
    for name, value in settings.items():
        line = re.search(rf"(?m)^{re.escape(name)} =.*", text)
        if not line:
            raise ValueError(f"Comet has no setting '{name}'")
        text = f"{text[: line.start()]}{name} = {value}{text[line.end() :]}"
    (folder / "comet.params").write_text(f"{text.rstrip()}\n{_NO_CUT_ENZYME}\n")
    return folder / "comet.params"


def run_comet(
    settings: Mapping[str, object], database: Path, spectra: Path, folder: Path
) -> tuple[list[dict[str, str]], Finished]:
    write_comet_parameters(settings, folder)
    return run_comet_with(f"-D{database.resolve()}", spectra, folder)


def run_comet_with(
    option: str, spectra: Path, folder: Path
) -> tuple[list[dict[str, str]], Finished]:
    """The row of each spectrum's best hit, by e-value."""
    finished = run(["comet-ms", option, "-Ncomet", spectra.resolve()], folder)
    table = folder / "comet.txt"
    table.write_text(table.read_text().partition("\n")[2])  # A title comes before the header.
    rows = sorted(read_table(table), key=lambda row: -float(row["e-value"]))
    return list({row["scan"]: row for row in rows}.values()), finished


class Experiment:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.folder = folder
        self._arguments = arguments
        self._settings = USUAL | SEARCHES[arguments.search]
        if arguments.ion_trap:
            self._settings |= ION_TRAP
        if not all("=" in setting for setting in arguments.comet):
            raise ValueError("--comet takes NAME=VALUE")
        self._settings |= Settings({}, dict(setting.split("=", 1) for setting in arguments.comet))

        self.comet_settings = {**self._settings.comet, "num_threads": arguments.threads}

        self.spectra = folder / "spectra.mzML"
        self.spectrum_count = write_sample(arguments.spectra, arguments.count, folder / "raw.mzML")
        # Comet needs the index that this adds.
        run(["FileConverter", "-in", folder / "raw.mzML", "-out", self.spectra])

    def prefilter(self, database: Path, options: Mapping[str, str | Words]) -> Finished:
        """`options` override the user's, and those the settings of the search."""
        defaults: dict[str, str | Words] = {
            "-in": [self.spectra],
            "-database": [database],
            "-threads": str(self._arguments.threads),
            **self._settings.tool,
            **options,
        }
        words = with_defaults(defaults, without_options(self._arguments.tool_options, options))
        return run([self._arguments.bin / "PeptidePrefilter", *words])

    def whole_database(self, database: Path) -> Path:
        """The database with the decoys that the tool gives it."""
        path = self.folder / "whole.fasta"
        self.prefilter(database, whole_database_options(path))
        return path

    def comet(
        self, database: Path, level: str = "protein", *, own_decoys: bool = False
    ) -> tuple[list[Psm], Finished]:
        """Each spectrum's best hit, by e-value."""
        settings = dict(self.comet_settings)
        if level == "peptide":
            settings["search_enzyme_number"] = 99
        if own_decoys:
            settings["decoy_search"] = 1
        rows, finished = run_comet(settings, database, self.spectra, self.folder)
        return comet_psms(rows), finished

    def false_discovery_rate(self, idxml: Path) -> list[Psm]:
        """The target PSMs with the q-values of OpenMS's FalseDiscoveryRate."""
        scored = self.folder / "scored.idXML"
        run(["FalseDiscoveryRate", "-in", idxml, "-out", scored, "-protein", "false"])
        tree = ElementTree.parse(scored)
        accessions = {hit.attrib["id"]: hit.attrib["accession"] for hit in tree.iter("ProteinHit")}
        return [
            _psm(
                hit.attrib["sequence"],
                [accessions[reference] for reference in hit.attrib["protein_refs"].split()],
                hit.attrib["score"],
            )
            for hit in tree.iterfind(".//PeptideIdentification/PeptideHit[1]")
        ]

    def mokapot(self, pin: Path, seed: int) -> list[Psm]:
        """The target PSMs with mokapot's q-values."""
        run(["mokapot", "--seed", str(seed), pin.resolve()], self.folder)
        return [
            _psm(row["Peptide"], row["Proteins"].split("\t"), row["mokapot q-value"])
            for row in read_table(self.folder / "mokapot.psms.txt", quoted=True)
        ]


def comet_psms(rows: list[dict[str, str]]) -> list[Psm]:
    return [_psm(row["plain_peptide"], row["protein"].split(","), row["e-value"]) for row in rows]


def _psm(peptide: str, proteins: list[str], doubt: str) -> Psm:
    return Psm(without_isoleucine(peptide), tuple(proteins), float(doubt))


@contextmanager
def start(arguments: argparse.Namespace) -> Iterator[Experiment]:
    with tempfile.TemporaryDirectory() as folder:
        yield Experiment(arguments, Path(folder))
