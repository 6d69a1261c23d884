#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "read/mzml/mzml_terms.h"
#include "spectra/spectrum.h"

namespace prefilter {

class MzMLLibraries;

inline constexpr std::string_view kMzArray = "m/z array";
inline constexpr std::string_view kIntensityArray = "intensity array";

/// An array of numbers as a file has it.
struct EncodedArray {
  enum class Type { kUnstated, kFloat, kInteger };
  /// In the order of OpenMS's MSNumpressCoder.
  enum class Numpress { kNone, kLinear, kInteger, kLogarithm };

  std::string name;
  std::string base64;
  Type type = Type::kUnstated;
  bool has_64_bits = false;
  bool has_zlib = false;
  ArrayTerms::Zstd zstd = ArrayTerms::Zstd::kNone;
  /// As mzXML has them.
  bool is_big_endian = false;
  Numpress numpress = Numpress::kNone;
  std::size_t stated_length = 0;
};

/// A document whose arrays are lifted out, each for a short note of its place. They are most of the
/// text, and all of an MS1 spectrum's, and a parser would take them a character at a time.
class LiftedArrays {
 public:
  /// `document` must outlive the calls of restore().
  void liftFrom(std::string_view document);
  [[nodiscard]] const std::string& xml() const { return xml_; }
  /// Turns a note back into the array's text. Any other text stays.
  void restore(std::string& text) const;

 private:
  std::string xml_;
  std::vector<std::string_view> arrays_;
};

std::string toBase64(std::string_view bytes);

/// Throws BadMzML.
std::vector<double> decodeNumbers(EncodedArray array, const MzMLLibraries& libraries);

/// The peaks of a spectrum, whatever length it states. Unlike OpenMS's handler, it refuses damaged
/// base64 and unpacks only up to a limit. Throws BadMzML.
std::vector<Peak> decodePeaks(EncodedArray mz_array, EncodedArray intensity_array,
                              const MzMLLibraries& libraries);

}  // namespace prefilter
