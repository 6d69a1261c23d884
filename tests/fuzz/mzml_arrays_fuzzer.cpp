// The arrays of an mzML spectrum are refused, or give sound peaks. Changes to a file seldom get
// past base64 and zlib, so an input is a byte that says how it is encoded, and then the array's
// bytes.
#include <zlib.h>

#include <string>
#include <string_view>

#include "fuzz/spectra_checks.h"
#include "read/mzml/mzml_arrays.h"

namespace prefilter::test {

namespace {

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  packed.resize(size);
  return packed;
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto isSet = [&](int bit) { return (input.front() >> bit & 1) != 0; };
  std::string bytes(input.substr(1));
  if (isSet(5)) bytes = deflated(bytes);

  EncodedArray array;
  array.numpress = static_cast<EncodedArray::Numpress>(input[0] & 3);
  array.has_64_bits = isSet(2);
  array.type = isSet(3) ? EncodedArray::Type::kInteger : EncodedArray::Type::kFloat;
  array.has_zlib = isSet(4);
  array.base64 = isSet(6) ? bytes : toBase64(bytes);
  array.stated_length = isSet(7) ? input.size() : 0;

  Spectrum spectrum;
  spectrum.charges = {3};
  try {
    spectrum.peaks = decodePeaks(array, array, openMsLibraries());
  } catch (const BadMzML&) {
    return;
  }
  prepareAndCheck(spectrum);
}

}  // namespace prefilter::test
