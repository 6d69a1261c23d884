// Blanks and letter case in files, which no locale may change.
#pragma once

#include <algorithm>
#include <string_view>

namespace prefilter {

constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }

constexpr char upperCase(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, upperCase, upperCase);
}

/// Without the blanks at its ends.
constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace prefilter
