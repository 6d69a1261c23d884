"""Fits the second stage's weights, and prints src/search/score/fitted_models.h.

The references are too easy to learn from: nearly any weights put them first. So each spectrum is
also searched in degraded copies, and the weights are those that best tell the reference from the
decoys of its spectrum (a conditional logit). Other targets cannot stand for wrong candidates: one
may be the reference with a residue more, or the peptide of the foreign peaks.
"""

import argparse
import math
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

import sample_sets
from common import read_mgf, without_isoleucine
from programs import Words, run, with_defaults
from sample_sets import SampleSet

Array = npt.NDArray[np.float64]
Peaks = list[tuple[float, float]]

DEGRADED_COPIES = 3
KEPT_PEAKS = 0.6
# Of another spectrum's peaks, which stand for a peptide that was isolated with the precursor.
FOREIGN_INTENSITY = 0.5
# In fragment tolerances: the most that a copy's calibration is off.
LARGEST_OFFSET = 0.5
# All that are rescored.
CANDIDATES = 128
# Penalties on each weight, and on the difference between a cue's two termini.
RIDGE, TIE = 3, 5
# A reference with a lower probability is taken to be wrong, and counts for less.
WRONG_REFERENCES = 1e-3
# The chance scale is set so that this fraction of the best decoys has an e-value to match.
DECOY_TAIL = 0.05
WRONG_RANKS = range(6, 21)

MODEL_HEADER = Path(__file__).resolve().parents[2] / "kernels/shared/match_model.h"


@dataclass(frozen=True)
class Candidates:
    """Those of one spectrum."""

    priors: Array
    cues: Array
    is_decoy: Sequence[bool]
    is_right: Sequence[bool]
    is_degraded: bool


def thinned(peaks: Peaks, generator: random.Random, *, has_isotopes: bool) -> Peaks:
    kept, last_mz, keeps = [], -math.inf, False
    for mz, intensity in peaks:
        # An isotope shares the fate of the peak before it.
        if not has_isotopes or mz - last_mz > 1.02:
            keeps = generator.random() < KEPT_PEAKS
        last_mz = mz
        kept += [(mz, intensity)] * keeps
    return kept


def write_copies(sample: SampleSet, target: Path) -> list[str]:
    """Writes each spectrum with a reference, and its degraded copies. Returns their peptides."""
    spectra = list(read_mgf(sample.spectra[0]))
    generator = random.Random(0)
    tolerance = float(sample.value("-fragment:mass_tolerance"))
    in_ppm = sample.value("-fragment:mass_tolerance_unit") == "ppm"
    peptides, texts = [], []
    for reference in sample.references():
        header, peaks = spectra[int(reference.spectrum[1].removeprefix("index="))]
        for copy in range(1 + DEGRADED_COPIES):
            written = peaks
            if copy > 0:
                foreign = generator.choice(spectra)[1]
                scale = FOREIGN_INTENSITY * sum(y for _, y in peaks) / sum(y for _, y in foreign)
                offset = generator.uniform(-LARGEST_OFFSET, LARGEST_OFFSET) * tolerance
                written = sorted(
                    (x + offset * (x * 1e-6 if in_ppm else 1), y)
                    for part in (peaks, [(x, y * scale) for x, y in foreign])
                    for x, y in thinned(part, generator, has_isotopes=not sample.is_ion_trap)
                )
            texts += ["BEGIN IONS", *header, *(f"{x} {y}" for x, y in written), "END IONS\n"]
            peptides.append(reference.peptide)
    target.write_text("\n".join(texts))
    return peptides


def search(arguments: argparse.Namespace, sample: SampleSet, folder: Path) -> Iterator[Candidates]:
    spectra, table = folder / "copies.mgf", folder / "cues.tsv"
    references = write_copies(sample, spectra)
    options: dict[str, str | Words] = {
        **sample.options,
        "-in": [spectra],
        "-database": [sample.database],
        "-cues": [table],
        "-precursor:mode": "open",
        "-report:top_hits": str(CANDIDATES),
        "-threads": "0",
    }
    program = arguments.bin / "PeptidePrefilterBenchmark"
    run([program, *with_defaults(options, arguments.tool_options)])
    rows = defaultdict(list)
    for line in table.read_text().splitlines():
        native_id, *cells = line.split("\t")
        rows[int(native_id.removeprefix("index="))].append(cells)
    for index, hits in rows.items():
        numbers = np.array([hit[2:] for hit in hits], dtype=float)
        peptides, right = [without_isoleucine(hit[0]) for hit in hits], references[index]
        yield Candidates(
            priors=numbers[:, 0],
            cues=numbers[:, 1:],
            is_decoy=[hit[1] == "1" for hit in hits],
            is_right=[peptide == right for peptide in peptides],
            is_degraded=index % (1 + DEGRADED_COPIES) > 0,
        )


