// The arrays of an mzML spectrum are refused, or give sound peaks. Changes to a file seldom get
// past base64 and zlib, so an input is a byte that says how it is encoded, and then the array's
// bytes.
#include <OpenMS/CONCEPT/Exception.h>

#include <QByteArray>

#include "fuzz/spectra_checks.h"
#include "io/mzml_arrays.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto isSet = [&](int bit) { return (input.front() >> bit & 1) != 0; };
  QByteArray bytes(input.data() + 1, static_cast<int>(input.size() - 1));
  // Qt puts the length before zlib's data.
  if (isSet(5)) bytes = qCompress(bytes).mid(4);

  EncodedArray array;
  array.numpress = static_cast<OpenMS::MSNumpressCoder::NumpressCompression>(input[0] & 3);
  array.has_64_bits = isSet(2);
  array.type = isSet(3) ? EncodedArray::Type::kInteger : EncodedArray::Type::kFloat;
  array.has_zlib = isSet(4);
  array.base64 = (isSet(6) ? bytes : bytes.toBase64()).toStdString();
  array.stated_length = isSet(7) ? input.size() : 0;

  Spectrum spectrum;
  spectrum.charges = {3};
  try {
    spectrum.peaks = decodePeaks(array, array);
  } catch (const BadMzML&) {
    return;
  } catch (const OpenMS::Exception::BaseException&) {
    return;
  }
  prepareAndCheck(spectrum);
}

}  // namespace prefilter::test
