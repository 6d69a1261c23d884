#pragma once

#include "io/job.h"

namespace prefilter {

/// For a job without a linker. A KNIME node gives every output a file, so they are no error.
void writeCrosslinkOutputsEmpty(const Job& job, const Warn& warn);

/// runJob() for a job with a linker.
LabelledTexts runCrosslinkJob(const Job& job, const CrosslinkOptions& options, Console& console);

}  // namespace prefilter
