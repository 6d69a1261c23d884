#pragma once

#include <string>

#include "candidates/decoys.h"
#include "memory/host_budget.h"

namespace prefilter {

/// Reads a FASTA file, with room for the decoys that it will get. It is measured first, and refused
/// with InvalidOption if it cannot fit the budget. Throws CorruptInput.
ProteinDatabase loadDatabase(const std::string& path, const DecoyOptions& decoys,
                             const HostBudget& budget, const Warn& warn);

}  // namespace prefilter
