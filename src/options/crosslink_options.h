#pragma once

#include <optional>

#include "crosslinks/linker.h"
#include "options/option_values.h"

namespace prefilter {

void addCrosslinkOptions(OptionList& list);

/// With a linker, gives the options that the user has not set the defaults that cross-links need.
void setCrosslinkDefaults(OptionValues& values);

/// Nothing without a linker. Throws InvalidOption for options that do not go together.
std::optional<CrosslinkOptions> readCrosslinkOptions(const OptionValues& values);

}  // namespace prefilter
