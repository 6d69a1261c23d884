#include "io/unicode.h"

#include <algorithm>
#include <cstring>

namespace prefilter {
namespace {

constexpr char32_t kFirstHighSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kFirstOfPairs = 0x10000;

bool isSurrogate(char32_t unit, char32_t first) { return unit - first < 0x400; }

bool isCharacter(char32_t code) {
  return code <= 0x10FFFF && !isSurrogate(code, kFirstHighSurrogate) &&
         !isSurrogate(code, kFirstLowSurrogate);
}

template <typename Unit>
std::string wideToUtf8(std::basic_string_view<Unit> text) {
  std::string utf8;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t code = text[i];
    if (isSurrogate(code, kFirstHighSurrogate) && i + 1 < text.size() &&
        isSurrogate(text[i + 1], kFirstLowSurrogate)) {
      code = kFirstOfPairs + ((code - kFirstHighSurrogate) << 10) + (text[++i] & 0x3FFU);
    }
    appendCharacter(utf8, isCharacter(code) ? code : kReplacementCharacter);
  }
  return utf8;
}

std::size_t utf8Size(char32_t code) {
  return 1 + (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= kFirstOfPairs ? 1 : 0);
}

}  // namespace

bool isAscii(std::string_view text) {
  // With no early exit, the loop is vectorised.
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

char32_t takeCharacter(std::string_view& text) {
  const auto byte = [whole = text](std::size_t i) { return static_cast<unsigned char>(whole[i]); };
  const auto size = static_cast<std::size_t>(std::countl_one(byte(0)));
  // A byte that starts no character is taken alone, so that the text after it survives.
  text.remove_prefix(1);
  if (size == 0) return byte(0);
  if (size == 1 || size - 1 > text.size()) return kReplacementCharacter;
  char32_t code = byte(0) & 0x7FU >> size;
  for (std::size_t i = 1; i < size; ++i) {
    if (std::countl_one(byte(i)) != 1) return kReplacementCharacter;
    code = code << 6 | (byte(i) & 0x3FU);
  }
  if (!isCharacter(code) || utf8Size(code) != size) return kReplacementCharacter;
  text.remove_prefix(size - 1);
  return code;
}

void appendCharacter(std::string& utf8, char32_t character) {
  const std::size_t size = utf8Size(character);
  const char32_t leading_ones = size == 1 ? 0 : 0xFF00U >> size;
  utf8 += static_cast<char>(leading_ones | character >> 6 * (size - 1));
  for (std::size_t i = size - 1; i-- > 0;)
    utf8 += static_cast<char>(0x80 | (character >> 6 * i & 0x3F));
}

std::string toUtf8(std::u16string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](char16_t c) { return c < 0x80; });
  return is_ascii ? std::string(text.begin(), text.end()) : wideToUtf8(text);
}

std::u16string toUtf16(std::string_view text) {
  std::u16string wide;
  while (!text.empty()) {
    const char32_t code = takeCharacter(text);
    if (code < kFirstOfPairs) {
      wide += static_cast<char16_t>(code);
    } else {
      wide += static_cast<char16_t>(kFirstHighSurrogate + ((code - kFirstOfPairs) >> 10));
      wide += static_cast<char16_t>(kFirstLowSurrogate + (code & 0x3FF));
    }
  }
  return wide;
}

std::string validUtf8(std::string_view text) {
  return isAscii(text) ? std::string(text) : toUtf8(toUtf16(text));
}

std::string fromUtf8OrLatin1(std::string_view text) {
  if (std::string valid = validUtf8(text); valid == text) return valid;
  std::string utf8;
  for (const char c : text) appendCharacter(utf8, static_cast<unsigned char>(c));
  return utf8;
}

std::optional<WideTextDecoder> WideTextDecoder::forStart(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.starts_with("\xFF\xFE\0\0"sv)) return WideTextDecoder(4, std::endian::little);
  if (start.starts_with("\0\0\xFE\xFF"sv)) return WideTextDecoder(4, std::endian::big);
  if (start.starts_with("\xFF\xFE")) return WideTextDecoder(2, std::endian::little);
  if (start.starts_with("\xFE\xFF")) return WideTextDecoder(2, std::endian::big);
  return std::nullopt;
}

std::string WideTextDecoder::decode(std::string_view block) {
  waiting_ += block;
  return unit_bytes_ == 2 ? decodeWaiting<char16_t>() : decodeWaiting<char32_t>();
}

template <typename Unit>
std::string WideTextDecoder::decodeWaiting() {
  std::basic_string<Unit> units(waiting_.size() / sizeof(Unit), 0);
  std::memcpy(units.data(), waiting_.data(), units.size() * sizeof(Unit));
  if (order_ != std::endian::native) {
    for (Unit& unit : units)
      std::reverse(reinterpret_cast<char*>(&unit), reinterpret_cast<char*>(&unit + 1));
  }
  if (!units.empty() && isSurrogate(units.back(), kFirstHighSurrogate)) units.pop_back();
  waiting_.erase(0, units.size() * sizeof(Unit));
  return wideToUtf8<Unit>(units);
}

}  // namespace prefilter
