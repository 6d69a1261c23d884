#pragma once

#include <string>

#include "input/parsed_spectra.h"
#include "input/slicer.h"

namespace prefilter {

/// Parses a slice of an MGF file. Throws CorruptInput, naming `path` and the line.
///
/// OpenMS's reader would give a spectrum without a charge that of the one before, join an empty
/// spectrum to the next, and refuse "2+ and 3+".
ParsedSpectra parseMgf(const Slice& slice, const std::string& path, const PrepareSpectrum& prepare);

}  // namespace prefilter
