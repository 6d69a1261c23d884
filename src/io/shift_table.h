// The frequent shifts of a run, in words.
#pragma once

#include <span>
#include <string>

#include "identify/discovery.h"

namespace prefilter {

/// The content of -out_modifications.
std::string shiftTable(std::span<const FrequentShift> shifts);

/// The options that name these modifications, quoted for a shell. OpenMS's adapters for search
/// engines take the same names.
std::string declaringOptions(const ChemistryOptions& chemistry, const ModificationLimits& limits);

}  // namespace prefilter
