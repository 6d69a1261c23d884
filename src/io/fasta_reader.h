#pragma once

#include <string>

#include "base/errors.h"
#include "identify/host_budget.h"
#include "peptides/decoys.h"
#include "peptides/protein_database.h"

namespace prefilter {

/// Reads FASTA or PEFF, plain or gzipped. OpenMS's reader takes neither gzip, a byte-order mark nor
/// comments. Throws CorruptInput, or InvalidOption if the proteins and the decoys that they will
/// get do not fit the budget.
ProteinDatabase readFasta(const std::string& path, const DecoyOptions& decoys,
                          const HostBudget& budget, const Warn& warn);

}  // namespace prefilter
