// Many scores of the second stage as one piece of work, which a GPU can take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "kernels/shared/ion_scorer.h"

namespace prefilter {

struct TrialSpectrum {
  SeriesList series;
  std::uint32_t first_reading = 0;
  std::uint32_t reading_count = 0;
};

/// One peptide under one hypothesis, against one spectrum.
struct Trial {
  Hypothesis hypothesis;
  std::uint32_t first_symbol = 0;
  std::uint16_t symbol_count = 0;
  std::uint16_t spectrum = 0;
};

/// What some trials refer to.
struct TrialInputs {
  static constexpr std::size_t kMostSpectra = 128;
  /// A peak has at most two.
  static constexpr std::size_t kMostReadings = kMostSpectra * 2 * kMostReadPeaks;
  static constexpr std::size_t kMostSymbols = std::size_t{1} << 22;

  std::span<const TrialSpectrum> spectra;
  std::span<const PeakReading> readings;
  std::span<const Symbol> symbols;
};

PREFILTER_HOST_DEVICE inline float scoreTrial(const MatchRule& rule, const TrialInputs& inputs,
                                              const Trial& trial, IonScratch scratch) {
  const TrialSpectrum& spectrum = inputs.spectra[trial.spectrum];
  const PeakReadings peaks(inputs.readings.subspan(spectrum.first_reading, spectrum.reading_count),
                           rule.tolerance, rule.weights);
  IonScorer<PeakReadings> ions(rule, peaks, spectrum.series,
                               inputs.symbols.subspan(trial.first_symbol, trial.symbol_count),
                               scratch);
  return ions.score(trial.hypothesis, ions.place(trial.hypothesis));
}

}  // namespace prefilter
