// The frequent shifts of a run, in words.
#pragma once

#include <span>
#include <string>

#include "learn/frequent_shifts.h"

namespace prefilter {

/// The content of -out_modifications.
std::string shiftTable(std::span<const FrequentShift> shifts);

}  // namespace prefilter
