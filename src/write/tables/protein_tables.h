// The peptides and the protein groups of all inputs. The search must have its proteins.
#pragma once

#include "write/results.h"

namespace prefilter {

void writePeptideTable(const FinishedSearch& search, OutputFile& file);
void writeProteinTable(const FinishedSearch& search, OutputFile& file);

}  // namespace prefilter
