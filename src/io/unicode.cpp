#include "io/unicode.h"

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>

namespace prefilter {
namespace {

namespace utf = boost::locale::utf;

/// A unit that starts no character is taken alone, so that the text after it survives.
template <typename Unit>
char32_t takeCodePoint(std::basic_string_view<Unit>& text) {
  auto next = text.begin();
  const utf::code_point code = utf::utf_traits<Unit>::decode(next, text.end());
  const bool is_character = code != utf::illegal && code != utf::incomplete;
  text.remove_prefix(is_character ? static_cast<std::size_t>(next - text.begin()) : 1);
  return is_character ? code : kReplacementCharacter;
}

template <typename To, typename From>
std::basic_string<To> recoded(std::basic_string_view<From> text) {
  std::basic_string<To> result;
  result.reserve(text.size());
  while (!text.empty())
    utf::utf_traits<To>::encode(takeCodePoint(text), std::back_inserter(result));
  return result;
}

}  // namespace

bool isAscii(std::string_view text) {
  // With no early exit, the loop is vectorised.
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

char32_t takeCharacter(std::string_view& text) { return takeCodePoint(text); }

void appendCharacter(std::string& utf8, char32_t character) {
  utf::utf_traits<char>::encode(character, std::back_inserter(utf8));
}

std::string toUtf8(std::u16string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](char16_t c) { return c < 0x80; });
  return is_ascii ? std::string(text.begin(), text.end()) : recoded<char>(text);
}

std::u16string toUtf16(std::string_view text) { return recoded<char16_t>(text); }

std::string fromUtf8OrLatin1(std::string_view text) {
  if (isAscii(text) || recoded<char>(text) == text) return std::string(text);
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
  const bool ends_with_half_a_pair =
      !units.empty() && units.back() >= 0xD800 && units.back() < 0xDC00;
  if (ends_with_half_a_pair) units.pop_back();
  waiting_.erase(0, units.size() * sizeof(Unit));
  return recoded<char, Unit>(units);
}

}  // namespace prefilter
