#pragma once

#include <string_view>

namespace prefilter {

inline constexpr std::string_view kStandardResidues = "ACDEFGHIKLMNPQRSTVWY";

}  // namespace prefilter
