#pragma once

#include <OpenMS/FORMAT/MSNumpressCoder.h>

#include <string>
#include <vector>

#include "io/mzml_terms.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// An array of numbers as a file has it.
struct EncodedArray {
  enum class Type { kUnstated, kFloat, kInteger };

  std::string name;
  std::string base64;
  Type type = Type::kUnstated;
  bool has_64_bits = false;
  bool has_zlib = false;
  OpenMS::MSNumpressCoder::NumpressCompression numpress = OpenMS::MSNumpressCoder::NONE;
  std::size_t stated_length = 0;
};

/// The peaks of a spectrum, whatever length it states. Unlike OpenMS's handler, it refuses damaged
/// base64 and unpacks only up to a limit. Throws BadMzML.
std::vector<Peak> decodePeaks(EncodedArray mz_array, EncodedArray intensity_array);

}  // namespace prefilter
