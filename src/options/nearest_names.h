// For messages about a name that is mistyped.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace prefilter {

/// The few of `names` that `typed` most likely means, best first. None if all are far from it.
std::vector<std::string> nearestNames(std::string_view typed, std::span<const std::string> names);

/// "; try 'Trypsin' or 'Trypsin/P'", or nothing for no names.
std::string suggesting(std::span<const std::string> names);

/// A user's word in quotes, on one line and cut to a readable length.
std::string inQuotes(std::string_view word);

}  // namespace prefilter
