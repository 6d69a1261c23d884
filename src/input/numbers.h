#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

namespace prefilter {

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

}  // namespace prefilter
