// What must hold for the spectra of any file.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "base/errors.h"
#include "fuzz/fuzz_target.h"
#include "read/mgf.h"
#include "read/ms2.h"
#include "read/mzml/mzml_parser.h"
#include "read/mzml/mzml_slicer.h"
#include "read/mzxml/mzxml.h"
#include "read/openms/openms_libraries.h"
#include "spectra/scoring.h"

namespace prefilter::test {

/// Prepares the peaks as a search does, and expects a query that an engine can take.
inline void prepareAndCheck(const Spectrum& read) {
  static const Scoring scoring({}, {});
  const PreparedSpectrum spectrum = scoring.prepare(read);
  for (const WeightedPeak& peak : spectrum.peaks) {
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
  for (const Precursor& further : read.further_precursors) {
    expect(isPlausibleMz(further.mz) && std::ranges::all_of(further.charges, isPlausibleCharge),
           "further precursors can be");
  }
}

/// Nothing if the file is refused.
template <typename FileSlicer, const MzMLLibraries& (*Libraries)() = openMsLibraries>
std::optional<SpectrumList> readInSlices(const std::string& path, std::size_t bytes) {
  static std::optional<MzMLParser> parser;
  const auto parse = [&](Slice& slice) {
    if (slice.format == SpectraFormat::kMgf) return parseMgf(slice, path);
    if (slice.format == SpectraFormat::kMs2) return parseMs2(slice, path);
    if (slice.format == SpectraFormat::kMzXml)
      slice.text = mzXmlAsMzMl(slice.text, path, Libraries());
    return (parser ? *parser : parser.emplace(Libraries())).parse(slice.text, path);
  };
  SpectrumList whole;
  try {
    FileSlicer slicer(path, bytes);
    for (Slice slice; !slicer.atEnd();) {
      slicer.next(slice);
      const SpectrumList part = parse(slice);
      whole.spectra.insert(whole.spectra.end(), part.spectra.begin(), part.spectra.end());
      whole.counts += part.counts;
    }
  } catch (const CorruptInput&) {
    parser.reset();
    return std::nullopt;
  }
  std::ranges::for_each(whole.spectra, prepareAndCheck);
  return whole;
}

inline void expectSame(const SpectrumList& one, const SpectrumList& other) {
  const auto isSame = [](const Spectrum& a, const Spectrum& b) {
    const auto bits = [](const Peak& peak) { return std::bit_cast<std::uint64_t>(peak.mz); };
    const auto facts = [](const Spectrum& s) {
      return std::tie(s.native_id, s.retention_time, s.precursor_mz, s.charges, s.activation,
                      s.isolation_windows, s.inverse_mobility, s.drift_time, s.faims_voltage,
                      s.stated_resolution, s.is_negative);
    };
    return facts(a) == facts(b) && std::ranges::equal(a.peaks, b.peaks, {}, bits, bits);
  };
  expect(std::ranges::equal(one.spectra, other.spectra, isSame) &&
             one.counts.other_ms_levels == other.counts.other_ms_levels,
         "the size of the slices changes no spectrum");
}

}  // namespace prefilter::test
