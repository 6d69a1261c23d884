#include "shortlist/shortlist.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <tuple>

#include "candidates/mirror.h"
#include "pipeline/loaded_piece.h"
#include "proteomics/small_search.h"
#include "shortlist/window_directory.h"

namespace prefilter::test {
namespace {

using NamedHit = std::tuple<std::int32_t, std::vector<Symbol>, std::vector<Place>>;

/// A few of one peptide's ions, among noise.
std::vector<Spectrum> spectraOf(const SmallSearch& search, std::mt19937& random) {
  const SearchOptions& options = search.options;
  const FragmentIons ions(search.space.chemistry, search.space.alphabet);
  std::vector<Spectrum> spectra(20);
  for (Spectrum& spectrum : spectra) {
    const Peptide peptide = search.peptides[random() % search.peptides.size()];
    spectrum.precursor_mz = toDaltons(peptide.mass) / 3 + kProtonDaltons;
    if (random() % 4 != 0) spectrum.charges = {3};
    spectrum.activation = static_cast<Activation>(random() % 4);
    const auto addPeak = [&](double mz) {
      spectrum.peaks.push_back({mz, static_cast<float>(random() % 3)});
    };
    for (const IonType type : options.fragment.ionTypesFor(spectrum.activation)) {
      ions.forEach(peptide.symbols, type, addPeak);
    }
    for (int i = 0; i < 30; ++i) addPeak(100 + static_cast<double>(random() % 900'000) / 1000);
    Scoring(options.score, options.fragment.tolerance).preparePeaks(spectrum);
  }
  return spectra;
}

std::vector<std::vector<NamedHit>> hitsAmong(FormList forms, const SmallSearch& search,
                                             std::span<const Spectrum* const> spectra) {
  StageClock clock;
  LoadedPiece piece(std::move(forms), search.space, search.options, clock);
  std::vector<std::vector<NamedHit>> lists;
  for (const HitList& hits : piece.search(spectra, [](double) {})) {
    std::vector<NamedHit>& named = lists.emplace_back();
    for (const Hit hit : hits) {
      const Peptide peptide = piece.peptides()[hit.row];
      named.emplace_back(hit.score, std::vector(peptide.symbols.begin(), peptide.symbols.end()),
                         std::vector(peptide.places.begin(), peptide.places.end()));
    }
  }
  return lists;
}

/// The seed's bits choose the settings.
class Shortlist : public testing::TestWithParam<unsigned> {};

TEST_P(Shortlist, GivesTheHitsOfAllPeptides) {
  const unsigned seed = GetParam();
  std::mt19937 random(seed);
  SearchOptions options = plainOptions();
  options.searcher.engine = "cpu";
  options.searcher.threads = 1 + seed % 3;
  options.decoys.mode = DecoyMode::kGenerate;
  options.digestion = {seed % 2 == 0 ? Specificity::kNone : Specificity::kSemi, 3, 5, 14};
  options.chemistry.variable_modifications = {"Oxidation (M)", "Acetyl (Protein N-term)"};
  const bool is_mirrored = seed >= 12 && seed % 2 == 0;
  if (is_mirrored) options.chemistry.variable_modifications.back() = "Acetyl (N-term)";
  if (is_mirrored && seed % 4 == 2)
    options.chemistry = {"Trypsin", {"TMT6plex (N-term)"}, {"Oxidation (M)"}};
  options.precursor.tolerance = {std::array{0.02, 0.7, 40.0}[random() % 3], false};
  if (seed % 5 == 4) options.precursor.mode = PrecursorMode::kOff;
  if ((seed & 2) != 0) options.fragment.tolerance = {seed > 8 ? 5 : 0.5, false};
  if ((seed & 4) != 0) options.score.type = ScoreType::kCount;
  if (seed >= 12 && seed % 4 == 1)
    options.fragment.ion_types = {IonType::kA, IonType::kB, IonType::kY};
  if (seed >= 12 && seed % 8 == 6) options.fragment.ion_types = {IonType::kY};
  options.fragment.by_activation = seed % 3 == 0;
  options.top_hits = 1 + random() % 30;

  // Few letters give many isomers and ties, and copies give peptides many places.
  std::vector<std::string> proteins = randomProteins(25, seed, "AAGGKLIMNQS");
  proteins.insert(proteins.end(), 15, std::string(proteins.front()));
  if (seed >= 12) proteins.back() += "*" + proteins[1] + "X" + proteins[2];
  const SmallSearch search(proteins, options);
  EXPECT_EQ(decoysMirrorTargets(search.space), is_mirrored);
  const std::vector<Spectrum> spectra = spectraOf(search, random);
  std::vector<const Spectrum*> pointers;
  pointers.reserve(spectra.size());
  for (const Spectrum& spectrum : spectra) pointers.push_back(&spectrum);

  FormList all = listForms(search.space, takeCensus(search.space, 1), {}, 1);
  constexpr std::uint64_t kBytes = 1 << 30;
  FormList best =
      shortlist(search.space, pointers, options, kBytes, [](double) {}).value_or(FormList{});
  EXPECT_GT(best.forms.size(), 0);
  EXPECT_LT(best.forms.size(), all.forms.size() / 2);
  EXPECT_EQ(hitsAmong(std::move(best), search, pointers),
            hitsAmong(std::move(all), search, pointers));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Shortlist, testing::Range(0U, 24U));

TEST(WindowDirectory, FindsEveryWindowOfAMassHoweverHeavy) {
  std::mt19937 random(1);
  const auto upTo = [&](double most) { return std::uniform_real_distribution(0.0, most)(random); };
  std::vector<Spectrum> spectra(200);
  std::vector<const Spectrum*> pointers;
  for (Spectrum& spectrum : spectra) {
    spectrum.precursor_mz = 100 + upTo(10'000);
    pointers.push_back(&spectrum);
  }
  for (const double tolerance : {0.001, 3.0, 10'000.0}) {
    const PrecursorWindows windows({.tolerance = {tolerance, false}, .mass_offsets = {}});
    const WindowDirectory directory(pointers, windows);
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
