#include "read/mzml/mzml_arrays.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "read/limits.h"
#include "read/mzml/mzml_libraries.h"
#include "read/packed/shuffled_arrays.h"
#include "read/packed/unpacker.h"
#include "read/slicer.h"

namespace prefilter {
namespace {

static_assert(std::endian::native == std::endian::little, "mzML's numbers are copied as they are");

// It is no digit of base64.
constexpr char kNoteMark = '#';
constexpr std::size_t kMostArrayBytes = kMostPeaksPerSpectrum * sizeof(double);

[[noreturn]] void failAsDamaged() {
  throw BadMzML("an array is damaged, or compressed otherwise than it states");
}

[[noreturn]] void failAsTooLong() {
  throw BadMzML(concat("an array passes the limit of ", kMostPeaksPerSpectrum, " peaks"));
}

// Above the 24 bits that four digits make, however it is shifted.
constexpr std::uint64_t kNoDigit = 1U << 24;

constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto kBase64Values = [] {
  std::array<std::uint64_t, 256> values{};
  values.fill(kNoDigit);
  for (std::size_t i = 0; i < kBase64Digits.size(); ++i) values[kBase64Digits[i]] = i;
  return values;
}();

/// Nothing if there is any character but digits and their padding.
std::optional<std::string> fromPureBase64(std::string_view text) {
  for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
  std::string bytes((text.size() + 3) / 4 * 3, '\0');
  char* out = bytes.data();
  std::uint64_t seen = 0;
  const auto decodeFour = [&](const char* digits) {
    const auto value = [&](int i) { return kBase64Values[static_cast<unsigned char>(digits[i])]; };
    const std::uint64_t bits = value(0) << 18 | value(1) << 12 | value(2) << 6 | value(3);
    seen |= bits;
    for (const int shift : {16, 8, 0}) *out++ = static_cast<char>(bits >> shift);
  };
  const std::size_t whole = text.size() / 4 * 4;
  for (std::size_t i = 0; i < whole; i += 4) decodeFour(&text[i]);
  if (whole < text.size()) decodeFour(concat(text.substr(whole), "AAA").data());
  bytes.resize(text.size() * 3 / 4);
  if (seen >= kNoDigit) return std::nullopt;
  return bytes;
}

std::string fromBase64(std::string& text) {
  std::optional<std::string> bytes = fromPureBase64(text);
  if (!bytes) {
    std::erase_if(text, [](char c) { return isBlank(c) || c == '\n' || c == '\r'; });
    bytes = fromPureBase64(text);
  }
  if (!bytes) failAsDamaged();
  return std::move(*bytes);
}

/// The stated length is only the first guess.
std::string unpackedArray(Codec codec, std::span<char> packed, std::size_t stated_length) {
  std::string bytes(std::min(stated_length, kMostPeaksPerSpectrum) * sizeof(double) + 64, '\0');
  std::size_t size = 0;
  for (std::unique_ptr<Unpacker> frame; frame || !packed.empty();) {
    if (!frame) frame = makeUnpacker(codec);
    if (size > kMostArrayBytes) failAsTooLong();
    if (size == bytes.size()) bytes.resize(std::min(4 * size, kMostArrayBytes + 1));
    std::span<char> room = std::span(bytes).subspan(size);
    const Unpacker::Status status = frame->unpack(packed, room);
    size = bytes.size() - room.size();
    if (status == Unpacker::Status::kEnded) {
      // Only Zstandard has several frames.
      if (codec != Codec::kZstd) break;
      frame.reset();
    } else if (status == Unpacker::Status::kDamaged || (packed.empty() && !room.empty())) {
      failAsDamaged();
    }
  }
  bytes.resize(size);
  return bytes;
}

std::string fromZstd(std::string packed, const EncodedArray& array) {
  const std::size_t width = array.has_64_bits ? 8 : 4;
  std::optional<std::string> bytes = unpackedArray(Codec::kZstd, packed, array.stated_length);
  if (array.zstd == ArrayTerms::Zstd::kShuffled) {
    bytes = unshuffled(*bytes, width);
  } else if (array.zstd == ArrayTerms::Zstd::kDictionary) {
    bytes = fromDictionary(*bytes, width, array.stated_length);
  }
  if (!bytes) failAsDamaged();
  return std::move(*bytes);
}

void swapByteOrder(std::string& bytes, std::size_t width) {
  for (std::size_t end = width; end <= bytes.size(); end += width)
    std::ranges::reverse(std::span(bytes).subspan(end - width, width));
}

template <typename Number>
std::vector<double> numbersIn(const std::string& bytes) {
  if (bytes.size() % sizeof(Number) != 0) failAsDamaged();
  std::vector<double> numbers(bytes.size() / sizeof(Number));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Number number;
    std::memcpy(&number, bytes.data() + i * sizeof(Number), sizeof(Number));
    numbers[i] = static_cast<double>(number);
  }
  return numbers;
}

}  // namespace

