// The write stage: every file that a job asks for. Each appears whole or not at all.
#pragma once

#include "search/stage_clock.h"
#include "write/results.h"

namespace prefilter {

/// Throws InvalidOption if the job asks for an output that its search cannot give.
void checkOutputs(const Job& job);

/// Both return the lines that sum up the job. They throw CannotWrite.
LabelledTexts writeOutputs(const FinishedSearch& search, const Warn& warn, StageClock& clock);
LabelledTexts writeOutputs(const FinishedCrosslinks& search, const Warn& warn, StageClock& clock);

}  // namespace prefilter
