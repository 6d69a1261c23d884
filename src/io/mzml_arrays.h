#pragma once

#include <OpenMS/FORMAT/MSNumpressCoder.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "spectra/spectrum.h"

namespace prefilter {

/// A fault in what well-formed XML says. The parser adds the file and the spectrum.
class BadMzML : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An array of numbers as a file has it.
struct EncodedArray {
  enum class Type { kUnstated, kFloat, kInteger };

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
