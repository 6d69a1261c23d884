// The lines that both the slicer and the parser must know. Keywords are in any case.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "input/line_reader.h"

namespace prefilter::mgf {

inline constexpr std::string_view kBegin = "BEGIN IONS";
inline constexpr std::string_view kEnd = "END IONS";
inline constexpr std::string_view kCharge = "CHARGE";

constexpr bool isKeyword(std::string_view text, std::string_view keyword) {
  const auto upperCase = [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : +c; };
  return std::ranges::equal(text, keyword, {}, upperCase);
}

/// What follows the '=' if the line sets `keyword`.
constexpr std::optional<std::string_view> valueOf(std::string_view keyword, std::string_view line) {
  const std::size_t sign = line.find('=');
  if (sign == std::string_view::npos || !isKeyword(trimmed(line.substr(0, sign)), keyword)) {
    return std::nullopt;
  }
  return trimmed(line.substr(sign + 1));
}

}  // namespace prefilter::mgf
