#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "library/small_search.h"
#include "peptides/chemistry/fragments.h"
#include "search/score/match_scorer.h"
#include "search/score/rescoring.h"

namespace prefilter::test {
namespace {

Settings openSettings() {
  Settings settings = plainSettings();
  settings.precursor.mode = PrecursorMode::kOpen;
  return settings;
}

class OnePeptide : public testing::Test {
 protected:
  static constexpr std::string_view kResidues = "AEDMFGSLNTK";

  /// All its ions, with `shift` on the residue `site`. Past the last one, no ion has it.
  [[nodiscard]] Spectrum spectrumWith(double shift, std::size_t site) const {
    Spectrum spectrum;
    spectrum.precursor_mz = (toDaltons(peptide_.mass) + shift) / 2 + kProtonDaltons;
    spectrum.charges = {2};
    for (const IonType type : {IonType::kB, IonType::kY}) {
      std::size_t residues = 0;
      FragmentIons(search_.space.chemistry, search_.space.alphabet)
          .forEach(peptide_.symbols, type, [&](double mz) {
            ++residues;
            const bool holds_site =
                type == IonType::kB ? site < residues : site >= kResidues.size() - residues;
            spectrum.peaks.push_back({mz + (holds_site && site < kResidues.size() ? shift : 0), 1});
          });
    }
    return spectrum;
  }

  Explanation explain(const Spectrum& spectrum) {
    const PreparedSpectrum prepared = method_.scoring.prepare(spectrum);
    scorer_.setSpectrum(prepared);
    return scorer_.explain(peptide_);
  }

