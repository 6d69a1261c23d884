#include "search/batch.h"

#include <algorithm>
#include <tuple>
#include <utility>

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

void correct(MassError error, Spectrum& spectrum) {
  const double precursor_scale = 1 + 1e-6 * error.precursor_ppm;
  spectrum.precursor_mz /= precursor_scale;
  for (Precursor& precursor : spectrum.further_precursors) precursor.mz /= precursor_scale;
  for (Peak& peak : spectrum.peaks) peak.mz /= 1 + 1e-6 * error.fragment_ppm;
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

bool preparesAlike(const Settings& one, const Settings& other) {
  const auto whatCounts = [](const Settings& of) {
    const PrecursorMode mode = of.precursor.mode;
    return std::tuple(mode == PrecursorMode::kOpen ? PrecursorMode::kClosed : mode,
                      of.precursor.isolation_width, of.score.selectsPeaks(), of.score.max_peaks,
                      of.fragment.tolerance.value, of.fragment.tolerance.in_ppm);
  };
  return whatCounts(one) == whatCounts(other);
}

PreparedList prepare(SpectrumList read, const SearchMethod& method, std::size_t input) {
  const PrecursorOptions& options = method.settings.precursor;
  PreparedList prepared{{}, read.counts};
  SpectrumCounts& counts = prepared.counts;
  for (Spectrum& source : read.spectra) {
    if (input < method.corrections.size()) correct(method.corrections[input], source);
    const bool assumes_window = method.windows.assumesWindow(source);
    if (options.mode == PrecursorMode::kIsolation && !source.further_precursors.empty()) {
      isolateEveryPrecursor(source, options.isolation_width);
    }
    std::vector<Precursor> further = std::exchange(source.further_precursors, {});
    if (options.mode == PrecursorMode::kIsolation || options.mode == PrecursorMode::kOff)
      further.clear();

    Spectrum copy = further.empty() ? Spectrum{} : source;
    PreparedSpectrum spectrum = method.scoring.prepare(std::move(source));
    if (spectrum.peaks.empty()) {
      ++counts.without_peaks;
    } else if (!method.windows.canSearch(spectrum)) {
      ++counts.without_precursor;
    } else {
      countAsSearched(spectrum, counts);
      counts.without_window += assumes_window ? 1 : 0;
      counts.further_precursors += further.size();
      prepared.spectra.push_back(std::move(spectrum));
      // The charge and the mass of a precursor decide how the peaks are read.
      for (const Precursor& precursor : further) {
        copy.setPrecursor(precursor);
        ++copy.precursor_number;
        prepared.spectra.push_back(method.scoring.prepare(copy));
      }
    }
  }
  return prepared;
}

}  // namespace prefilter
