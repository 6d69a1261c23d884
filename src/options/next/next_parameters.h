// What -next_parameters means for a job.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "options/job.h"
#include "options/next/next_engine.h"

namespace prefilter {

inline constexpr std::string_view kNextParametersOption = "next_parameters";

struct NextParameters {
  std::shared_ptr<const NextEngine> engine;
  StatedSearch stated;
  /// Its search: the options that it sets, those on top of the defaults, and their settings.
  std::vector<OptionWords> options;
  OptionValues values;
  Settings settings;
};

/// As withPresets(). The options that neither the user nor a preset has set then have the values of
/// the file, if there is one. Those count as given, so that learning leaves them alone. Throws
/// CorruptInput too.
OptionValues withPresetsAndNextParameters(OptionValues values, const ChemistryCatalogue& catalogue);

/// Gives the job the file's engine and search, and warns of what the tool cannot follow. Throws
/// InvalidOption if -out_parameters could not be written, or would not be safe to run.
void addNextEngine(Job& job, const Warn& warn);

/// The job's -out_fasta, as the copy of the parameters names it.
DatabaseToSearch databaseToSearch(const Job& job);

}  // namespace prefilter
