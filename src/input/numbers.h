#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace prefilter {

/// The number that all of `word` spells, in any locale.
template <typename Number = double>
std::optional<Number> toNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

}  // namespace prefilter
