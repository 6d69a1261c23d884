#include "output/match.h"

#include <algorithm>

namespace prefilter {
namespace {

double shiftOf(const PrecursorFit& fit) {
  // A file may state any precursor, but arithmetic on the shift must stay finite.
  return fit.within_tolerance || fit.is_coisolated ? fit.mass_offset
                                                   : toDaltons(toMass(fit.mass_difference));
}

/// No peptide is left to score after a list that ends early. After the deepest, it is unknown.
std::int32_t scoreAfter(const HitList& hits, std::size_t rank) {
  if (rank + 1 < hits.size()) return hits[rank + 1].score;
  return hits.size() == kMaxTopHits ? hits[rank].score : std::min(0, hits[rank].score);
}

}  // namespace

std::span<const Match> MatchMaker::describe(const Spectrum& spectrum, const HitList& hits,
                                            const PeptideTable& peptides) {
  const std::size_t count = std::min(hits.size(), top_hits_);
  if (matches_.size() < count) matches_.resize(count);
  matcher_.setSpectrum(spectrum);
  for (std::size_t rank = 0; rank < count; ++rank) {
    const Peptide peptide = peptides[hits[rank].row];
    Match& match = matches_[rank];
    describePeptide(space_, peptide, match);
    match.score = scoring_.reported(hits[rank].score);
    match.precursor = windows_.fit(spectrum, peptide.mass);
    match.shift = shiftOf(match.precursor);
    match.fragments = matcher_.match(peptide.symbols, match.shift);
    if (allows_shifts_ && match.precursor.isotope_error != 0) preferShiftIfBetter(peptide, match);
    match.gap_to_next = scoring_.reported(hits[rank].score - scoreAfter(hits, rank));
  }
  return {matches_.data(), count};
}

/// Deamidation, 0.984 Da, lies within the tolerance of an isotope error. The fragments tell which.
void MatchMaker::preferShiftIfBetter(const Peptide& peptide, Match& match) {
  const FragmentMatches shifted = matcher_.match(peptide.symbols, match.precursor.mass_difference);
  // One ion more may be chance.
  if (shifted.shifted < match.fragments.shifted + 2) return;
  match.fragments = shifted;
  match.shift = match.precursor.mass_difference;
  match.precursor = {.charge = match.precursor.charge, .mass_difference = match.shift};
}

void describePeptide(const SearchSpace& space, const Peptide& peptide, Match& match) {
  const ProteinDatabase& database = space.database;
  const std::string_view residues = database.residues();
  match.evidence.clear();
  match.in_target = match.in_decoy = false;
  for (const Place place : peptide.places) {
    const std::size_t protein = database.proteinAt(place);
    const bool is_decoy = database.protein(protein).is_decoy;
    if (match.evidence.empty() || (!is_decoy && !match.in_target)) {
      match.residues = residues.substr(place, peptide.length());
    }
    (is_decoy ? match.in_decoy : match.in_target) = true;
    match.evidence.push_back({protein, place - database.startOf(protein), residues[place - 1],
                              residues[place + peptide.length()]});
  }
  match.mass = peptide.mass;
  match.missed_cleavages = 0;
  for (const char& residue : match.residues.substr(1)) {
    match.missed_cleavages += space.chemistry.cleavage.cutsBefore(&residue) ? 1 : 0;
  }
  match.sequence.clear();
  space.alphabet.spell(peptide.symbols, match.residues, match.sequence);
}

}  // namespace prefilter
