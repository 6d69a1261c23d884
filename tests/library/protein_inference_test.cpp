#include "statistics/protein_inference.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>
#include <random>
#include <string>
#include <vector>

#include "library/small_search.h"

namespace prefilter::test {
namespace {

/// Variants of one protein, each of which lacks a few of its peptides.
class Variants {
 public:
  static constexpr std::size_t kPeptides = 60;

  explicit Variants(std::size_t count)
      : search_(std::vector<std::string>(count, "AAK"), plainSettings()),
        hits_(kPeptides, {.peptide_q_value = 0}),
        peptides_(kPeptides) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
    for (std::size_t i = 0; i < kPeptides; ++i) {
      peptides_[i].best = &hits_[i];
      peptides_[i].match.peptide.symbols = symbols_;
      for (std::size_t protein = 0; protein < count; ++protein) {
        if (random() % 5 != 0) peptides_[i].evidence.push_back({protein});
      }
    }
  }

  [[nodiscard]] std::vector<ProteinGroup> groups() const {
    return inferProteins(peptides_, search_.space);
  }

  /// The least of several times, since others share the processor.
  [[nodiscard]] double cpuSeconds() const {
    double least = 1e9;
    for (int repeat = 0; repeat < 3; ++repeat) {
      const std::clock_t start = std::clock();
      std::size_t explained = 0;
      for (const ProteinGroup& group : groups()) explained += group.peptides.size();
      least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
      EXPECT_EQ(explained, kPeptides);
    }
    return least;
  }

 private:
  SmallSearch search_;
  std::vector<Symbol> symbols_ = std::vector<Symbol>(5);
  std::vector<FirstHit> hits_;
  std::vector<FoundPeptide> peptides_;
};

TEST(ProteinInference, IsNotQuadraticInTheVariantsOfAProtein) {
  const double ratio = Variants(20'000).cpuSeconds() / Variants(2000).cpuSeconds();
  // Linear is 10, and quadratic 100. Only the smaller fits the cache.
  EXPECT_LT(ratio, 35);
}

}  // namespace
}  // namespace prefilter::test
