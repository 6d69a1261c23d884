#include "io/mzml_arrays.h"

#include <zlib.h>

#include <QByteArray>
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/text.h"
#include "io/limits.h"
#include "io/slicer.h"

namespace prefilter {
namespace {

using OpenMS::MSNumpressCoder;

static_assert(std::endian::native == std::endian::little, "mzML's numbers are copied as they are");

constexpr std::size_t kMostArrayBytes = kMostPeaksPerSpectrum * sizeof(double);

[[noreturn]] void failAsDamaged() {
  throw BadMzML("an array is damaged, or compressed with something other than zlib and Numpress");
}

[[noreturn]] void failAsTooLong() {
  throw BadMzML(concat("an array passes the limit of ", kMostPeaksPerSpectrum, " peaks"));
}

QByteArray fromBase64(std::string& text) {
  std::erase_if(text, [](char c) { return isBlank(c) || c == '\n' || c == '\r'; });
  auto result = QByteArray::fromBase64Encoding(
      QByteArray::fromRawData(text.data(), static_cast<int>(text.size())),
      QByteArray::AbortOnBase64DecodingErrors);
  if (!result) failAsDamaged();
  return *result;
}

/// The stated length is only the first guess.
QByteArray inflated(const QByteArray& packed, std::size_t stated_length) {
  const auto packed_size = static_cast<std::size_t>(packed.size());
  const std::size_t guess = std::min(stated_length, kMostPeaksPerSpectrum) * sizeof(double);
  for (std::size_t room = std::max(guess, packed_size);; room *= 4) {
    uLongf size = std::min(room, kMostArrayBytes);
    QByteArray bytes(static_cast<int>(size), Qt::Uninitialized);
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed_size);
    bytes.truncate(static_cast<int>(size));
    if (status == Z_OK) return bytes;
    if (status != Z_BUF_ERROR) failAsDamaged();
    if (room >= kMostArrayBytes) failAsTooLong();
  }
}

template <typename Number>
std::vector<double> numbersIn(const QByteArray& bytes) {
  if (bytes.size() % sizeof(Number) != 0) failAsDamaged();
  std::vector<double> numbers(bytes.size() / sizeof(Number));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Number number;
    std::memcpy(&number, bytes.data() + i * sizeof(Number), sizeof(Number));
    numbers[i] = static_cast<double>(number);
  }
  return numbers;
}

std::vector<double> fromNumpress(const QByteArray& bytes, const EncodedArray& array) {
  MSNumpressCoder::NumpressConfig config;
  config.np_compression = array.numpress;
  std::vector<double> numbers;
  MSNumpressCoder().decodeNPRaw(bytes.toStdString(), numbers, config);
  return numbers;
}

std::vector<double> decode(EncodedArray& array) {
  QByteArray bytes = fromBase64(array.base64);
  if (bytes.isEmpty()) return {};
  if (array.has_zlib) bytes = inflated(bytes, array.stated_length);
  if (static_cast<std::size_t>(bytes.size()) > kMostArrayBytes) failAsTooLong();
  if (array.numpress != MSNumpressCoder::NONE) return fromNumpress(bytes, array);

  if (array.type == EncodedArray::Type::kFloat) {
    return array.has_64_bits ? numbersIn<double>(bytes) : numbersIn<float>(bytes);
  }
  if (array.type != EncodedArray::Type::kInteger) {
    throw BadMzML("an array states no type of number");
  }
  return array.has_64_bits ? numbersIn<std::int64_t>(bytes) : numbersIn<std::int32_t>(bytes);
}

}  // namespace

std::vector<Peak> decodePeaks(EncodedArray mz_array, EncodedArray intensity_array) {
  const std::vector<double> positions = decode(mz_array);
  if (positions.size() > kMostPeaksPerSpectrum) failAsTooLong();
  const std::vector<double> intensities = decode(intensity_array);
  if (positions.size() != intensities.size()) {
    throw BadMzML(concat("there are ", positions.size(), " m/z values for ", intensities.size(),
                         " intensities"));
  }
  std::vector<Peak> peaks(positions.size());
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    peaks[i] = {positions[i], toIntensity(intensities[i])};
  }
  return peaks;
}

}  // namespace prefilter
