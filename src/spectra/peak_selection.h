#pragma once

#include <cstddef>
#include <vector>

#include "common/mass.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// False for NaN too.
constexpr bool isPlausibleMz(double mz) { return mz > 0 && mz < 1e7; }

/// Drops the peaks without a plausible m/z or a positive, finite intensity, and sorts the rest.
void cleanPeaks(std::vector<Peak>& peaks);

/// Keeps at most `max_peaks` of the cleaned peaks, as singly charged ions weighted by their
/// rank in intensity. They ascend by m/z.
void selectPeaks(Spectrum& spectrum, Tolerance tolerance, std::size_t max_peaks);

}  // namespace prefilter
