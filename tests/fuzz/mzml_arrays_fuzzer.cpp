// The arrays of an mzML spectrum are refused, or give sound peaks. Changes to a file seldom get
// past base64 and zlib, so an input is a byte that says how it is encoded, and then the array's
// bytes.
#include <OpenMS/CONCEPT/Exception.h>

#include <QByteArray>
#include <array>

#include "fuzz/spectra_checks.h"
#include "openms/mzml_arrays.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto isSet = [&](int bit) { return (input.front() >> bit & 1) != 0; };
  QByteArray bytes(input.data() + 1, static_cast<int>(input.size() - 1));
  // Qt puts the length before zlib's data.
  if (isSet(5)) bytes = qCompress(bytes).mid(4);

  EncodedArray array;
  array.np_compression = static_cast<OpenMS::MSNumpressCoder::NumpressCompression>(input[0] & 3);
  array.precision = isSet(2) ? EncodedArray::PRE_64 : EncodedArray::PRE_32;
  array.data_type = isSet(3) ? EncodedArray::DT_INT : EncodedArray::DT_FLOAT;
  array.compression = isSet(4);
  array.base64 = (isSet(6) ? bytes : bytes.toBase64()).toStdString();
  array.size = isSet(7) ? input.size() : 0;
  std::array arrays{array, array};
  arrays[0].meta.setName("m/z array");
  arrays[1].meta.setName("intensity array");

  Spectrum spectrum{.native_id = {}, .charges = {3}, .peaks = {}};
  try {
    spectrum.peaks = decodePeaks(arrays);
  } catch (const BadMzML&) {
    return;
  } catch (const OpenMS::Exception::BaseException&) {
    return;
  }
  prepareAndCheck(spectrum);
}

}  // namespace prefilter::test
