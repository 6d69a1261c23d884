#include "identify/batch.h"

#include <utility>

namespace prefilter {

SpectrumCounts& SpectrumCounts::operator+=(const SpectrumCounts& other) {
  searched += other.searched;
  without_peaks += other.without_peaks;
  without_precursor += other.without_precursor;
  other_ms_levels += other.other_ms_levels;
  centroided += other.centroided;
  without_charge += other.without_charge;
  without_window += other.without_window;
  with_wrong_length += other.with_wrong_length;
  by_collision += other.by_collision;
  by_electrons += other.by_electrons;
  return *this;
}

PreparedList prepare(SpectrumList read, const SearchMethod& method) {
  PreparedList prepared{{}, read.counts};
  SpectrumCounts& counts = prepared.counts;
  for (Spectrum& source : read.spectra) {
    PreparedSpectrum spectrum = method.scoring.prepare(std::move(source));
    if (spectrum.peaks.empty()) {
      ++counts.without_peaks;
    } else if (!method.windows.canSearch(spectrum)) {
      ++counts.without_precursor;
    } else {
      ++counts.searched;
      counts.without_charge += spectrum.charges.empty() ? 1 : 0;
      counts.without_window += method.windows.assumesWindow(spectrum) ? 1 : 0;
      counts.by_collision += spectrum.activation == Activation::kCollision ? 1 : 0;
      counts.by_electrons += spectrum.activation >= Activation::kElectron ? 1 : 0;
      prepared.spectra.push_back(std::move(spectrum));
    }
  }
  return prepared;
}

}  // namespace prefilter
