#include "statistics/error_rates.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace prefilter {
namespace {

using HitPointers = std::vector<FirstHit*>;

// What leastPlausibleScore() allows beyond 1%.
constexpr double kSpareDecoys = 2;

/// `hits` are best first. Those that only miss the tolerance are nearly all right, and would hide
/// false ones with a mass shift. So no FDR of the latter is below their own decoys per target.
void assignQValues(const HitPointers& hits, float FirstHit::*value) {
  std::size_t decoys = 0;
  std::size_t targets = 0;
  for (FirstHit* const hit : hits) {
    if (hit->shift != 0) ++(hit->is_decoy ? decoys : targets);
    hit->*value =
        static_cast<float>(decoys) / static_cast<float>(std::max<std::size_t>(targets, 1));
  }
  const auto score = std::mem_fn(&FirstHit::score);
  const auto is_decoy = std::mem_fn(&FirstHit::is_decoy);
  forEachQValue(hits, score, is_decoy, std::mem_fn(value),
                [&](FirstHit* hit, float q_value) { hit->*value = q_value; });
  forEachQValue(
      hits, score, is_decoy, [](const FirstHit*) { return 0.0F; },
      [&](FirstHit* hit, float q_value) {
        if (hit->shift == 0) hit->*value = q_value;
      });
}

/// Fits decoys per target with steps that rise as the score falls (isotonic regression).
void assignPeps(const HitPointers& hits) {
  struct Step {
    std::size_t end;
    double decoys;
    double targets;
  };
  std::vector<Step> steps;
  for (std::size_t end = 0; end < hits.size();) {
    // The same extra decoy as the FDR has, so that no hit is certain.
    Step step{end, end == 0 ? 1.0 : 0.0, 0};
    for (; step.end < hits.size() && hits[step.end]->score == hits[end]->score; ++step.end) {
      ++(hits[step.end]->is_decoy ? step.decoys : step.targets);
    }
    end = step.end;
    for (;
         !steps.empty() && steps.back().decoys * step.targets >= step.decoys * steps.back().targets;
         steps.pop_back()) {
      step.decoys += steps.back().decoys;
      step.targets += steps.back().targets;
    }
    steps.push_back(step);
  }
  std::size_t next = 0;
  for (const auto [end, decoys, targets] : steps) {
    const float pep = decoys < targets ? static_cast<float>(decoys / targets) : 1;
    for (; next < end; ++next) hits[next]->pep = pep;
  }
}

template <typename Hit>
void sortBestFirst(std::vector<Hit*>& hits) {
  std::ranges::sort(hits, std::greater{}, &FirstHit::score);
}

/// The shifted or the unshifted hits, best first.
template <typename Hits>
auto poolOf(Hits& hits, bool is_shifted) {
  std::vector<decltype(&hits.front())> pool;
  for (auto& hit : hits) {
    if (hit.is_shifted == is_shifted) pool.push_back(&hit);
  }
  sortBestFirst(pool);
  return pool;
}

/// Best first. Leaves `hits` by peptide, with the best of each first.
template <typename Hit>
std::vector<Hit*> bestOfPeptides(std::vector<Hit*>& hits) {
  std::ranges::sort(hits, std::greater{},
                    [](const FirstHit* hit) { return std::pair(hit->peptide, hit->score); });
  std::vector<Hit*> best;
  std::ranges::unique_copy(hits, std::back_inserter(best), {}, &FirstHit::peptide);
  sortBestFirst(best);
  return best;
}

/// The score of the hit that ends the longest plausible list: without it, the list would favour
/// the label that it lacks. `hits` are best first, and not empty.
float scoreAfterPlausible(const std::vector<const FirstHit*>& hits) {
  std::size_t plausible = 0;
  for (std::size_t count = 1, decoys = 0; count <= hits.size(); ++count) {
    decoys += hits[count - 1]->is_decoy ? 1 : 0;
    if (count < hits.size() && hits[count]->score == hits[count - 1]->score) continue;
    const std::size_t fewer = std::min(decoys, count - decoys);
    const double allowed = kSpareDecoys + kUsualFdr * static_cast<double>(count - fewer);
    if (static_cast<double>(fewer) <= allowed) plausible = count;
  }
  return hits[std::min(plausible, hits.size() - 1)]->score;
}

void assignPeptideQValues(HitPointers& hits) {
  assignQValues(bestOfPeptides(hits), &FirstHit::peptide_q_value);
  for (std::size_t i = 1; i < hits.size(); ++i) {
    if (hits[i]->peptide == hits[i - 1]->peptide) {
      hits[i]->peptide_q_value = hits[i - 1]->peptide_q_value;
    }
  }
}

}  // namespace

void estimateGroupQValues(std::vector<FirstHit*> groups) {
  std::ranges::sort(groups, {}, [](const FirstHit* group) { return doubtOf(*group); });
  forEachQValue(
      groups, [](const FirstHit* group) { return doubtOf(*group); },
      std::mem_fn(&FirstHit::is_decoy), std::mem_fn(&FirstHit::peptide_q_value),
      [](FirstHit* group, float q_value) { group->q_value = q_value; });
}

float leastPlausibleScore(const FirstHits& hits, bool is_shifted) {
  std::vector<const FirstHit*> pool = poolOf(hits, is_shifted);
  if (pool.empty()) return std::numeric_limits<float>::infinity();
  const float of_spectra = scoreAfterPlausible(pool);
  return std::min(of_spectra, scoreAfterPlausible(bestOfPeptides(pool)));
}

IdentifiedCounts estimateErrorRates(FirstHits& hits) {
  for (const bool is_shifted : {false, true}) {
    HitPointers pool = poolOf(hits, is_shifted);
    assignQValues(pool, &FirstHit::q_value);
    assignPeps(pool);
    assignPeptideQValues(pool);
  }

  IdentifiedCounts counts;
  std::vector<std::uint64_t> peptides;
  for (const FirstHit& hit : hits) {
    counts.spectra += hit.isIdentified() ? 1 : 0;
    counts.shifted_spectra += hit.isIdentified() && hit.shift != 0 && !hit.is_coisolated ? 1 : 0;
    counts.coisolated_spectra += hit.isIdentified() && hit.is_coisolated ? 1 : 0;
    if (!hit.is_decoy && hit.peptide_q_value <= kUsualFdr) peptides.push_back(hit.peptideKey());
  }
  std::ranges::sort(peptides);
  counts.peptides = peptides.size() - std::ranges::unique(peptides).size();
  return counts;
}

}  // namespace prefilter
