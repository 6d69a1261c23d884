#pragma once

#include <string>

#include "write/summary_text.h"

namespace prefilter {

/// One HTML page that needs no other file, no network and no script. `counts` are the lines of the
/// log's summary.
std::string reportPage(const FinishedSearch& search, const LabelledTexts& counts,
                       const LabelledSeconds& stage_seconds);

}  // namespace prefilter
