#pragma once

#include <OpenMS/DATASTRUCTURES/Param.h>

#include "identify/settings.h"

namespace prefilter {

/// The search's options as OpenMS shows them in the help text and in INI files. Needs no GPU.
OpenMS::Param searchParameters();

/// Reads those parameters and `threads`, after OpenMS has checked each against its own range.
/// Throws InvalidOption for values that do not go together.
Settings readSettings(const OpenMS::Param& parameters);

/// The options of the reduced database.
OpenMS::Param reductionParameters();
ReductionOptions readReductionOptions(const OpenMS::Param& parameters);

}  // namespace prefilter
