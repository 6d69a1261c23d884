#include "learn/frequent_shifts.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "learn/settings/probe_proteins.h"
#include "library/small_search.h"
#include "peptides/mass_histogram.h"

namespace prefilter::test {
namespace {

TEST(PeptideEstimator, CountsManyShortEntriesAndAFewLongOnes) {
  const std::vector<std::string> chains = randomProteins(1000, 1);
  for (const std::size_t chains_per_entry : {1, 1'000'000}) {
    SearchSpace space = SmallSearch({chains.front()}, plainSettings()).space;
    std::mt19937 random(1);
    std::string entry;
    for (std::size_t i = 1; space.database.residues().size() + entry.size() < 20'000'000; ++i) {
      entry += chains[random() % chains.size()] + chains[random() % chains.size()];
      if (i % chains_per_entry == 0) space.database.add({}, std::exchange(entry, {}));
    }
    if (!entry.empty()) space.database.add({}, entry);
    const auto exact = static_cast<double>(countPeptides(space, 2).count({}).peptides);
    EXPECT_NEAR(PeptideEstimator(space, 2).count(space) / exact, 1, 0.05);
  }
}

TEST(ShiftDiscovery, SamplesTheSameHitsInAnyOrderAndBatches) {
  constexpr std::size_t kHits = 2000;
  constexpr std::size_t kMostObservations = 300;
  constexpr double kShift = 333.7777;
  Settings settings = plainSettings();
  settings.precursor.mode = PrecursorMode::kOpen;
  const SmallSearch search(randomProteins(100, 1), settings);
  const SearchMethod method(settings);

  // Every fourth is shifted, so a sample by position would hold all of them or none.
  std::vector<PreparedSpectrum> spectra(kHits);
  std::vector<MatchList> matches(kHits, MatchList(1));
  std::mt19937 random(1);
  for (std::size_t i = 0; i < kHits; ++i) {
    Match& match = matches[i].front();
    match.peptide = search.peptides[random() % search.peptides.size()];
    match.spelling = spellingOf(match.peptide, search.space.database);
    match.score = 5;
    match.shift = i % 4 == 0 ? kShift + 1e-4 * static_cast<double>(random() % 9) : 0;
    spectra[i].precursor_mz = (toDaltons(match.peptide.mass) + match.shift) / 2 + kProtonDaltons;
    spectra[i].retention_time = static_cast<double>(i);
    spectra[i].charges = {2};
    spectra[i].peaks = {{.mz = 300, .intensity = 1}};
  }

  const auto discover = [&](std::size_t batch) {
    ShiftDiscovery discovery(search.space, method, {}, kMostObservations);
    for (std::size_t first = 0; first < kHits; first += batch) {
      discovery.add(std::span(spectra).subspan(first, batch),
                    std::span(matches).subspan(first, batch), first);
    }
    const auto shifts = discovery.frequentShifts(FirstHits(kHits), Reporter::kNone);
    EXPECT_EQ(shifts.size(), 1);
    return std::tuple(shifts.at(0).daltons, shifts.at(0).spectra, shifts.at(0).peptides,
                      shifts.at(0).sites.front().place);
  };
  const auto forwards = discover(kHits);
  EXPECT_NEAR(std::get<0>(forwards), kShift, 0.001);
  EXPECT_NEAR(static_cast<double>(std::get<1>(forwards)), kHits / 4.0, 200);
  std::ranges::reverse(spectra);
  std::ranges::reverse(matches);
  EXPECT_EQ(discover(100), forwards);
}

}  // namespace
}  // namespace prefilter::test
