#pragma once

#include "io/job.h"

namespace prefilter {

/// runJob() for a job with a linker.
LabelledTexts runCrosslinkJob(const Job& job, const CrosslinkOptions& options, Console& console);

}  // namespace prefilter
