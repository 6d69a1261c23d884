// What a run keeps until its end must not grow with the number of spectra.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "library/small_search.h"
#include "statistics/reduction.h"

namespace prefilter::test {
namespace {

TEST(DatabaseReducer, ListsTheSameEntriesHoweverFewItHolds) {
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  const SmallSearch search(randomProteins(60, 3), settings);
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
  std::vector<HitList> lists(50);
  for (HitList& hits : lists) {
    for (std::int32_t score = 10; score > 0; --score) {
      hits.push_back({static_cast<std::uint32_t>(random() % search.peptides.size()), score});
    }
  }

  for (const EntryLevel level : {EntryLevel::kProtein, EntryLevel::kPeptide}) {
    Spool spool(testing::TempDir() + "kept.fasta", 1000);
    DatabaseReducer selection(search.space, {.level = level, .chance_fraction = 1}, 2, spool);
    selection.add(lists, search.peptides);
    const auto entries = [&](std::size_t most_in_memory) {
      std::vector<Entry> all;
      selection.forEachEntry([&](Entry entry) { all.push_back(entry); }, most_in_memory);
      return all;
    };
    const std::vector<Entry> at_once = entries(10'000);
    EXPECT_GT(at_once.size(), 40);
    EXPECT_EQ(std::ranges::adjacent_find(at_once, std::greater_equal{}), at_once.end());
    for (const std::size_t most : {2, 7, 40}) EXPECT_EQ(entries(most), at_once);
  }
}

}  // namespace
}  // namespace prefilter::test
