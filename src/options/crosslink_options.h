#pragma once

#include <optional>
#include <string>

#include "options/option_values.h"
#include "search/crosslinks/linker.h"

namespace prefilter {

void addCrosslinkOptions(OptionList& list);

/// With a linker, gives the options that the user has not set the defaults that cross-links need.
void setCrosslinkDefaults(OptionValues& values);

/// Those that setCrosslinkDefaults() has changed, as one would type them.
std::string changedByLinker(const OptionValues& values);

/// For an INI file, which cannot tell a chosen value from a default: with a linker, gives these
/// options the values that a search would use, and sets -crosslink:keep_options.
void spellOutCrosslinkDefaults(OptionValues& values);

/// Nothing without a linker. Throws InvalidOption for options that do not go together.
std::optional<CrosslinkOptions> readCrosslinkOptions(const OptionValues& values);

}  // namespace prefilter
