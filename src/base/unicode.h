// Conversions to UTF-8, through iconv. Each puts U+FFFD for what is no character.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace prefilter {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

bool isAscii(std::string_view text);

/// Takes the first character off a UTF-8 text that is not empty.
char32_t takeCharacter(std::string_view& text);
void appendCharacter(std::string& utf8, char32_t character);

std::string toUtf8(std::u16string_view text);

/// With U+FFFD for each byte that belongs to no UTF-8 character.
std::string validUtf8(std::string_view text);
/// The text itself if it is UTF-8. Older programs write Latin-1, whose letters must stay distinct.
std::string fromUtf8OrLatin1(std::string_view text);

/// Turns UTF-16 or UTF-32 into UTF-8, a block at a time.
struct WideTextDecoder {
  /// Nothing unless the text starts with the byte-order mark of one of them.
  static std::optional<WideTextDecoder> forStart(std::string_view start);

  /// A character that two blocks share comes with the second.
  std::string decode(std::string_view block);

  const char* encoding;
  std::size_t unit_bytes;
  std::string waiting{};
};

}  // namespace prefilter
