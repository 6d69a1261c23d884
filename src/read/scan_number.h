#pragma once

#include <string>

#include "spectra/spectrum.h"

namespace prefilter {

/// The number in a native ID such as "controllerType=0 controllerNumber=1 scan=7", or nothing.
std::string scanOf(const std::string& native_id);

/// Gives a spectrum that states no scan the one in its native ID, or else the one in its title, as
/// in msconvert's "run.1501.1501.2".
void completeScan(SpectrumHeader& spectrum);

}  // namespace prefilter
