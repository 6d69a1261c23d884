#include "identify/results/peptide_list.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "identify/results/notation.h"

namespace prefilter {
namespace {

/// Lower is better.
std::pair<float, float> doubtOf(const FirstHit& hit) { return {hit.peptide_q_value, -hit.score}; }

}  // namespace

std::vector<FoundPeptide> listPeptides(const MatchStore& store, const Summary& summary,
                                       const Alphabet& alphabet, float highest_q_value) {
  std::vector<FoundPeptide> peptides;
  std::unordered_map<std::uint64_t, std::size_t> places;
  const auto add = [&](const SpectrumMatches& result) {
    const FirstHit& hit = result.first_hit;
    const bool counts = !result.has_error_rates || hit.q_value <= kUsualFdr;
    if (!counts && hit.peptide_q_value > highest_q_value) return;
    const auto [place, is_new] = places.try_emplace(hit.peptideKey(), peptides.size());
    FoundPeptide& peptide = is_new ? peptides.emplace_back() : peptides[place->second];
    if (counts) ++peptide.spectra[static_cast<std::uint32_t>(result.input)];
    if (!is_new && doubtOf(*peptide.best) <= doubtOf(hit)) return;

    const Match& match = result.matches.front();
    const PeptideDescription& description = result.peptides.front();
    peptide.best = &hit;
    peptide.sequence = description.sequence;
    peptide.residues = match.spelling.residues;
    peptide.proforma = proForma(match, description);
    peptide.site_probabilities = siteProbabilities(match, alphabet);
    peptide.evidence = description.evidence;
  };
  for (std::size_t input = 0; input < store.finishedInputs(); ++input) {
    store.forEach(input, summary, 1, add);
  }
  std::ranges::stable_sort(peptides, {},
                           [](const FoundPeptide& peptide) { return doubtOf(*peptide.best); });
  return peptides;
}

}  // namespace prefilter
