// Whatever sorts the occurrences, and in however many partitions, the table is the CPU's.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "library/small_search.h"
#include "peptides/peptide_table.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

/// Keeps StringSorter's contract without a GPU.
class PlainSorter final : public StringSorter {
 public:
  explicit PlainSorter(std::size_t room) : room_(room) {}

  [[nodiscard]] bool fits(std::size_t count, std::size_t /*bytes*/) const override {
    return count <= room_;
  }

  [[nodiscard]] BigVector<std::uint32_t> order(const PackedStrings& strings) override {
    BigVector<std::uint32_t> order(strings.offsets.size() - 1);
    EXPECT_LE(order.size(), room_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
      const auto first = strings.bytes.begin();
      return std::pair(std::vector(first + strings.offsets[i], first + strings.offsets[i + 1]), i);
    });
    return order;
  }

 private:
  std::size_t room_;
};

void expectTheCpusTable(StringSorter& sorter) {
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.chemistry.variable_modifications = {"Oxidation (M)"};
  settings.digestion.min_length = 3;
  // So few residues make many isomers and many equal peptides.
  const SmallSearch search(randomProteins(300, 1, "AGKMS"), settings);
  const PeptideTable& expected = search.peptides;
  ASSERT_GT(expected.positions.size(), expected.size());

  const PeptideTable table = buildPeptideTable(
      listOccurrences(search.space, countPeptides(search.space, 3), {}, 3), 3, &sorter);
  EXPECT_EQ(table.masses, expected.masses);
  EXPECT_EQ(table.symbol_offsets, expected.symbol_offsets);
  EXPECT_EQ(table.symbols, expected.symbols);
  EXPECT_EQ(table.position_offsets, expected.position_offsets);
  EXPECT_EQ(table.positions, expected.positions);
}

TEST(OccurrenceSorting, GivesOneTableWhateverRoomTheSorterHas) {
  for (const std::size_t room : {0, 40, 1'000'000}) {
    PlainSorter sorter(room);
    expectTheCpusTable(sorter);
  }
}

TEST(OccurrenceSorting, GivesTheSameTableOnAGpu) {
  if (!requireEngine(kGpuEngine)) return;
  for (const auto method : {StringSortMethod::kMergeSort, StringSortMethod::kThrust}) {
    for (const std::size_t budget : {0, 200'000}) {
      expectTheCpusTable(*makeGpuStringSorter(method, {.gpu_memory_bytes = budget}));
    }
  }
}

}  // namespace
}  // namespace prefilter::test