std::string toBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* out = text.data();
  std::uint32_t bits = 0;
  int waiting = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (waiting += 8; waiting >= 6; waiting -= 6)
      *out++ = kBase64Digits[bits >> (waiting - 6) & 63];
  }
  if (waiting > 0) *out = kBase64Digits[bits << (6 - waiting) & 63];
  return text;
}

std::vector<double> decodeNumbers(EncodedArray array, const MzMLLibraries& libraries) {
  std::string bytes = fromBase64(array.base64);
  if (bytes.empty()) return {};
  if (array.has_zlib) bytes = unpackedArray(Codec::kZlib, bytes, array.stated_length);
  if (array.zstd != ArrayTerms::Zstd::kNone) bytes = fromZstd(std::move(bytes), array);
  if (bytes.size() > kMostArrayBytes) failAsTooLong();
  if (array.is_big_endian) swapByteOrder(bytes, array.has_64_bits ? 8 : 4);
  if (array.numpress != EncodedArray::Numpress::kNone)
    return libraries.fromNumpress(bytes, array.numpress);

  if (array.type == EncodedArray::Type::kFloat) {
    return array.has_64_bits ? numbersIn<double>(bytes) : numbersIn<float>(bytes);
  }
  if (array.type != EncodedArray::Type::kInteger) {
    throw BadMzML("an array states no type of number");
  }
  return array.has_64_bits ? numbersIn<std::int64_t>(bytes) : numbersIn<std::int32_t>(bytes);
}

void LiftedArrays::liftFrom(std::string_view document) {
  constexpr std::string_view kStart = "<binary>";
  xml_.clear();
  arrays_.clear();
  while (const void* const tag =
             memmem(document.data(), document.size(), kStart.data(), kStart.size())) {
    const std::size_t begin = static_cast<const char*>(tag) - document.data() + kStart.size();
    xml_ += document.substr(0, begin);
    document.remove_prefix(begin);
    const std::string_view text = document.substr(0, document.find('<'));
    // An entity, the end of a comment, or a comment within the array is left to the parser.
    if (text.find('&') != std::string_view::npos || text.find('>') != std::string_view::npos ||
        !document.substr(text.size()).starts_with("</binary>")) {
      continue;
    }
    append(xml_, kNoteMark, arrays_.size());
    arrays_.push_back(text);
    document.remove_prefix(text.size());
  }
  xml_ += document;
}

void LiftedArrays::restore(std::string& text) const {
  if (!text.starts_with(kNoteMark)) return;
  const auto place = toNumber<std::size_t>(std::string_view(text).substr(1));
  if (place && *place < arrays_.size()) text = arrays_[*place];
}

std::vector<Peak> decodePeaks(EncodedArray mz_array, EncodedArray intensity_array,
                              const MzMLLibraries& libraries) {
  const std::vector<double> positions = decodeNumbers(std::move(mz_array), libraries);
  if (positions.size() > kMostPeaksPerSpectrum) failAsTooLong();
  const std::vector<double> intensities = decodeNumbers(std::move(intensity_array), libraries);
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
