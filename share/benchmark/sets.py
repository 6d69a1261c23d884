"""Recall and identifications for every sample set, with Sage and Comet beside the tool."""

import argparse
import json
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import experiment
import sample_sets
from common import Commands, print_header, print_row, read_table, without_isoleucine
from fdr import DECOY_TAG, Psm, accepted, own_targets, with_q_values
from peers import PEERS
from programs import Words, run
from recall import DEPTH_NAMES, ranks_of, recall_cells, search
from sample_sets import SampleSet

# Sage holds every peptide and fragment in memory, and these sets have tens of millions of peptides.
TOO_LARGE_FOR_SAGE = ("phospho_hcd", "hla_synthetic")
_ISOTOPE_DALTONS = 1.003355

# A first hit, and whether it is shifted.
FirstHit = tuple[Psm, bool]


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("sets", help="every sample set, beside Sage and Comet")
    sample_sets.add_arguments(parser)
    parser.add_argument("--modes", nargs="+", choices=["closed", "open"])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the peers' hits for reuse")
    parser.set_defaults(run=measure)


def peptides_at_one_percent(hits: Iterable[FirstHit]) -> int:
    """The sequences of the PSMs at 1% FDR, with shifted and unshifted hits apart."""
    groups = defaultdict(list)
    for psm, is_shifted in hits:
        groups[is_shifted].append(psm)
    return len({p.peptide for group in groups.values() for p in accepted(with_q_values(group))})


def _psm(peptide: str, is_decoy: bool, doubt: float) -> Psm:
    return Psm(without_isoleucine(peptide), (DECOY_TAG if is_decoy else "",), doubt)


def _is_shifted(sample: SampleSet, mode: str, observed: float, calculated: float) -> bool:
    tolerance = float(sample.value("-precursor:mass_tolerance"))
    if sample.value("-precursor:mass_tolerance_unit") == "ppm":
        tolerance *= observed * 1e-6
    errors = (abs(observed - calculated - step * _ISOTOPE_DALTONS) for step in (0, 1))
    return mode == "open" and min(errors) > tolerance


def _indexed(spectra: Path, folder: Path) -> Path:
    """Comet reads mzML only with an index."""
    if spectra.suffix != ".mzML":
        return spectra
    run(["FileConverter", "-in", spectra, "-out", folder / "indexed.mzML"])
    return folder / "indexed.mzML"


def comet_hits(sample: SampleSet, mode: str, database: Path, folder: Path) -> list[FirstHit]:
    sites = "".join(str(name)[-2] for name in sample.options["-modifications:variable"])
    in_ppm = sample.value("-precursor:mass_tolerance_unit") == "ppm"
    settings = {
        **experiment.USUAL.comet,
        "peptide_mass_tolerance": sample.value("-precursor:mass_tolerance"),
        "peptide_mass_units": 2 if in_ppm else 0,
        "precursor_tolerance_type": 0,
        "peptide_length_range": " ".join(
            sample.value(f"-peptide:{e}_size") for e in ("min", "max")
        ),
        "variable_mod01": f"{15.9949 if 'M' in sites else 0} M 0 2 -1 0 0 0.0",
        "variable_mod02": f"{79.96633 if 'S' in sites else 0} STY 0 2 -1 0 0 0.0",
        "max_variable_mods_in_peptide": 2,
        "add_C_cysteine": 57.021464 if sample.options["-modifications:fixed"] else 0,
        "search_enzyme_number": 1 if sample.is_tryptic else 0,
        "num_threads": 0,
    }
    if sample.is_ion_trap:
        settings |= experiment.ION_TRAP.comet
    elif sample.value("-fragment:mass_tolerance") != "20":
        # A bin is the whole window, so a wider tolerance needs wider bins.
        settings["fragment_bin_tol"] = 0.05
    if mode == "open":
        settings |= experiment.SEARCHES["open"].comet
    return [
        (
            _psm(
                row["plain_peptide"],
                all(protein.startswith(DECOY_TAG) for protein in row["protein"].split(",")),
                float(row["e-value"]),
            ),
            _is_shifted(
                sample, mode, float(row["exp_neutral_mass"]), float(row["calc_neutral_mass"])
            ),
        )
        for spectra in sample.spectra
        for row in experiment.run_comet(settings, database, _indexed(spectra, folder), folder)[0]
    ]


