#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "engine/engine_table.h"
#include "library/small_search.h"
#include "search/score/batch_rescorer.h"
#include "search/score/rescoring.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

/// A GPU thread's work in a loop, with no more scratch than it is promised.
class LoopScorer final : public TrialScorer {
 public:
  explicit LoopScorer(const MatchRule& rule) : rule_(rule) {}

  void score(const TrialInputs& inputs, std::span<const Trial> trials,
             std::span<float> scores) override {
    EXPECT_LE(inputs.spectra.size(), TrialInputs::kMostSpectra);
    EXPECT_LE(inputs.readings.size(), TrialInputs::kMostReadings);
    EXPECT_LE(inputs.symbols.size(), TrialInputs::kMostSymbols);
    std::ranges::transform(trials, scores.begin(), [&](const Trial& trial) {
      std::vector<BondNote> bonds(trial.symbol_count);
      std::vector<IonWithPeak> ions(IonScratch::ionsFor(trial.symbol_count,
                                                        inputs.spectra[trial.spectrum].series.count,
                                                        rule_.has_labile_symbols));
      return scoreTrial(rule_, inputs, trial, {bonds.data(), ions.data()});
    });
  }

 private:
  const MatchRule& rule_;
};

/// Sees a difference in the last bit, which the calibrated score would mostly round away.
class CheckedGpuScorer final : public TrialScorer {
 public:
  explicit CheckedGpuScorer(const MatchRule& rule)
      : gpu_(makeGpuTrialScorer(rule, {})), loop_(rule) {}

  void score(const TrialInputs& inputs, std::span<const Trial> trials,
             std::span<float> scores) override {
    std::vector<float> expected(trials.size());
    loop_.score(inputs, trials, expected);
    gpu_->score(inputs, trials, scores);
    EXPECT_TRUE(std::ranges::equal(scores, expected));
  }

 private:
  std::unique_ptr<TrialScorer> gpu_;
  LoopScorer loop_;
};

Settings variedSettings(unsigned seed) {
  constexpr std::array kTolerances{Tolerance{20, true}, Tolerance{0.5, false}, Tolerance{5, false}};
  std::mt19937 random(seed);
  Settings settings = plainSettings();
  settings.searcher.threads = 1 + seed % 3;
  settings.digestion = {seed % 5 == 0 ? Specificity::kSemi : Specificity::kFull, 2, 1, 255};
  settings.chemistry.variable_modifications = {"Oxidation (M)", "Phospho (S)", "Acetyl (N-term)"};
  if (seed % 3 != 0) settings.chemistry.variable_modifications.emplace_back("HexNAc (T)");
  settings.precursor.mode = static_cast<PrecursorMode>(seed % 4);
  if (random() % 2 == 0) settings.precursor.mass_offsets = {15.9949, 203.079};
  // Wide enough for many hypotheses, and so for several launches.
  if (seed == 1) settings.precursor.tolerance = {30, false};
  settings.fragment = {.tolerance = kTolerances[seed % 3], .by_activation = seed % 2 == 0};
  if (seed == 5) {
    settings.fragment.ion_types = {IonType::kA, IonType::kB, IonType::kC,
                                   IonType::kX, IonType::kY, IonType::kZ};
  }
  if (seed == 6) settings.top_hits = 1000;
  return settings;
}

class BatchRescoring : public testing::TestWithParam<unsigned> {
 protected:
  BatchRescoring() {
    std::mt19937 random(GetParam());
    for (int i = 0; i < 140; ++i) {
      // The last row is the longest peptide.
      const std::size_t row = i == 0 ? peptides().size() - 1 : random() % peptides().size();
      Spectrum spectrum = search_.spectrumOf(row, static_cast<Activation>(i % 4), random);
      spectrum.precursor_mz += std::array{0.0, 15.9949 / 2, 0.984 / 2, 61.7}[random() % 4];
      if (i % 7 == 3) spectrum.charges.clear();
      if (i % 50 == 9) spectrum.peaks.clear();
      spectra_.push_back(method_.scoring.prepare(spectrum));
      HitList& hits = candidates_.emplace_back();
      const std::size_t count = i % 11 == 5 ? 0 : 1 + random() % method_.settings.depth();
      for (std::size_t other = row - std::min(row, count / 2);
           hits.size() < count && other < peptides().size(); ++other) {
        hits.push_back({static_cast<std::uint32_t>(other), 1});
      }
    }
  }

  static std::vector<std::string> proteins() {
    std::vector<std::string> proteins = randomProteins(8, GetParam());
    proteins.push_back(std::string(250, 'G') + "SPEMK");
    return proteins;
  }

  [[nodiscard]] const PeptideTable& peptides() const { return search_.peptides; }

  template <typename Scorer>
  void expectTheRescorersHits() const {
    std::vector<HitList> expected = candidates_;
    MatchScorer scorer(search_.space, method_);
    Rescorer rescorer(method_.settings);
    for (std::size_t i = 0; i < spectra_.size(); ++i) {
      scorer.setSpectrum(spectra_[i]);
      rescorer.rescore(expected[i], peptides(), scorer);
    }
    BatchRescorer batch(search_.space, method_,
                        [](const MatchRule& rule) { return std::make_unique<Scorer>(rule); });
    // The second time, the workers are used ones.
    for (int round = 0; round < 2; ++round) {
      EXPECT_TRUE(batch.rescore(spectra_, candidates_, peptides()) == expected);
    }
  }

 private:
  SmallSearch search_{proteins(), variedSettings(GetParam())};
  SearchMethod method_{search_.settings};
  std::vector<PreparedSpectrum> spectra_;
  std::vector<HitList> candidates_;
};

TEST_P(BatchRescoring, GivesTheRescorersHits) { expectTheRescorersHits<LoopScorer>(); }

TEST_P(BatchRescoring, OnTheGpuGivesTheHostsBits) {
  if (!requireEngine(kGpuEngine)) return;
  expectTheRescorersHits<CheckedGpuScorer>();
}

INSTANTIATE_TEST_SUITE_P(Seeds, BatchRescoring, testing::Range(0U, 12U));

TEST(PortableLog, IsWithinARoundingOfTheLogarithm) {
  EXPECT_NEAR(portableLog(1), 0, 1e-12);
  for (int step = -9'000; step <= 9'000; ++step) {
    const float value = std::exp(static_cast<float>(step) / 1000);
    const double exact = std::log(double{value});
    ASSERT_NEAR(portableLog(value), exact, 6.1e-8 * std::abs(exact) + 1e-12) << value;
  }
}

}  // namespace
}  // namespace prefilter::test
