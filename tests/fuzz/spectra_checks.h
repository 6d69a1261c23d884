// What must hold for the spectra of any file.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <tuple>

#include "common/errors.h"
#include "fuzz/fuzz_target.h"
#include "input/spectrum_reader.h"
#include "spectra/peak_selection.h"
#include "spectra/scoring.h"

namespace prefilter::test {

/// Prepares the peaks as a search does, and expects a query that an engine can take.
inline void prepareAndCheck(Spectrum& spectrum) {
  static const Scoring scoring({}, {});
  scoring.preparePeaks(spectrum);
  for (const Peak& peak : spectrum.peaks) {
    expect(std::isfinite(peak.mz + peak.intensity + peak.weight), "peaks are finite");
  }
  Query query;
  scoring.setWeights(spectrum, query);
  expect(std::ranges::adjacent_find(query.terms, std::greater_equal{}, &Term::bin) ==
             query.terms.end(),
         "bins ascend");
  expect(std::isfinite(spectrum.retention_time), "the time is finite");
  expect(spectrum.precursor_mz == 0 || isPlausibleMz(spectrum.precursor_mz), "the m/z can be");
  expect(std::ranges::all_of(spectrum.charges, isPlausibleCharge), "the charges can be");
}

/// Nothing if the file is refused.
inline std::optional<ParsedSpectra> readInSlices(const std::string& path, std::size_t bytes) {
  static SpectrumReader reader(1, prepareAndCheck);
  try {
    return reader.read(*openSpectra(path, bytes), {});
  } catch (const CorruptInput&) {
    return std::nullopt;
  }
}

inline void expectSame(const ParsedSpectra& one, const ParsedSpectra& other) {
  const auto isSame = [](const Spectrum& a, const Spectrum& b) {
    const auto facts = [](const Spectrum& s) {
      return std::tie(s.native_id, s.retention_time, s.precursor_mz, s.charges, s.activation,
                      s.isolation_windows);
    };
    return facts(a) == facts(b) && std::ranges::equal(a.peaks, b.peaks, {}, &Peak::mz, &Peak::mz);
  };
  expect(std::ranges::equal(one.spectra, other.spectra, isSame) &&
             one.other_ms_levels == other.other_ms_levels,
         "the size of the slices changes no spectrum");
}

}  // namespace prefilter::test
