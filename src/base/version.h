#pragma once

#include <string_view>

namespace prefilter {

inline constexpr std::string_view kToolName = "PeptidePrefilter";
inline constexpr std::string_view kVersion = PREFILTER_VERSION;

}  // namespace prefilter
