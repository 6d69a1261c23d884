#include "matches/match_table.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/text.h"

namespace prefilter::test {
namespace {

class Table : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Table, GivesBackWhatWasAddedAndChanged) {
  constexpr std::size_t kDepth = 3;
  Spool spool(testing::TempDir() + "hits", GetParam());
  MatchTable<int, int> table(
      spool, {kDepth, TableLayout::Peaks::kOfAll, 3}, [](int match) { return match; },
      [](int) { return 1000; });
  std::mt19937 random(GetParam());
  std::vector<std::string> expected(2);
  std::vector<int> first_hits;
  for (std::size_t part = 0; part < 4; ++part) {
    std::vector<PreparedSpectrum> spectra(50);
    std::vector<std::vector<int>> lists(spectra.size());
    for (std::size_t i = 0; i < spectra.size(); ++i) {
      spectra[i].native_id = concat(random());
      spectra[i].peaks = std::vector<WeightedPeak>(random() % 9);
      lists[i].resize(random() % 6);
      std::ranges::generate(lists[i], [&] { return static_cast<int>(random() % 100); });
      if (lists[i].empty()) continue;
      // The change below reverses the kept matches.
      first_hits.push_back(lists[i][std::min(kDepth, lists[i].size()) - 1]);
      append(expected[part / 2], part % 2 * 50 + i, ' ', spectra[i].native_id, ' ',
             spectra[i].peaks.size(), ' ', first_hits.back(), ' ', lists[i].front(), '\n');
    }
    table.add({part / 2, part % 2 == 1, spectra.size()}, spectra, lists);
  }
  table.change([](auto& block) { std::ranges::for_each(block.matches, std::ranges::reverse); });

  EXPECT_TRUE(std::ranges::equal(table.firstHits(), first_hits));
  ASSERT_EQ(table.finishedInputs(), 2);
  const auto format = [](const auto& row, std::string& text) {
    append(text, row.number, ' ', row.spectrum.native_id, ' ', row.spectrum.peaks.size(), ' ',
           row.first_hit, ' ', row.matches.back(), '\n');
  };
  for (const std::size_t input : {0, 1}) {
    std::string formatted;
    table.format(input, format, [&](std::string_view text) { formatted += text; });
    EXPECT_EQ(formatted, expected[input]);
    std::string visited;
    table.forEach(input, [&](const auto& row) { format(row, visited); });
    EXPECT_EQ(visited, expected[input]);
  }
}

INSTANTIATE_TEST_SUITE_P(BytesInMemory, Table, testing::Values(0, 20'000, 1'000'000));

}  // namespace
}  // namespace prefilter::test
