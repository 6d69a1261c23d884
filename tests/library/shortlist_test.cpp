#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "library/small_search.h"
#include "peptides/chemistry/fragments.h"
#include "peptides/search_space.h"
#include "search/select/peptide_index.h"
#include "search/select/shortlist.h"
#include "search/select/sum_bound.h"
#include "search/select/window_directory.h"

namespace prefilter::test {
namespace {

using NamedHit = std::tuple<std::int32_t, std::vector<Symbol>, std::vector<Position>>;

/// Two thirds of one peptide's ions, among noise.
std::vector<PreparedSpectrum> spectraOf(const SmallSearch& search, const SearchMethod& method,
                                        std::mt19937& random) {
  std::vector<PreparedSpectrum> spectra;
  while (spectra.size() < 20) {
    const auto activation = static_cast<Activation>(random() % 4);
    Spectrum spectrum = search.spectrumOf(random() % search.peptides.size(), activation, random);
    std::erase_if(spectrum.peaks, [](Peak peak) { return peak.intensity == 1; });
    if (random() % 4 == 0) spectrum.charges.clear();
    spectra.push_back(method.scoring.prepare(spectrum));
  }
  return spectra;
}

std::vector<std::vector<NamedHit>> hitsAmong(OccurrenceList occurrences, const SmallSearch& search,
                                             const SearchMethod& method,
                                             std::span<const PreparedSpectrum> spectra) {
  StageClock clock;
  PeptideIndex partition(storeOnHost(buildPeptideTable(std::move(occurrences), 1), 1), search.space,
                         method, method.settings.searcher, clock);
  const Candidates found = partition.search(spectra, [](double) {});
  std::vector<std::vector<NamedHit>> lists;
  for (const HitList& hits : found.lists) {
    std::vector<NamedHit>& named = lists.emplace_back();
    for (const Hit hit : hits) {
      const Peptide peptide = (*found.peptides)[hit.row];
      named.emplace_back(hit.score, std::vector(peptide.symbols.begin(), peptide.symbols.end()),
                         std::vector(peptide.positions.begin(), peptide.positions.end()));
    }
  }
  return lists;
}

/// The seed's bits choose the settings.
class Shortlist : public testing::TestWithParam<unsigned> {};

TEST_P(Shortlist, GivesTheHitsOfAllPeptides) {
  const unsigned seed = GetParam();
  std::mt19937 random(seed);
  Settings settings = plainSettings();
  settings.searcher.engine = "cpu";
  settings.searcher.threads = 1 + seed % 3;
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.digestion = {seed % 2 == 0 ? Specificity::kNone : Specificity::kSemi, 3, 5, 14};
  settings.chemistry.variable_modifications = {"Oxidation (M)", "Acetyl (Protein N-term)"};
  const bool is_mirrored = seed >= 12 && seed % 2 == 0;
  if (is_mirrored) settings.chemistry.variable_modifications.back() = "Acetyl (N-term)";
  if (seed % 5 < 2) settings.chemistry.variable_modifications.emplace_back("HexNAc (T)");
  if (is_mirrored && seed % 4 == 2)
    settings.chemistry = {"Trypsin", {"TMT6plex (N-term)"}, {"Oxidation (M)"}};
  settings.precursor.tolerance = {std::array{0.02, 0.7, 40.0}[random() % 3], false};
  if (seed % 5 == 4) settings.precursor.mode = PrecursorMode::kOff;
  if ((seed & 2) != 0) settings.fragment.tolerance = {seed > 8 ? 5 : 0.5, false};
  if ((seed & 4) != 0) settings.score.type = ScoreType::kCount;
  if (seed >= 12 && seed % 4 == 1)
    settings.fragment.ion_types = {IonType::kA, IonType::kB, IonType::kY};
  if (seed >= 12 && seed % 8 == 6) settings.fragment.ion_types = {IonType::kY};
  settings.fragment.by_activation = seed % 3 == 0;
  if (seed % 8 == 1) settings.score.type = ScoreType::kWeighted;
  settings.top_hits = 1 + random() % 30;

  // Few letters give many isomers and ties, and copies give peptides many positions.
  std::vector<std::string> proteins = randomProteins(25, seed, "AAGGKLIMNQS");
  proteins.insert(proteins.end(), 15, std::string(proteins.front()));
  if (seed >= 12) proteins.back() += "*" + proteins[1] + "X" + proteins[2];
  const SmallSearch search(proteins, settings);
  EXPECT_EQ(decoysMirrorTargets(search.space), is_mirrored);
  const SearchMethod method(settings);
  const std::vector<PreparedSpectrum> spectra = spectraOf(search, method, random);

  OccurrenceList all = listOccurrences(search.space, countPeptides(search.space, 1), {}, 1);
  constexpr std::uint64_t kBytes = 1 << 30;
  OccurrenceList best =
      shortlist(search.space, spectra, method, kBytes, [](double) {}).value_or(OccurrenceList{});
  EXPECT_GT(best.occurrences.size(), 0);
  EXPECT_LT(best.occurrences.size(), all.occurrences.size());
  EXPECT_EQ(hitsAmong(std::move(best), search, method, spectra),
            hitsAmong(std::move(all), search, method, spectra));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Shortlist, testing::Range(0U, 24U));

TEST(ShortlistChoice, FallsOnFewPairsInALargeSpace) {
  const BatchWork few{
      .all_occurrences = 200'000'000, .covered_occurrences = 100'000'000, .pairs = 1e9};
  const auto isQuickerIf = [&](auto change) {
    BatchWork work = few;
    change(work);
    return shortlistIsQuicker(work);
  };
  EXPECT_TRUE(shortlistIsQuicker(few));
  EXPECT_FALSE(isQuickerIf([](BatchWork& work) { work.pairs *= 10; }));
  EXPECT_FALSE(isQuickerIf([](BatchWork& work) { work.on_gpu = true; }));
  EXPECT_FALSE(shortlistIsQuicker({kMostOccurrencesOfSmallSpace, 1000, 1}));
  // One partition serves the whole run, where several are built again for each batch.
  EXPECT_FALSE(isQuickerIf([](BatchWork& work) { work.fraction_of_run = 0.1; }));
  EXPECT_TRUE(isQuickerIf([](BatchWork& work) {
    work.fraction_of_run = 0.1;
    work.partitions = 2;
  }));
}

TEST(ShortlistChoice, IsGivenUpEarlyWhereManyProteinsShareThePeptides) {
  Settings settings = plainSettings();
  settings.searcher.engine = "cpu";
  settings.searcher.threads = 1;
  const SearchMethod method(settings);
  constexpr std::size_t kProteins = 2000;
  // How far the shortlist got, if it gave up.
  const auto fractionInVain = [&](std::size_t distinct) -> std::optional<double> {
    std::vector<std::string> proteins = randomProteins(distinct, 1);
    while (proteins.size() < kProteins) proteins.push_back(proteins[proteins.size() % distinct]);
    const SmallSearch search(proteins, settings);
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
    const std::vector<PreparedSpectrum> spectra = spectraOf(search, method, random);
    const BatchWork work{.all_occurrences = countPeptides(search.space, 1).count({}).peptides,
                         .fraction_of_run = 0.25};
    double done = 0;
    const auto report = [&](double fraction) { done = fraction; };
    const bool is_whole =
        shortlist(search.space, spectra, method, 1 << 30, report, costOfIndexing(work)).has_value();
    return is_whole ? std::nullopt : std::optional(done);
  };
  EXPECT_EQ(fractionInVain(kProteins), std::nullopt);
  EXPECT_LT(fractionInVain(1).value_or(1), 0.25);
}

TEST(SumBound, HoldsForWeightsBeyondAByte) {
  const SmallSearch search({"AGDEFNSTK"}, plainSettings());
  const FragmentOptions& fragment = search.settings.fragment;
  const FragmentIons ions(search.space.chemistry, search.space.alphabet);
  const RowRule rule = rowRule(ions, fragment.tolerance, fragment.ion_types);
  const std::span<const Symbol> symbols = search.peptides[0].symbols;
  SumBound bound(fragment.tolerance);
  std::vector<SumBound::Slots> slots;
  for (const std::uint16_t weight : std::vector<std::uint16_t>{1, 255, 256, 1000, 65'535}) {
    std::vector<Term> terms;
    rule.forEachBin(symbols, [&](std::uint32_t bin) { terms.push_back({bin, weight}); });
    bound.setQuery(slots.emplace_back(bound.slotsOf(terms, rule.binning)), rule);
    EXPECT_GE(bound.of<1>(symbols)[0], terms.size() * weight);
    EXPECT_LE(bound.of<1>(symbols)[0], terms.size() * weight * 101 / 100);
  }
}

TEST(WindowDirectory, FindsEveryWindowOfAMassHoweverHeavy) {
  std::mt19937 random(1);
  const auto upTo = [&](double most) { return std::uniform_real_distribution(0.0, most)(random); };
  std::vector<PreparedSpectrum> spectra(200);
  for (PreparedSpectrum& spectrum : spectra) spectrum.precursor_mz = 100 + upTo(10'000);
  for (const double tolerance : {0.001, 3.0, 10'000.0}) {
    const PrecursorWindows windows({.tolerance = {tolerance, false}, .mass_offsets = {}});
    const WindowDirectory directory(spectra, windows);
    for (std::size_t i = 0; i < spectra.size(); ++i) {
      windows.forEachRange(spectra[i], [&](MassRange range) {
        for (const Mass mass : {range.low, range.high}) {
          std::set<std::size_t> found;
          directory.forEachSpectrum(mass, [&](std::size_t spectrum) { found.insert(spectrum); });
          EXPECT_TRUE(directory.mayHold(mass) && found.contains(i)) << toDaltons(mass);
        }
      });
    }
  }
}

}  // namespace
}  // namespace prefilter::test
