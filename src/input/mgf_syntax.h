// The lines that both the slicer and the parser must know. Keywords are in any case.
#pragma once

#include <optional>
#include <string_view>

#include "common/ascii.h"

namespace prefilter::mgf {

inline constexpr std::string_view kBegin = "BEGIN IONS";
inline constexpr std::string_view kEnd = "END IONS";
inline constexpr std::string_view kCharge = "CHARGE";

/// What follows the '=' if the line sets `keyword`.
constexpr std::optional<std::string_view> valueOf(std::string_view keyword, std::string_view line) {
  const std::size_t sign = line.find('=');
  if (sign == std::string_view::npos ||
      !equalIgnoringCase(trimmed(line.substr(0, sign)), keyword)) {
    return std::nullopt;
  }
  return trimmed(line.substr(sign + 1));
}

}  // namespace prefilter::mgf
