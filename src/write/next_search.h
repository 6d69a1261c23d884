// What the user and the next engine are told of the reduced database.
#pragma once

#include <string>

#include "base/errors.h"
#include "write/reduced_fasta.h"
#include "write/results.h"

namespace prefilter {

/// The text of -out_parameters.
std::string nextParametersText(const Job& job, const Warn& warn);

/// For the summary: how the next engine must be set.
std::string nextSearchLine(const Job& job, const Reduction& reduction);

/// Warns if an engine that the database may be meant for would take its decoys for targets.
void warnOfUnknownTag(const Job& job, const Reduction& reduction, const Warn& warn);

}  // namespace prefilter
