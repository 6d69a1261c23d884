#pragma once

#include <OpenMS/FORMAT/HANDLERS/MzMLHandlerHelper.h>

#include <span>
#include <stdexcept>
#include <vector>

#include "spectra/spectrum.h"

namespace prefilter {

/// A fault in what well-formed XML says. The parser adds the file and the spectrum.
class BadMzML : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using EncodedArray = OpenMS::Internal::MzMLHandlerHelper::BinaryData;

/// The peaks in the m/z and intensity arrays of a spectrum, whatever length it states. Unlike
/// OpenMS's handler, it refuses damaged base64 and unpacks only up to a limit. Throws BadMzML.
std::vector<Peak> decodePeaks(std::span<EncodedArray> arrays);

}  // namespace prefilter