  SmallSearch search_{{std::string(kResidues)}, openSettings()};
  Peptide peptide_ = search_.peptides[0];
  SearchMethod method_{search_.settings};
  MatchScorer scorer_{search_.space, method_};
};

Explanation explainPlain(const SmallSearch& search, const std::string& sequence) {
  std::size_t row = 0;
  while (search.describe(row).sequence != sequence) ++row;
  std::mt19937 random(1);
  const SearchMethod method(search.settings);
  const PreparedSpectrum spectrum =
      method.scoring.prepare(search.spectrumOf(row, Activation::kCollision, random));
  MatchScorer scorer(search.space, method);
  scorer.setSpectrum(spectrum);
  return scorer.explain(search.peptides[row]);
}

TEST(MatchScorer, MissesNoCleavageAfterIsoleucineIfTheEnzymeCutsOnlyAfterLeucine) {
  Chemistry chemistry = smallChemistry();
  for (char before = 'A'; before <= 'Z'; ++before) chemistry.cleavage.allow(before, 'L', 'G');
  const SmallSearch search({"AIGDLGEIGTK"}, plainSettings(), chemistry);
  EXPECT_EQ(explainPlain(search, "AIGDLGEIGTK").cues.at(Cue::kMissedCleavage, kNTerminus), 1);
}

TEST(MatchScorer, TakesAClippedMethionineForASpecificEnd) {
  Settings settings = plainSettings();
  settings.digestion = {.specificity = Specificity::kSemi, .clip_methionine = true};
  const SmallSearch search({"MASDEGTVNQAK"}, settings);
  EXPECT_GT(explainPlain(search, "ASDEGTVNQAK").prior,
            explainPlain(search, "SDEGTVNQAK").prior + 1);
}

TEST_F(OnePeptide, HasItsShiftPlacedOnEveryResidue) {
  for (std::size_t site = 0; site < kResidues.size(); ++site) {
    const Explanation explanation = explain(spectrumWith(123.456, site));
    EXPECT_EQ(explanation.site, site);
    EXPECT_GT(explanation.site_probability, 0.7);
    EXPECT_NEAR(explanation.shift, 123.456, 1e-6);
    EXPECT_EQ(explanation.cues.at(Cue::kBothIons, kNTerminus), 10);
    EXPECT_EQ(explanation.cues.at(Cue::kExtendsRun, kCTerminus), 9);
    EXPECT_EQ(explanation.cues.at(Cue::kGap, kNTerminus), 0);
  }
}

TEST_F(OnePeptide, HasNoSiteForAShiftThatNoIonHas) {
  const Explanation explanation = explain(spectrumWith(203.079, kResidues.size()));
  EXPECT_EQ(explanation.site, std::nullopt);
  EXPECT_NEAR(explanation.shift, 203.079, 1e-6);
}

TEST_F(OnePeptide, IsUnsureOfASiteWhoseIonsAreMissing) {
  Spectrum spectrum = spectrumWith(123.456, 5);
  // b5 and y6, of the bond before the site.
  spectrum.peaks.erase(spectrum.peaks.begin() + 15);
  spectrum.peaks.erase(spectrum.peaks.begin() + 4);
  EXPECT_NEAR(explain(spectrum).site_probability, 0.5, 0.05);
}

TEST_F(OnePeptide, PaysMoreForARarerShift) {
  const float plain = explain(spectrumWith(0, 0)).prior;
  const float oxidised = explain(spectrumWith(15.9949, 3)).prior;
  EXPECT_GT(plain, oxidised);
  EXPECT_GT(oxidised, explain(spectrumWith(15.9949, 7)).prior + 5);
}

TEST_F(OnePeptide, TellsAnIsotopeErrorFromTheShift) {
  Spectrum spectrum = spectrumWith(15.9949, 3);
  spectrum.precursor_mz += kIsotopeDaltons / 2;
  const Explanation explanation = explain(spectrum);
  EXPECT_EQ(explanation.precursor.isotope_error, 1);
  EXPECT_NEAR(explanation.shift, 15.9949, 1e-6);
}

TEST(MatchScorer, GivesTheWeightedSumOfItsCuesWithEachPeakOnce) {
  for (const Tolerance tolerance : {Tolerance{20, true}, {0.5, false}, {5, false}}) {
    Settings settings = openSettings();
    settings.fragment = {.tolerance = tolerance, .by_activation = true};
    settings.chemistry.variable_modifications = {"Oxidation (M)"};
    const SmallSearch search(randomProteins(20, 5), settings);
    const SearchMethod method(settings);
    MatchScorer scorer(search.space, method);
    std::mt19937 random(5);
    for (int i = 0; i < 200; ++i) {
      const std::size_t row = random() % search.peptides.size();
      const PreparedSpectrum spectrum =
          method.scoring.prepare(search.spectrumOf(row, static_cast<Activation>(i % 4), random));
      scorer.setSpectrum(spectrum);
      const Peptide peptide = search.peptides[i % 2 == 0 ? row : random() % search.peptides.size()];
      const Explanation explanation = scorer.explain(peptide);
      double sum = explanation.prior;
      for (std::size_t cue = 0; cue < kCueCount; ++cue) {
        for (const Terminus terminus : {kNTerminus, kCTerminus}) {
          sum += explanation.cues.at(static_cast<Cue>(cue), terminus) *
                 matchModelFor(settings).weights.at(static_cast<Cue>(cue), terminus);
        }
      }
      ASSERT_EQ(scorer.score(peptide), explanation.score);
      ASSERT_NEAR(sum, explanation.score, 1e-2);
      ASSERT_LE(explanation.cues.at(Cue::kMatch, kNTerminus) +
                    explanation.cues.at(Cue::kMatch, kCTerminus),
                std::ranges::count(spectrum.peaks, false, &WeightedPeak::is_doubled));
    }
  }
}

TEST(PeakTable, FindsAPeakExactlyWhereTheToleranceHoldsOne) {
  std::mt19937 random(6);
  std::uniform_real_distribution<double> any_mz(1, 6000);
  for (const Tolerance tolerance : {Tolerance{20, true}, {0.5, false}}) {
    PeakTable table(tolerance, matchModelFor({}).weights);
    for (int round = 0; round < 3; ++round) {
      PreparedSpectrum spectrum;
      spectrum.charges = {2};
      for (int i = 0; i < 100; ++i) spectrum.peaks.push_back({any_mz(random), 1});
      std::ranges::sort(spectrum.peaks, {}, &WeightedPeak::mz);
      table.assign(spectrum);
      const PeakReadings readings(table.readings(), tolerance, matchModelFor({}).weights);
      for (const WeightedPeak& near : spectrum.peaks) {
        for (const double tolerances : {-1.01, -0.99, 0.0, 0.99, 1.01}) {
          const double mz = near.mz + tolerances * tolerance.daltonsAt(near.mz);
          const bool is_held = std::ranges::any_of(spectrum.peaks, [&](const WeightedPeak& peak) {
            return std::abs(peak.mz - mz) <= tolerance.daltonsAt(peak.mz);
          });
          ASSERT_EQ(table.mayHave(mz) && table.find(mz, kCTerminus).reading != nullptr, is_held)
              << mz;
          ASSERT_EQ(readings.find(mz, kCTerminus).reading, table.find(mz, kCTerminus).reading);
        }
      }
    }
  }
}

TEST(ChanceLevel, IsWhereOneOfAnExponentialTailIsExpected) {
  std::vector<float> scores;
  for (int rank = 1; rank <= 30; ++rank)
    scores.push_back(static_cast<float>(17 - 2 * std::log(rank)));
  scores.front() = 100;
  EXPECT_NEAR(chanceLevel(scores, 2), 17, 1e-5);
}

}  // namespace
}  // namespace prefilter::test