def fit_weights(spectra: Sequence[Candidates]) -> Array:
    """By Newton's method. Cues come in pairs, one for each terminus."""
    contests = []
    for spectrum in spectra:
        if any(spectrum.is_right):
            wrong = np.flatnonzero(spectrum.is_decoy)
            rows = np.array([spectrum.is_right.index(True), *wrong])
            contests.append((spectrum.priors[rows], spectrum.cues[rows]))

    size = spectra[0].cues.shape[1]
    penalty = RIDGE * np.eye(size)
    is_used = np.any([np.any(cues, axis=0) for _, cues in contests], axis=0)
    for pair in range(0, size, 2):
        if is_used[pair + 1]:
            penalty[pair : pair + 2, pair : pair + 2] += TIE * np.array([[1, -1], [-1, 1]])

    weights = np.zeros(size)
    for step in range(25):
        gradient, hessian = -penalty @ weights, penalty.copy()
        for priors, cues in contests:
            scores = priors + cues @ weights
            odds = np.exp(scores - scores.max())
            probabilities = odds / odds.sum()
            centred = cues - probabilities @ cues
            # At first the weights are too poor to judge a reference by.
            trust = probabilities[0] / (probabilities[0] + WRONG_REFERENCES) if step > 8 else 1
            gradient += trust * centred[0]
            hessian += centred.T @ (centred * probabilities[:, None])
        change = np.linalg.solve(hessian, gradient)
        weights += change / max(1, 2 * np.abs(change).max())
    return weights


def fit_chance_scale(spectra: Sequence[Candidates], weights: Array) -> float:
    leads = []
    for spectrum in spectra:
        scores = spectrum.priors + spectrum.cues @ weights
        if any(spectrum.is_decoy) and len(scores) == CANDIDATES and not spectrum.is_degraded:
            wrong = np.sort(scores)[::-1][WRONG_RANKS.start - 1 : WRONG_RANKS.stop - 1]
            leads.append(scores[np.array(spectrum.is_decoy)].max() - wrong.mean())
    # Half of the wrong candidates are decoys.
    e_value = -2 * math.log1p(-DECOY_TAIL)
    scales = np.log(WRONG_RANKS).mean() - math.log(e_value)
    return float(np.quantile(leads, 1 - DECOY_TAIL) / scales)


def print_models(arguments: argparse.Namespace) -> None:
    arguments.sets = arguments.sets or sample_sets.FITTED_SETS
    spectra: dict[str, list[Candidates]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for sample in sample_sets.load_sets(arguments, Path(folder)):
            resolution = "Low" if sample.is_ion_trap else "High"
            spectra[resolution] += search(arguments, sample, Path(folder))

    names = re.findall(r"(?m)^  (k\w+),$", MODEL_HEADER.read_text())
    print("// Written by `share/benchmark fit`; doc/scoring.md says from what.\n#pragma once\n")
    print('#include "kernels/shared/match_model.h"\n\nnamespace prefilter {\n\n// clang-format off')
    for resolution, its_spectra in sorted(spectra.items()):
        weights = fit_weights(its_spectra).round(2) + 0  # Without negative zeros.
        print(f"inline constexpr MatchModel k{resolution}ResolutionModel{{CueValues({{{{")
        for name, (of_n, of_c) in zip(names, weights.reshape(-1, 2), strict=True):
            print(f"    {{{of_n:5.2f}F, {of_c:5.2f}F}},  // {name}")
        print(f"}}}}), {fit_chance_scale(its_spectra, weights):.2f}}};")
    print("// clang-format on\n\n}  // namespace prefilter")