def sage_hits(sample: SampleSet, mode: str, database: Path, folder: Path) -> list[FirstHit]:
    table = folder / "sage.tsv"
    script = Path(__file__).with_name("sage_search.py")
    options = ("--options", json.dumps(sample.options))
    run([sys.executable, script, mode, database, table, *sample.spectra, *options])
    return [
        (
            _psm(row["peptide"], row["decoy"] == "1", -float(row["score"])),
            _is_shifted(sample, mode, float(row["observed"]), float(row["calculated"])),
        )
        for row in read_table(table)
    ]


def peer_peptides(
    arguments: argparse.Namespace, peer: str, sample: SampleSet, mode: str, folder: Path
) -> int:
    """With the decoys that the tool makes."""
    kept = (arguments.keep or folder) / f"{sample.name}.{mode}.{peer}.json"
    if not kept.exists():
        database = folder / "whole.fasta"
        options: dict[str, str | Words] = {
            **sample.options,
            **experiment.whole_database_options(database),
        }
        search(arguments, {**options, "-in": sample.spectra, "-database": [sample.database]})
        hits = (sage_hits if peer == "Sage" else comet_hits)(sample, mode, database, folder)
        kept.write_text(json.dumps([(p.peptide, p.proteins != ("",), p.doubt, s) for p, s in hits]))
    return peptides_at_one_percent(
        (_psm(peptide, is_decoy, doubt), is_shifted)
        for peptide, is_decoy, doubt, is_shifted in json.loads(kept.read_text())
    )


def measure(arguments: argparse.Namespace) -> None:
    peers = list(arguments.peers)
    print_header(["mode", "set", "references", *DEPTH_NAMES, "peptides", *peers, "of the better"])

    def print_set(mode: str, name: str, ranks: list[float], counts: Counter[str]) -> None:
        ratio = f"{counts['own'] / counts['better']:.1%}" if counts["better"] else "-"
        found = [counts.get(program, "-") for program in ("own", *peers)]
        print_row([mode, name, *recall_cells(ranks), *found, ratio])

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for mode in arguments.modes or ["closed", "open"]:
            totals: dict[str, tuple[list[float], Counter[str]]] = defaultdict(
                lambda: ([], Counter())
            )
            for sample in sample_sets.load_sets(arguments, folder):
                if mode == "open" and not sample.is_tryptic:
                    continue
                inputs = {"-in": sample.spectra, "-database": [sample.database]}
                rows = search(arguments, {**sample.options, **inputs, "-precursor:mode": mode})
                references = filter(sample.is_declared, sample.references())
                ranks = ranks_of(((r.spectrum, r.peptide) for r in references), rows)
                able = [p for p in peers if p != "Sage" or sample.name not in TOO_LARGE_FOR_SAGE]
                counts = Counter(
                    {p: peer_peptides(arguments, p, sample, mode, folder) for p in able}
                )
                counts["better"] = max(counts.values(), default=0)
                counts["own"] = len({psm.peptide for psm in accepted(own_targets(rows))})

                is_fitted = sample.name in sample_sets.FITTED_SETS
                print_set(mode, sample.name + ("*" if is_fitted else ""), ranks, counts)
                is_plain = sample.is_tryptic and not sample.is_ion_trap
                for group, belongs in {
                    "high resolution, tryptic": is_plain and sample.name != sample_sets.HEK293,
                    "not fitted to": not is_fitted,
                    "all": True,
                }.items():
                    totals[group][0].extend(ranks if belongs else [])
                    totals[group][1].update(counts if belongs else {})
            for group, (ranks, counts) in totals.items():
                print_set(mode, group, ranks, counts)
