// What a run keeps until its end must not grow with the number of spectra.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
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

TEST(DatabaseReducer, KeepsNoWeakLeaderOfALargeDatabase) {
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kOff;
  SmallSearch search(randomProteins(60, 3), settings);
  // Each list has one hit, which leads far. Only their e-values differ.
  const std::array scores{0.5, 2.0};
  std::vector<HitList> lists;
  std::vector<MatchList> matches;
  std::vector<Entry> proteins;
  ProteinDatabase& database = search.space.database;
  for (std::uint32_t row = 0; const double score : scores) {
    lists.push_back({{row, 1000}});
    matches.emplace_back(1).front().score = score;
    const std::size_t protein = database.proteinAt(search.peptides[row++].positions.front());
    proteins.push_back({database.startOf(protein), database.sequence(protein).size()});
  }
  ASSERT_NE(proteins[0], proteins[1]);
  const auto keeps = [&](ReductionOptions options, bool are_calibrated = true) {
    Spool spool(testing::TempDir() + "leaders.fasta", 1000);
    DatabaseReducer selection(search.space, options, 1, spool);
    selection.add(lists, search.peptides, matches);
    selection.keepScoresFrom(kNoScoreSuffices, are_calibrated);
    std::vector<bool> kept(2);
    selection.forEachEntry([&](Entry entry) {
      for (std::size_t i = 0; i < 2; ++i) kept[i] = kept[i] || entry == proteins[i];
    });
    return kept;
  };
  EXPECT_EQ(keeps({}), std::vector({true, true}));
  database.add({}, std::string(kResiduesOfLargeDatabase, 'A'));
  EXPECT_EQ(keeps({}), std::vector({false, true}));
  EXPECT_EQ(keeps({.chance_fraction = 0.01}), std::vector({false, true}));
  EXPECT_EQ(keeps({.chance_fraction = 1}), std::vector({true, true}));
  EXPECT_EQ(keeps({}, /*are_calibrated=*/false), std::vector({true, true}));
}

}  // namespace
}  // namespace prefilter::test
