// The write stage: every file that a job asks for. Each appears whole or not at all.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "search/stage_clock.h"
#include "write/results.h"

namespace prefilter {

/// Makes the folder `path` from an idXML, which it has `write_idxml` put where it likes. Only
/// pyOpenMS can, so it is null in the TOPP tool.
using IdParquetWriter = void (*)(const std::string& path,
                                 const std::function<void(const std::string&)>& write_idxml);
bool isIdParquet(std::string_view path);

/// Throws InvalidOption if the job asks for an output that its search cannot give.
void checkOutputs(const Job& job, IdParquetWriter idparquet);

/// Both return the lines that sum up the job. They throw CannotWrite.
LabelledTexts writeOutputs(const FinishedSearch& search, const Warn& warn, StageClock& clock,
                           IdParquetWriter idparquet);
LabelledTexts writeOutputs(const FinishedCrosslinks& search, const Warn& warn, StageClock& clock,
                           IdParquetWriter idparquet);

}  // namespace prefilter
