#pragma once

#include "options/job.h"
#include "search/console.h"

namespace prefilter {

/// Runs the pipeline from the job's files to its outputs. Returns the lines that sum it up.
LabelledTexts runJob(const Job& job, Console& console);

}  // namespace prefilter
