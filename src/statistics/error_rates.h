// Target-decoy competition among the first hits of a run.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "matches/first_hit.h"

namespace prefilter {

/// The targets at 1% FDR.
struct IdentifiedCounts {
  std::size_t spectra = 0;
  /// Of those, the ones with a mass shift, and those of a co-isolated peptide.
  std::size_t shifted_spectra = 0;
  std::size_t coisolated_spectra = 0;
  std::size_t peptides = 0;
};

/// Calls `set(item, q_value)` with the least (max(TD - DD, 0) + 1) / TT of any threshold that
/// accepts the item. `decoys_in` gives 0 for TT, 1 for TD and 2 for DD; a single peptide is TT or
/// TD. `items` are best first, and no threshold parts those of equal `rank`. No list that ends with
/// an item has an FDR below `least_fdr(item)`.
template <typename Item>
void forEachQValue(const std::vector<Item>& items, auto rank, auto decoys_in, auto least_fdr,
                   auto set) {
  std::array<std::size_t, 3> counts{};
  for (const Item& item : items) ++counts[decoys_in(item)];
  float least = 1;
  for (std::size_t i = items.size(); i-- > 0;) {
    const auto [tt, td, dd] = counts;
    if (tt > 0 && (i + 1 == items.size() || rank(items[i + 1]) != rank(items[i]))) {
      const float fdr = static_cast<float>(td - std::min(td, dd) + 1) / static_cast<float>(tt);
      least = std::min(least, std::max(fdr, least_fdr(items[i])));
    }
    set(items[i], least);
    --counts[decoys_in(items[i])];
  }
}

/// Sets each hit's three error rates, with the FDR as (decoys + 1) / targets. Shifted hits compete
/// only with each other: in one pool, the false hits would gather among them.
IdentifiedCounts estimateErrorRates(FirstHits& hits);

/// Lower is better. Unlike the score, it ranks shifted and unshifted hits together.
inline std::pair<float, float> doubtOf(const FirstHit& hit) {
  return {hit.peptide_q_value, -hit.score};
}

/// Sets `q_value` for protein groups, each of which one peptide's best hit stands for. They compete
/// in one list, in the order of doubtOf(), and none passes unless that peptide does.
void estimateGroupQValues(std::vector<FirstHit*> groups);

/// A score that every hit at 1% FDR reaches, of spectra or of peptides, among the shifted or the
/// unshifted hits. It allows a few more decoys, so the plain hits of a run that is too small to
/// show 1% reach it too. It stays the same if targets and decoys swap their labels.
float leastPlausibleScore(const FirstHits& hits, bool is_shifted);

}  // namespace prefilter
