#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "identify/stage_clock.h"
#include "identify/summary.h"
#include "io/reduced_fasta.h"

namespace prefilter {

using LabelledTexts = std::vector<std::pair<std::string, std::string>>;
using LabelledSeconds = std::vector<std::pair<std::string, double>>;

/// The lines that sum up a run, in the log and in the report. `protein_groups` are those at
/// 1% FDR, if they were inferred.
LabelledTexts summaryLines(const Summary& summary, std::optional<std::size_t> protein_groups,
                           const std::optional<Reduction>& reduction);

/// Of each stage, and the total.
LabelledSeconds secondsSoFar(const StageClock& clock);
std::string secondsLine(const LabelledSeconds& seconds);

}  // namespace prefilter
