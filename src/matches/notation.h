// Peptides and their modifications as text.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "matches/match.h"

namespace prefilter {

/// For a cell that may be empty.
template <typename Number>
std::optional<Number> onlyIf(bool is_known, Number number) {
  return is_known ? std::optional(number) : std::nullopt;
}

/// The residues beside a peptide, with OpenMS's signs for the ends of a protein.
inline char residueBefore(const Evidence& at) { return at.before == kChainEnd ? '[' : at.before; }
inline char residueAfter(const Evidence& at) { return at.after == kChainEnd ? ']' : at.after; }

/// Whether any protein with the peptide is one.
inline bool isContaminant(std::span<const Evidence> evidence, const ProteinDatabase& database) {
  return std::ranges::any_of(
      evidence, [&](const Evidence& at) { return database.protein(at.protein).is_contaminant; });
}

/// As "+57.0215".
std::string signedDaltons(double daltons);

/// Appends a modified peptide with its shift, as in "[Acetyl]-PEM[Oxidation]C[+57.0215]K".
void appendProForma(std::string& text, const Match& match, const PeptideDescription& peptide);
std::string proForma(const Match& match, const PeptideDescription& peptide);

/// Appends Percolator's "R.n[Acetyl]PEM[Oxidation]K.A". A mass stands for a name with brackets,
/// which Percolator would end at the first, and for a terminal one that is not one word, since
/// psm_utils would take its "n" or "c" for a residue.
void appendWithFlanks(std::string& text, const Match& match, const PeptideDescription& peptide,
                      const Alphabet& alphabet);

/// As "S4(Phospho)=0.982;T5(Phospho)=0.018;N-term(Acetyl)=1". Residues count from 1.
std::string siteProbabilities(const Match& match, const Alphabet& alphabet);

/// The least probability of a site on which the match has a modification.
std::optional<float> localizationProbability(const Match& match);

}  // namespace prefilter
