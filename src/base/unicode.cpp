#include "base/unicode.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <system_error>
#include <utility>

namespace prefilter {
namespace {

/// Takes characters off `text` and writes them to `room`, as long as it can. Returns the bytes
/// written, and leaves iconv's reason to stop in errno.
std::size_t recode(const char* from, const char* to, std::string_view& text, std::span<char> room) {
  // Opening a converter takes a lock that all threads share.
  thread_local std::map<std::pair<std::string, std::string>, std::shared_ptr<void>> converters;
  std::shared_ptr<void>& converter = converters[{from, to}];
  if (!converter) {
    iconv_t opened = iconv_open(to, from);
    if (std::bit_cast<std::intptr_t>(opened) == -1)
      throw std::system_error(errno, std::generic_category(), std::string("iconv lacks ") + from);
    converter.reset(opened, iconv_close);
  }
  char* in = const_cast<char*>(text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  char* out = room.data();
  std::size_t in_left = text.size();
  std::size_t out_left = room.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  text = {in, in_left};
  return room.size() - out_left;
}

}  // namespace

bool isAscii(std::string_view text) {
  // With no early exit, the loop is vectorised.
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

char32_t takeCharacter(std::string_view& text) {
  std::string_view rest = text;
  // A byte that starts no character is taken alone, so that the text after it survives.
  text.remove_prefix(1);
  if (isAscii(rest.substr(0, 1))) return rest.front();
  std::array<char, sizeof(char32_t)> bytes{};
  // glibc's own wide characters go on past the end of Unicode.
  if (recode("UTF-8", "WCHAR_T", rest, bytes) == 0 || std::bit_cast<char32_t>(bytes) > 0x10FFFF)
    return kReplacementCharacter;
  text = rest;
  return std::bit_cast<char32_t>(bytes);
}

void appendCharacter(std::string& utf8, char32_t character) {
  if (character < 0x80) {
    utf8 += static_cast<char>(character);
    return;
  }
  std::string_view wide(reinterpret_cast<const char*>(&character), sizeof character);
  std::array<char, 4> bytes{};
  utf8.append(bytes.data(), recode("WCHAR_T", "UTF-8", wide, bytes));
}

std::string toUtf8(std::u16string_view text) {
  if (std::ranges::all_of(text, [](char16_t c) { return c < 0x80; }))
    return {text.begin(), text.end()};
  WideTextDecoder decoder{std::endian::native == std::endian::little ? "UTF-16LE" : "UTF-16BE", 2};
  std::string utf8 = decoder.decode({reinterpret_cast<const char*>(text.data()), 2 * text.size()});
  if (!decoder.waiting.empty()) appendCharacter(utf8, kReplacementCharacter);
  return utf8;
}

std::string validUtf8(std::string_view text) {
  if (isAscii(text)) return std::string(text);
  std::string valid;
  while (!text.empty()) appendCharacter(valid, takeCharacter(text));
  return valid;
}

std::string fromUtf8OrLatin1(std::string_view text) {
  if (std::string valid = validUtf8(text); valid == text) return valid;
  std::string utf8;
  for (const char c : text) appendCharacter(utf8, static_cast<unsigned char>(c));
  return utf8;
}

std::optional<WideTextDecoder> WideTextDecoder::forStart(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.starts_with("\xFF\xFE\0\0"sv)) return WideTextDecoder{"UTF-32LE", 4};
  if (start.starts_with("\0\0\xFE\xFF"sv)) return WideTextDecoder{"UTF-32BE", 4};
  if (start.starts_with("\xFF\xFE")) return WideTextDecoder{"UTF-16LE", 2};
  if (start.starts_with("\xFE\xFF")) return WideTextDecoder{"UTF-16BE", 2};
  return std::nullopt;
}

std::string WideTextDecoder::decode(std::string_view block) {
  std::string_view text = waiting += block;
  std::string room(3 * text.size(), 0);
  std::string utf8;
  while (!text.empty()) {
    const std::size_t bytes = recode(encoding, "UTF-8", text, room);
    const bool is_at_bad_unit = !text.empty() && errno == EILSEQ;
    utf8.append(room, 0, bytes);
    if (!is_at_bad_unit) break;
    appendCharacter(utf8, kReplacementCharacter);
    text.remove_prefix(unit_bytes);
  }
  waiting.erase(0, waiting.size() - text.size());
  return utf8;
}

}  // namespace prefilter
