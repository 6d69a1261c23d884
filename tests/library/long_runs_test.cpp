// What a run keeps until its end must not grow with the number of spectra.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "identify/reduction.h"
#include "identify/statistics.h"
#include "library/small_search.h"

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
    DatabaseReducer selection(search.space, {level, 1}, 2, testing::TempDir() + "kept.fasta");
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

TEST(RunStatistics, SamplesTheSameSpectraInAnyOrder) {
  std::vector<std::size_t> numbers(100);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (const unsigned seed : {1, 2}) {
    std::ranges::shuffle(numbers, std::mt19937(seed));
    RunStatistics statistics(20);
    for (const std::size_t number : numbers) statistics.add(number, {}, std::vector<Match>(1));
    EXPECT_EQ(statistics.stride(), 8);
    const std::vector<FirstHit> hits = statistics.firstHits();
    EXPECT_EQ(hits.size(), 13);
    for (const FirstHit& hit : hits) EXPECT_EQ(hit.spectrum_number % 8, 0);
  }
}

}  // namespace
}  // namespace prefilter::test
