// What -next_parameters means for a job.
#pragma once

#include <string_view>

#include "options/job.h"
#include "options/next/next_engine.h"

namespace prefilter {

inline constexpr std::string_view kNextParametersOption = "next_parameters";

/// As withPresets(). The options that neither the user nor a preset has set then have the values of
/// the file, if there is one. Those count as given, so that learning leaves them alone. Throws
/// CorruptInput too.
OptionValues withPresetsAndNextParameters(OptionValues values, const ChemistryCatalogue& catalogue);

/// Gives the job the file's engine and search, and warns of what the tool cannot follow. Throws
/// InvalidOption if -out_parameters could not be written, or would not be safe to run.
void addNextEngine(Job& job, const ChemistryCatalogue& catalogue, const Warn& warn);

/// The job's -out_fasta, as the copy of the parameters names it.
DatabaseToSearch databaseToSearch(const Job& job);

}  // namespace prefilter
