#include "statistics/error_rates.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "statistics/chance_tail.h"

namespace prefilter {
namespace {

using HitPointers = std::vector<FirstHit*>;

// What leastPlausibleScore() allows beyond 1%.
constexpr double kSpareDecoys = 2;
// So ten hits show 1% among any number of wrong ones. A foreign species' database gives a few.
constexpr double kMostRelatives = 0.1;

/// Hits compete only with those of an equal key. A kind of hit that is more often false needs its
/// own: in one pool, the false hits would gather among them.
auto poolKeyOf(const FirstHit& hit, FdrOptions options) {
  return std::tuple(options.by_database ? hit.database : 0, hit.is_shifted, hit.is_coisolated,
                    hit.has_envelope);
}

ChanceTail tailOf(const HitPointers& pool, FdrOptions options) {
  if (!options.has_e_values) return {};
  return {pool, std::mem_fn(&FirstHit::score), std::mem_fn(&FirstHit::is_decoy), kMostRelatives};
}

/// `hits` are best first. Those that only miss the tolerance are nearly all right, and would hide
/// false ones with a mass shift. So no FDR of the latter is below their own decoys per target.
void assignQValues(const HitPointers& hits, const ChanceTail& tail, float FirstHit::*value) {
  std::size_t decoys = 0;
  std::size_t targets = 0;
  for (FirstHit* const hit : hits) {
    if (hit->shift != 0) ++(hit->is_decoy ? decoys : targets);
    hit->*value =
        static_cast<float>(decoys) / static_cast<float>(std::max<std::size_t>(targets, 1));
  }
  const auto score = std::mem_fn(&FirstHit::score);
  const auto is_decoy = std::mem_fn(&FirstHit::is_decoy);
  const auto unseen = [&](const FirstHit* hit) { return tail.unseenAt(hit->score); };
  forEachQValue(hits, score, is_decoy, unseen, std::mem_fn(value),
                [&](FirstHit* hit, float q_value) { hit->*value = q_value; });
  forEachQValue(
      hits, score, is_decoy, unseen, [](const FirstHit*) { return 0.0F; },
      [&](FirstHit* hit, float q_value) {
        if (hit->shift == 0) hit->*value = q_value;
      });
}

/// Fits decoys per target with steps that rise as the score falls (isotonic regression).
void assignPeps(const HitPointers& hits, const ChanceTail& tail) {
  struct Step {
    std::size_t end;
    double decoys;
    double targets;
  };
  std::vector<Step> steps;
  double unseen = 0;
  for (std::size_t end = 0; end < hits.size();) {
    // The same unseen decoy as the FDR has, so that no hit is certain.
    const double earlier = std::exchange(unseen, tail.unseenAt(hits[end]->score));
    Step step{end, unseen - earlier, 0};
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
std::vector<const FirstHit*> poolOf(const FirstHits& hits, bool is_shifted) {
  std::vector<const FirstHit*> pool;
  for (const FirstHit& hit : hits) {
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

/// A peptide competes once, in the pool of its best hit. Were it in several, their lists would
/// share the right peptides but not the wrong ones.
void assignPeptideQValues(FirstHits& all, FdrOptions options) {
  HitPointers hits;
  for (FirstHit& hit : all) hits.push_back(&hit);
  std::ranges::sort(hits, std::greater{}, [](const FirstHit* hit) {
    return std::tuple(hit->peptideKey(), hit->score, !hit->is_coisolated, hit->has_envelope);
  });
  const auto leadsPeptide = [&](std::size_t i) {
    return i == 0 || hits[i]->peptideKey() != hits[i - 1]->peptideKey();
  };
  std::map<decltype(poolKeyOf({}, options)), HitPointers> pools;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (leadsPeptide(i)) pools[poolKeyOf(*hits[i], options)].push_back(hits[i]);
  }
  for (auto& [key, best] : pools) {
    sortBestFirst(best);
    const ChanceTail tail = tailOf(best, options);
    assignQValues(best, tail, &FirstHit::peptide_q_value);
    for (FirstHit* const hit : best)
      hit->chance_peptides = static_cast<float>(tail.chanceAt(hit->score));
  }
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (leadsPeptide(i)) continue;
    hits[i]->peptide_q_value = hits[i - 1]->peptide_q_value;
    hits[i]->chance_peptides = hits[i - 1]->chance_peptides;
  }
}

/// A group is wrong by chance only if its peptide is. A threshold of q-values ends just above a
/// decoy in every pool, so each has its own unseen ones. Relatives need no floor here, since the
/// peptide's own q-value has one.
void assignGroupQValues(HitPointers& groups, FdrOptions options) {
  struct Entry {
    FirstHit* group;
    double unseen;
  };
  std::ranges::sort(groups, {}, [](const FirstHit* group) { return doubtOf(*group); });
  std::vector<Entry> list;
  std::map<decltype(poolKeyOf({}, options)), double> by_pool;
  for (FirstHit* const group : groups) {
    double& of_pool = by_pool[poolKeyOf(*group, options)];
    of_pool = std::max<double>(of_pool, group->chance_peptides);
    double sum = 0;
    for (const auto& [pool, chance] : by_pool) sum += chance;
    list.push_back({group, sum});
  }
  forEachQValue(
      list, [](Entry entry) { return doubtOf(*entry.group); },
      [](Entry entry) { return entry.group->is_decoy; }, std::mem_fn(&Entry::unseen),
      [](Entry entry) { return entry.group->peptide_q_value; },
      [](Entry entry, float q_value) { entry.group->q_value = q_value; });
}

IdentifiedCounts countIdentified(const FirstHits& hits) {
  IdentifiedCounts counts;
  const auto add = [](DatabaseCounts::Level& level, const FirstHit& hit) {
    ++(hit.is_decoy ? level.decoys : level.targets);
  };
  for (const FirstHit& hit : hits) {
    (hit.is_further ? counts.further_hits : counts.spectra) += hit.isIdentified() ? 1 : 0;
    counts.shifted_spectra += hit.isIdentified() && hit.shift != 0 && !hit.is_coisolated ? 1 : 0;
    counts.coisolated_spectra += hit.isIdentified() && hit.is_coisolated && !hit.is_further ? 1 : 0;
    if (hit.database >= counts.by_database.size()) counts.by_database.resize(hit.database + 1);
    if (hit.q_value <= kUsualFdr) add(counts.by_database[hit.database].spectra, hit);
  }
  for (const FirstHit* const hit : acceptedPeptides(hits)) {
    counts.peptides += hit->is_decoy ? 0 : 1;
    add(counts.by_database[hit->database].peptides, *hit);
  }
  return counts;
}

}  // namespace

void estimateGroupQValues(std::span<FirstHit* const> groups, FdrOptions options) {
  std::map<std::uint32_t, HitPointers> lists;
  for (FirstHit* const group : groups)
    lists[options.by_database ? group->database : 0].push_back(group);
  for (auto& [database, list] : lists) assignGroupQValues(list, options);
}

std::vector<const FirstHit*> acceptedPeptides(const FirstHits& hits) {
  std::vector<const FirstHit*> best;
  for (const FirstHit& hit : hits) {
    if (hit.peptide_q_value <= kUsualFdr) best.push_back(&hit);
  }
  std::ranges::sort(best, std::greater{},
                    [](const FirstHit* hit) { return std::pair(hit->peptideKey(), hit->score); });
  best.erase(std::ranges::unique(best, {}, &FirstHit::peptideKey).begin(), best.end());
  return best;
}

float leastPlausibleScore(const FirstHits& hits, bool is_shifted) {
  std::vector<const FirstHit*> pool = poolOf(hits, is_shifted);
  if (pool.empty()) return std::numeric_limits<float>::infinity();
  const float of_spectra = scoreAfterPlausible(pool);
  return std::min(of_spectra, scoreAfterPlausible(bestOfPeptides(pool)));
}

IdentifiedCounts estimateErrorRates(FirstHits& hits, FdrOptions options) {
  std::map<decltype(poolKeyOf({}, options)), HitPointers> pools;
  for (FirstHit& hit : hits) pools[poolKeyOf(hit, options)].push_back(&hit);
  for (auto& [key, pool] : pools) {
    sortBestFirst(pool);
    const ChanceTail tail = tailOf(pool, options);
    assignQValues(pool, tail, &FirstHit::q_value);
    assignPeps(pool, tail);
  }
  assignPeptideQValues(hits, options);
  return countIdentified(hits);
}

}  // namespace prefilter
