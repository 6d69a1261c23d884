#include "statistics/protein_inference.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "library/small_search.h"

namespace prefilter::test {
namespace {

TEST(ProteinInference, CountsEachPeptideOnceAmongManyVariantsOfAProtein) {
  constexpr std::size_t kVariants = 20'000;
  constexpr std::size_t kPeptides = 60;
  const SmallSearch search(std::vector<std::string>(kVariants, "AAK"), plainSettings());
  std::vector<Symbol> symbols(5);
  std::vector<FirstHit> hits(kPeptides, {.peptide_q_value = 0});
  std::vector<FoundPeptide> peptides(kPeptides);
  std::vector<std::size_t> peptides_of_variant(kVariants);
  std::mt19937 random(1);
  for (std::size_t i = 0; i < kPeptides; ++i) {
    peptides[i].best = &hits[i];
    peptides[i].match.peptide.symbols = symbols;
    for (std::size_t variant = 0; variant < kVariants; ++variant) {
      if (random() % 5 == 0) continue;
      peptides[i].evidence.push_back({variant});
      ++peptides_of_variant[variant];
    }
  }

  std::vector<std::size_t> uses(kPeptides);
  std::size_t most_of_a_group = 0;
  for (const ProteinGroup& group : inferProteins(peptides, search.space)) {
    for (const std::size_t peptide : group.peptides) ++uses[peptide];
    most_of_a_group = std::max(most_of_a_group, group.peptides.size());
  }
  EXPECT_EQ(uses, std::vector<std::size_t>(kPeptides, 1));
  EXPECT_EQ(most_of_a_group, std::ranges::max(peptides_of_variant));
}

}  // namespace
}  // namespace prefilter::test
