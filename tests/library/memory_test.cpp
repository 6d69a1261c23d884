// Partitions of the peptides, and the budgets that they are cut by.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <limits>

#include "base/free_memory.h"
#include "library/small_search.h"
#include "peptides/peptide_table.h"
#include "search/console.h"
#include "search/select/partition_planner.h"
#include "search/select/precursor_coverage.h"

namespace prefilter::test {
namespace {

TEST(Partitions, JoinToTheWholeTableWhereverTheyAreCut) {
  Settings settings = plainSettings();
  settings.chemistry.variable_modifications = {"Oxidation (M)", "Gln->pyro-Glu (N-term Q)",
                                               "Phospho (S)"};
  const SmallSearch whole(randomProteins(80, 11), settings);
  const MassHistogram histogram = countPeptides(whole.space, 3);
  for (const std::size_t width : {90, 1000}) {
    BigVector<Symbol> symbols;
    BigVector<Position> positions;
    for (std::size_t begin = 0; begin < kBuckets; begin += width) {
      const Partition partition{begin, std::min(begin + width, kBuckets)};
      const PeptideTable table =
          buildPeptideTable(listOccurrences(whole.space, histogram, partition, 1), 1);
      symbols.insert(symbols.end(), table.symbols.begin(), table.symbols.end());
      positions.insert(positions.end(), table.positions.begin(), table.positions.end());
    }
    EXPECT_EQ(symbols, whole.peptides.symbols);
    EXPECT_EQ(positions, whole.peptides.positions);
  }
}

/// A search space of over 2^32 symbols, which is counted and planned but never built.
class HugeSpace : public testing::Test {
 protected:
  static constexpr std::uint64_t kLength = 600'000;

  HugeSpace() {
    space_.digestion = settings_.digestion = {Specificity::kNone, 0, 101, 150};
    std::string sequence;
    for (const std::string& protein : randomProteins(11'000, 12)) sequence += protein;
    space_.database.add({"long", ""}, sequence.append(kLength, 'A').substr(0, kLength));
    space_.database.add({"again", ""}, std::string(space_.database.sequence(0)));
    histogram_ = countPeptides(space_, 2);
  }

  [[nodiscard]] PartitionPlanner within(std::uint64_t mebibytes) const {
    Settings settings = settings_;
    settings.host_memory_bytes = mebibytes * kMebibyte;
    return {space_, histogram_, SearchMethod(settings), engine_};
  }

  ChosenEngine engine_{SearcherOptions{.engine = "cpu"}};
  Settings settings_ = plainSettings();
  Chemistry chemistry_ = smallChemistry();
  SearchSpace space_{chemistry_, Alphabet(chemistry_, {}), {}, {}};
  MassHistogram histogram_;
};

TEST_F(HugeSpace, IsCountedAndCutWithoutOverflow) {
  PeptideCount expected;
  for (std::uint64_t length = 101; length <= 150; ++length) {
    const std::uint64_t positions = 2 * (kLength - length + 1);
    expected += {positions, positions * (length + 2)};
  }
  ASSERT_GT(expected.symbols, std::numeric_limits<std::uint32_t>::max());

  std::vector<bool> wanted(kBuckets, true);
  PeptideCount planned;
  for (const Partition partition : within(20'000).plan(wanted))
    planned += histogram_.count(partition);
  EXPECT_EQ(planned.peptides, expected.peptides);
  EXPECT_EQ(planned.symbols, expected.symbols);

  wanted.assign(kBuckets, false);
  wanted[12'000] = wanted[12'005] = true;
  EXPECT_EQ(within(20'000).plan(wanted), (std::vector<Partition>{{12'000, 12'006}}));

  EXPECT_THROW(static_cast<void>(within(130)), InvalidOption);
  EXPECT_NO_THROW(within(300).requireRoomFor({12'000, 12'001}));
  EXPECT_THROW(within(300).requireRoomFor({kBuckets - 1, kBuckets}), InvalidOption);
  EXPECT_NO_THROW(within(20'000).requireRoomFor({kBuckets - 1, kBuckets}));
}

TEST(PrecursorCoverage, CountsTheBucketsAndPairsThatTheWindowsAllow) {
  MassHistogram histogram;
  histogram.by_bucket.assign(kBuckets, {.peptides = 100});
  const double centre = toDaltons((Mass{2000} << kBucketMassBits) + (Mass{1} << 29));
  std::vector<PreparedSpectrum> spectra(2);
  for (PreparedSpectrum& spectrum : spectra) {
    spectrum.precursor_mz = centre + kProtonDaltons;
    spectrum.charges = {1};
  }
  const auto coverageAt = [&](double daltons) {
    const PrecursorWindows windows(
        {.tolerance = {daltons, false}, .isotope_errors = {0}, .mass_offsets = {}});
    return PrecursorCoverage(histogram, spectra, windows);
  };

  // Each window is a tenth of the band that a bucket's peptides lie in.
  const PrecursorCoverage narrow = coverageAt(0.015);
  EXPECT_EQ(std::ranges::count(narrow.buckets(), true), 1);
  EXPECT_TRUE(narrow.buckets()[2000]);
  EXPECT_EQ(narrow.occurrences(), 100);
  EXPECT_NEAR(narrow.pairs(), 2 * 10, 1e-3);

  const PrecursorCoverage wide = coverageAt(2);
  EXPECT_EQ(wide.occurrences(), 500);
  EXPECT_NEAR(wide.pairs(), 2 * 500, 1e-3);
  EXPECT_DOUBLE_EQ(wide.fractionBefore(2000), 0.4);
  EXPECT_DOUBLE_EQ(wide.fractionBefore(kBuckets), 1);
}

TEST(FreeMemory, IsTheLeastOfTheMachinesAndAllEnclosingGroups) {
  const std::filesystem::path root = std::filesystem::path(testing::TempDir()) / "free_memory_test";
  std::filesystem::remove_all(root);
  const auto write = [&](const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  };
  write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 500 kB\n");
  EXPECT_EQ(freeHostBytes(root), 512'000);

  write("proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "300000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 250000\n");
  EXPECT_EQ(freeHostBytes(root), 299'000);

  write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "7000\n");
  EXPECT_EQ(freeHostBytes(root), 7000);
  std::filesystem::remove_all(root);
}

TEST(TimeLeft, FollowsFromTheFractionDone) {
  EXPECT_EQ(timeLeft(20, 0.25), "about 60 s left");
  EXPECT_EQ(timeLeft(600, 0.5), "about 10 min left");
  EXPECT_EQ(timeLeft(3600, 0.2), "about 4.0 h left");
}

TEST(HostBudget, NeverLeavesLessForMoreAndSoNamesTheLeast) {
  Settings settings = plainSettings();
  settings.searcher.threads = 8;
  const auto budgetOf = [&](std::uint64_t mebibytes) {
    settings.host_memory_bytes = mebibytes * kMebibyte;
    return HostBudget(settings).withMorePerThread(2 * kMebibyte);
  };
  for (std::uint64_t mebibytes = 1; mebibytes < 2000; ++mebibytes) {
    ASSERT_LE(budgetOf(mebibytes).leftBeside(0), budgetOf(mebibytes + 1).leftBeside(0));
  }
  constexpr std::uint64_t kBytes = 400 * kMebibyte;
  const std::uint64_t least = budgetOf(100).mebibytesFor(kBytes);
  EXPECT_GT(budgetOf(least).leftBeside(kBytes), 0);
  EXPECT_EQ(budgetOf(least - 1).leftBeside(kBytes), 0);
}

}  // namespace
}  // namespace prefilter::test
