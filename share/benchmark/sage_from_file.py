"""Searches with Sage's core as a configuration file says, which sagepy cannot read itself."""

import json
import os
from pathlib import Path

from sagepy import core as sage

from common import without_isoleucine
from fdr import Psm


def search(configuration: Path, spectra: Path) -> list[Psm]:
    """Each spectrum's best hit, by hyperscore."""
    stated = json.loads(configuration.read_text())
    database, threads = stated["database"], len(os.sched_getaffinity(0))
    enzyme = database["enzyme"]
    modifications = {
        "static_mods": {site: str(mass) for site, mass in database["static_mods"].items()},
        "variable_mods": {
            site: list(map(str, masses)) for site, masses in database["variable_mods"].items()
        },
    }
    index = sage.SageSearchConfiguration(
        fasta=Path(database["fasta"]).read_text(),
        enzyme_builder=sage.EnzymeBuilder(
            *(enzyme[name] for name in ("missed_cleavages", "min_len", "max_len")),
            enzyme.get("cleave_at", "KR"),
            enzyme["restrict"],
            True,
        ),
        generate_decoys=database["generate_decoys"],
        decoy_tag=database["decoy_tag"],
        **modifications,
    ).generate_indexed_database()
    scorer = sage.Scorer(
        precursor_tolerance=sage.Tolerance(ppm=tuple(stated["precursor_tol"]["ppm"])),
        fragment_tolerance=sage.Tolerance(ppm=tuple(stated["fragment_tol"]["ppm"])),
        min_isotope_err=stated["isotope_errors"][0],
        max_isotope_err=stated["isotope_errors"][1],
        min_matched_peaks=4,
        report_psms=1,
        score_type=sage.scoring.ScoreType("hyperscore"),
        **modifications,
    )
    raw = list(sage.read_spectra(str(spectra), ms_level=2, file_id=0))
    prepared = sage.SpectrumProcessor(take_top_n=150).process_collection(raw, threads)
    psms = []
    for hits in scorer.score_collection_top_n(index, prepared, threads):
        for hit in hits:
            peptide = index[hit.peptide_idx]
            # Sage's own decoys have their targets' names.
            tag = database["decoy_tag"] if hit.label < 0 else ""
            proteins = tuple(tag + name for name in peptide.proteins)
            psms.append(Psm(without_isoleucine(peptide.sequence), proteins, -hit.hyperscore))
    return psms
