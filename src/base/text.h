// Reads and writes words and numbers, the same in every locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace prefilter {

constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }

constexpr char upperCase(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr bool isLetter(char c) { return upperCase(c) >= 'A' && upperCase(c) <= 'Z'; }

constexpr bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, upperCase, upperCase);
}

constexpr bool startsWithIgnoringCase(std::string_view text, std::string_view start) {
  return equalIgnoringCase(text.substr(0, start.size()), start);
}

constexpr bool containsIgnoringCase(std::string_view text, std::string_view part) {
  return !std::ranges::search(text, part, {}, upperCase, upperCase).empty();
}

/// Without the blanks at its ends.
constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

/// For a message about a word that toNumber() cannot read.
template <typename Number>
inline constexpr std::string_view kSpellingOf =
    std::is_integral_v<Number> ? "a whole number" : "a number, with a decimal point";

/// The number that all of `word` spells, in any locale.
template <typename Number = double>
std::optional<Number> toNumber(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

inline void appendOne(std::string& out, std::string_view text) { out += text; }
inline void appendOne(std::string& out, char c) { out += c; }

/// In the fewest digits that read back as the same value.
template <typename Number>
requires std::is_arithmetic_v<Number>
void appendOne(std::string& out, Number number) {
  std::array<char, 32> digits;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

template <typename... Parts>
void append(std::string& out, const Parts&... parts) {
  (appendOne(out, parts), ...);
}

/// Appends `project(item)` for each item, with `separator` between them.
template <typename Items, typename Project>
void appendJoined(std::string& out, const Items& items, std::string_view separator,
                  Project project) {
  std::string_view next_separator;
  for (const auto& item : items) {
    append(out, next_separator, std::invoke(project, item));
    next_separator = separator;
  }
}

template <typename Items, typename Project = std::identity>
std::string joined(const Items& items, std::string_view separator, Project project = {}) {
  std::string text;
  appendJoined(text, items, separator, project);
  return text;
}

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  append(text, parts...);
  return text;
}

inline std::string withDecimals(double number, int decimals) {
  std::array<char, 400> digits;
  return {
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed, decimals).ptr};
}

}  // namespace prefilter
