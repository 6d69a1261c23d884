#pragma once

#include <cstdint>
#include <string>

#include "base/errors.h"
#include "spectra/fragment_options.h"
#include "spectra/spectrum_list.h"

namespace prefilter {

/// Warns of what looks wrong with an input, from the counts of all its spectra.
void checkSpectraFile(const std::string& path, const SpectrumCounts& counts,
                      const FragmentOptions& fragment, const Warn& warn);

/// Warns of an output that is about to become huge.
void checkHitFile(const std::string& path, std::uint64_t hits, const Warn& warn);

}  // namespace prefilter
