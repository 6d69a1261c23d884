#include "statistics/peptide_list.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace prefilter {
namespace {

/// Whether the hit beats the peptide's best so far. Ties go by all else that a table shows of them.
bool isBetter(const FirstHit& hit, const Match& match, const FoundPeptide& peptide) {
  const auto rankOf = [](const FirstHit& of, const Match& its) {
    return std::tuple(doubtOf(of), its.shift, its.shift_site);
  };
  const auto rank = rankOf(hit, match);
  const auto rival = rankOf(*peptide.best, peptide.match);
  if (rank != rival) return rank < rival;
  return std::ranges::lexicographical_compare(match.sites, peptide.match.sites, {},
                                              &SiteProbability::probability,
                                              &SiteProbability::probability);
}

}  // namespace

std::vector<FoundPeptide> listPeptides(const PeptideMatches& matches, float highest_q_value) {
  std::vector<FoundPeptide> peptides;
  std::unordered_map<std::uint64_t, std::size_t> places;
  const auto add = [&](const SpectrumMatches& result) {
    const FirstHit& hit = result.first_hit;
    const bool counts = !result.has_error_rates || hit.q_value <= kUsualFdr;
    if (!counts && hit.peptide_q_value > highest_q_value) return;
    const auto [place, is_new] = places.try_emplace(hit.peptideKey(), peptides.size());
    FoundPeptide& peptide = is_new ? peptides.emplace_back() : peptides[place->second];
    if (counts) ++peptide.spectra[static_cast<std::uint32_t>(result.input)];

    const Match& match = result.matches.front();
    if (is_new) {
      peptide.symbols = std::make_unique<std::vector<Symbol>>(match.peptide.symbols.begin(),
                                                              match.peptide.symbols.end());
      peptide.evidence = result.peptides.front().evidence;
    } else if (!isBetter(hit, match, peptide)) {
      return;
    }
    peptide.best = &hit;
    peptide.match = match;
    peptide.match.peptide.symbols = *peptide.symbols;
    peptide.match.peptide.positions = {};
  };
  for (std::size_t input = 0; input < matches.finishedInputs(); ++input) {
    matches.describeEach(input, 1, add);
  }
  std::ranges::sort(peptides, {}, [](const FoundPeptide& peptide) {
    return std::make_tuple(doubtOf(*peptide.best), peptide.best->is_shifted,
                           std::cref(*peptide.symbols));
  });
  return peptides;
}

}  // namespace prefilter
