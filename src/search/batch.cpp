#include "search/batch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.h"
#include "spectra/envelopes.h"

namespace prefilter {
namespace {

/// Gives a window to each precursor that lies in none, since one search has to find them all.
void isolateEveryPrecursor(Spectrum& spectrum, double width) {
  std::vector<MzRange>& windows = spectrum.isolation_windows;
  const auto isolate = [&](double mz) {
    if (std::ranges::none_of(windows, [&](MzRange w) { return w.low <= mz && mz <= w.high; })) {
      windows.push_back({mz - width / 2, mz + width / 2});
    }
  };
  if (windows.empty()) isolate(spectrum.precursor_mz);
  for (const Precursor& precursor : spectrum.further_precursors) isolate(precursor.mz);
}

/// Those that need a search of their own.
std::vector<Precursor> takeFurtherPrecursors(Spectrum& spectrum, const PrecursorOptions& options) {
  const bool is_isolated = options.mode == PrecursorMode::kIsolation;
  if (is_isolated && !spectrum.further_precursors.empty())
    isolateEveryPrecursor(spectrum, options.isolation_width);
  std::vector<Precursor> further = std::exchange(spectrum.further_precursors, {});
  if (is_isolated || options.mode == PrecursorMode::kOff) further.clear();
  return further;
}

/// The peaks of `source` are calibrated already.
PreparedSpectrum prepareOne(Spectrum source, const SearchMethod& method,
                            const Calibration& of_precursor, const Calibration& of_peaks) {
  source.precursor_offset_ppm = of_precursor.ppmAt(source.precursor_mz, source.retention_time);
  PreparedSpectrum spectrum = method.scoring.prepare(std::move(source));
  noteOffsets(spectrum.peaks, of_peaks, spectrum.retention_time);
  noteOffsets(spectrum.weaker_peaks, of_peaks, spectrum.retention_time);
  return spectrum;
}

void countAsSearched(const SpectrumHeader& spectrum, SpectrumCounts& counts) {
  ++counts.searched;
  counts.without_charge += spectrum.charges.empty() ? 1 : 0;
  counts.by_collision += spectrum.activation == Activation::kCollision ? 1 : 0;
  counts.by_electrons += spectrum.activation >= Activation::kElectron ? 1 : 0;
  counts.by_other_methods += spectrum.has_other_activation ? 1 : 0;
  counts.negative += spectrum.is_negative ? 1 : 0;
}

}  // namespace

PreparedList prepare(SpectrumList read, const SearchMethod& method,
                     const FileCalibration& calibration) {
  const PrecursorOptions& options = method.settings.precursor;
  PreparedList prepared{{}, read.counts};
  SpectrumCounts& counts = prepared.counts;
  const Calibration none;
  for (Spectrum& source : read.spectra) {
    if (calibration.resolution != Resolution::kUnknown)
      source.stated_resolution = calibration.resolution;
    const Calibration& of_peaks =
        method.settings.fragment.takesAsIonTrap(source) ? none : calibration.fragment;
    calibrate(source.peaks, of_peaks, source.retention_time);
    if (!options.looksBeyondStated()) source.envelopes.clear();
    // The middle of a DIA window is no ion.
    const bool corrects = options.mode != PrecursorMode::kIsolation;
    const bool assumes_window = method.windows.assumesWindow(source);
    const std::vector<Precursor> further = takeFurtherPrecursors(source, options);

    Spectrum copy = further.empty() ? Spectrum{} : source;
    const bool is_corrected =
        corrects && correctPrecursor(source, options.min_charge, options.max_charge);
    PreparedSpectrum spectrum =
        prepareOne(std::move(source), method, calibration.precursor, of_peaks);
    if (spectrum.peaks.empty()) {
      ++counts.without_peaks;
    } else if (!method.windows.canSearch(spectrum)) {
      ++counts.without_precursor;
    } else {
      countAsSearched(spectrum, counts);
      counts.without_window += assumes_window ? 1 : 0;
      counts.corrected += is_corrected ? 1 : 0;
      counts.further_precursors += further.size();
      prepared.spectra.push_back(std::move(spectrum));
      // The charge and the mass of a precursor decide how the peaks are read.
      for (const Precursor& precursor : further) {
        copy.setPrecursor(precursor);
        ++copy.precursor_number;
        correctPrecursor(copy, options.min_charge, options.max_charge);
        prepared.spectra.push_back(prepareOne(copy, method, calibration.precursor, of_peaks));
      }
    }
  }
  return prepared;
}

std::vector<Batch> cutBatch(Batch batch, std::size_t most_spectra, double fraction_before) {
  std::vector<Batch> pieces(1);
  std::size_t taken = 0;
  for (FilePart rest : batch.parts) {
    for (std::size_t size = 0; size < rest.size; ++size, ++taken) {
      PreparedSpectrum& spectrum = batch.spectra[taken];
      if (pieces.back().spectra.size() >= most_spectra && spectrum.precursor_number == 0) {
        if (size > 0) pieces.back().parts.push_back({.file = rest.file, .size = size});
        pieces.back().fraction_read = std::lerp(fraction_before, batch.fraction_read,
                                                fractionOf(taken, batch.spectra.size()));
        pieces.emplace_back();
        rest.size -= std::exchange(size, 0);
      }
      pieces.back().spectra.push_back(std::move(spectrum));
    }
    pieces.back().parts.push_back(rest);
  }
  pieces.back().fraction_read = batch.fraction_read;
  return pieces;
}

}  // namespace prefilter
