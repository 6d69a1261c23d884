#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "statistics/error_rates.h"

namespace prefilter {
namespace {

/// Few distinct scores and peptides, so that there are ties and repeats.
FirstHits randomHits(unsigned seed) {
  std::mt19937 random(seed);
  FirstHits hits(600);
  for (FirstHit& hit : hits) {
    const bool is_right = random() % 2 == 0;
    hit.is_decoy = !is_right && random() % 2 == 0;
    hit.is_shifted = random() % 3 == 0;
    hit.peptide = 2 * (random() % 400) + (hit.is_decoy ? 1 : 0);
    // The others of that pool only miss the tolerance.
    hit.shift = hit.is_shifted && (hit.is_decoy || hit.peptide % 4 == 0) ? 16 : 0;
    hit.score = static_cast<float>(random() % 30 + (is_right ? 22 : 0));
  }
  return hits;
}

/// By the definition, among the hits of the same kind.
float qValueOf(const FirstHit& hit, const FirstHits& all) {
  float least = 1;
  for (int threshold = 0; threshold <= static_cast<int>(hit.score); ++threshold) {
    float decoys = 1;
    float targets = 0;
    float decoys_with_shift = 0;
    float targets_with_shift = 0;
    for (const FirstHit& other : all) {
      if (other.is_shifted != hit.is_shifted || other.score < static_cast<float>(threshold))
        continue;
      ++(other.is_decoy ? decoys : targets);
      if (other.shift != 0) ++(other.is_decoy ? decoys_with_shift : targets_with_shift);
    }
    const float own = hit.shift == 0 ? 0 : decoys_with_shift / std::max(targets_with_shift, 1.0F);
    if (targets > 0) least = std::min(least, std::max(own, decoys / targets));
  }
  return least;
}

FirstHits bestOfEachPeptide(const FirstHits& hits) {
  std::map<std::pair<bool, std::uint64_t>, FirstHit> best;
  for (const FirstHit& hit : hits) {
    FirstHit& kept = best.try_emplace({hit.is_shifted, hit.peptide}, hit).first->second;
    kept.score = std::max(kept.score, hit.score);
  }
  FirstHits list;
  for (const auto& [key, hit] : best) list.push_back(hit);
  return list;
}

TEST(ErrorRates, FollowTheirDefinitions) {
  for (const unsigned seed : {1, 2, 3}) {
    FirstHits hits = randomHits(seed);
    const IdentifiedCounts counts = estimateErrorRates(hits);
    for (const FirstHit& hit : hits) ASSERT_EQ(hit.q_value, qValueOf(hit, hits));
    const FirstHits peptides = bestOfEachPeptide(hits);
    for (const FirstHit& hit : peptides) ASSERT_EQ(hit.peptide_q_value, qValueOf(hit, peptides));
    EXPECT_GT(counts.spectra, 100);
    EXPECT_EQ(counts.spectra, std::ranges::count_if(hits, &FirstHit::isIdentified));
  }
}

TEST(ErrorRates, GivePepsThatFallWithTheScoreAndAddUpToTheDecoys) {
  FirstHits hits = randomHits(4);
  std::erase_if(hits, [](const FirstHit& hit) { return hit.is_shifted || hit.score < 22; });
  estimateErrorRates(hits);
  std::ranges::sort(hits, {}, &FirstHit::score);
  EXPECT_TRUE(std::ranges::is_sorted(hits, std::greater{}, &FirstHit::pep));
  EXPECT_GT(hits.back().pep, 0);
  double false_targets = 0;
  for (const FirstHit& hit : hits) false_targets += hit.is_decoy ? 0 : hit.pep;
  EXPECT_NEAR(false_targets,
              static_cast<double>(std::ranges::count(hits, true, &FirstHit::is_decoy)) + 1, 1e-3);
}

TEST(LeastPlausibleScore, IsReachedByEveryAcceptedHitAndIgnoresWhichLabelIsWhich) {
  for (const unsigned seed : {1, 2, 3}) {
    FirstHits hits = randomHits(seed);
    estimateErrorRates(hits);
    FirstHits swapped = hits;
    for (FirstHit& hit : swapped) hit.is_decoy = !hit.is_decoy;
    for (const bool is_shifted : {false, true}) {
      const float least = leastPlausibleScore(hits, is_shifted);
      EXPECT_EQ(least, leastPlausibleScore(swapped, is_shifted));
      // Wrong hits score up to 29, and right ones from 22.
      EXPECT_TRUE(least > 20 && least < 30) << least;
      const auto isLeftOut = [&](const FirstHit& hit) {
        return hit.is_shifted == is_shifted && hit.score < least;
      };
      for (const FirstHit& hit : hits) EXPECT_FALSE(isLeftOut(hit) && hit.q_value <= kUsualFdr);
      for (const FirstHit& hit : bestOfEachPeptide(hits)) {
        EXPECT_FALSE(isLeftOut(hit) && hit.peptide_q_value <= kUsualFdr);
      }
    }
  }
}

}  // namespace
}  // namespace prefilter
