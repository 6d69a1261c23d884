#include <gtest/gtest.h>

#include <limits>
#include <map>

#include "spectra/scoring.h"

namespace prefilter {
namespace {

constexpr Tolerance kOrbitrap{0.02, false};
constexpr Tolerance kIonTrap{0.5, false};

PreparedSpectrum prepared(std::vector<Peak> peaks, int charge, Tolerance tolerance = kOrbitrap,
                          const ScoreOptions& options = {}) {
  return Scoring(options, {tolerance}).prepare({{"", 0, 900, {charge}}, std::move(peaks)});
}

void expectMz(const PreparedSpectrum& spectrum, const std::vector<double>& expected) {
  ASSERT_EQ(spectrum.peaks.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(spectrum.peaks[i].mz, expected[i], 1e-3);
  }
}

using Weights = std::map<std::uint32_t, int>;

Weights weightsOf(const std::vector<Peak>& peaks, ScoreType type) {
  Query query;
  Scoring({.type = type}, {kOrbitrap})
      .setWeights(prepared(peaks, 2, kOrbitrap, {.type = type}), query);
  EXPECT_TRUE(std::ranges::is_sorted(query.terms, std::less_equal{}, &Term::bin));
  Weights weights;
  for (const Term& term : query.terms) weights[term.bin] = term.weight;
  return weights;
}

TEST(Peaks, IsotopeClustersBecomeOneSinglyChargedPeak) {
  const PreparedSpectrum spectrum = prepared(
      {{400, 100}, {401.0034, 20}, {600, 100}, {600.5017, 70}, {601.0034, 25}, {700, 5}}, 2);
  expectMz(spectrum, {400, 700, 1198.9927});
  EXPECT_EQ(spectrum.peaks[2].intensity, 195);
}

TEST(Peaks, AStrongIonIsNotLostAsTheIsotopeOfAWeakOne) {
  expectMz(prepared({{500, 10}, {501.0034, 1000}, {502.0067, 250}}, 2), {500, 501.0034});
}

TEST(Peaks, NoFragmentHasMoreChargesThanItsPrecursor) {
  expectMz(prepared({{300, 100}, {300.5017, 30}}, 1), {300, 300.5017});
}

TEST(Peaks, TheStrongestAreKeptAndWeightedByRank) {
  const PreparedSpectrum spectrum =
      prepared({{200, 3}, {300, 9}, {400, 1}, {500, 2}}, 2, kOrbitrap, {.max_peaks = 3});
  expectMz(spectrum, {200, 300, 500});
  EXPECT_FLOAT_EQ(spectrum.peaks[0].weight, 0.7F);
  EXPECT_FLOAT_EQ(spectrum.peaks[1].weight, 1);
  EXPECT_FLOAT_EQ(spectrum.peaks[2].weight, 0.4F);
}

TEST(Peaks, OrderAndUnusableValuesChangeNothing) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  expectMz(
      prepared({{500, 1}, {kNan, 5}, {250, 0}, {-3, 1}, {300, kInfinity}, {200, 2}, {9, kNan}}, 2),
      {200, 500});
}

TEST(Peaks, IonTrapPeaksStayApartAndAlsoStandForDoublyChargedIons) {
  expectMz(prepared({{600, 100}, {601, 40}}, 2, kIonTrap), {600, 601});
  expectMz(prepared({{600, 100}, {1500, 40}}, 3, kIonTrap), {600, 1198.9927, 1500});
}

TEST(Peaks, IonTrapPeaksCompeteOnlyWithTheirNeighbours) {
  std::vector<Peak> peaks{{1200, 1}};
  for (int i = 0; i < 30; ++i) peaks.push_back({500.0 + i, static_cast<float>(100 + i)});
  const PreparedSpectrum spectrum = prepared(peaks, 2, kIonTrap);
  ASSERT_EQ(spectrum.peaks.size(), 11);
  EXPECT_GT(spectrum.peaks.back().weight, 0.9);
}

TEST(Weights, FallWithTheDistanceFromThePeak) {
  EXPECT_EQ(weightsOf({{100, 1}}, ScoreType::kWeighted),
            (Weights{{9998, 26}, {9999, 85}, {10000, 127}, {10001, 85}, {10002, 26}}));
}

TEST(Weights, OfOverlappingPeaksKeepTheLarger) {
  EXPECT_EQ(weightsOf({{100, 1}, {100.001, 1}, {100.03, 50}}, ScoreType::kGaussian),
            (Weights{{9998, 1},
                     {9999, 41},
                     {10000, 127},
                     {10001, 41},
                     {10002, 41},
                     {10003, 127},
                     {10004, 41},
                     {10005, 1}}));
  EXPECT_EQ(weightsOf({{0.01, 1}, {0.02, 1}}, ScoreType::kCount),
            (Weights{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}}));
}

TEST(Weights, CoverComplementsOnlyWhereAPeptideMayBeShifted) {
  const PreparedSpectrum spectrum = prepared({{700, 1}}, 2);
  const auto bins = [&](PrecursorMode mode, ScoreType type) {
    Query query;
    Scoring({.type = type}, {kOrbitrap}, {.mode = mode, .tolerance = {}, .mass_offsets = {}})
        .setWeights(spectrum, query);
    return std::pair(query.terms.front().bin + 2, query.terms.back().bin - 2);
  };
  // The two ions of a bond add up to twice the m/z of a doubly charged precursor.
  EXPECT_EQ(bins(PrecursorMode::kOpen, ScoreType::kCalibrated), std::pair(70'000U, 110'000U));
  EXPECT_EQ(bins(PrecursorMode::kClosed, ScoreType::kCalibrated), std::pair(70'000U, 70'000U));
  EXPECT_EQ(bins(PrecursorMode::kOpen, ScoreType::kWeighted), std::pair(70'000U, 70'000U));
}

TEST(Weights, CoverTheComplementsOfTheSeriesSearched) {
  using enum IonType;
  const auto complementBins = [](std::vector<IonType> types) {
    Query query;
    Scoring({}, {kOrbitrap, std::move(types)},
            {.mode = PrecursorMode::kOpen, .tolerance = {}, .mass_offsets = {}})
        .setWeights(prepared({{700, 1}}, 2), query);
    return std::pair(query.terms[5].bin + 2, query.terms.back().bin - 2);
  };
  EXPECT_EQ(complementBins({kA, kB, kY}), std::pair(110'000U, 110'000U));
  EXPECT_EQ(complementBins({kC, kZ}), std::pair(110'101U, 110'101U));
  EXPECT_EQ(complementBins({kB, kC, kY, kZ}), std::pair(110'000U, 110'101U));
}

TEST(Scores, AreReportedInCandidateVectorSearchsUnits) {
  EXPECT_DOUBLE_EQ(Scoring({.type = ScoreType::kCount}, {kOrbitrap}).reported(7), 7);
  // The normal density at its mean, for a standard deviation of two thirds of a bin.
  EXPECT_NEAR(Scoring({.type = ScoreType::kGaussian}, {kOrbitrap}).reported(127), 0.598413, 1e-6);
  EXPECT_DOUBLE_EQ(Scoring({.type = ScoreType::kCount, .normalized = true}, {kOrbitrap})
                       .reported(3 * Scoring::kNormalizer / 16),
                   3.0 / 16);
}

}  // namespace
}  // namespace prefilter
