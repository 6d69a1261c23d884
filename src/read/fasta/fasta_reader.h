#pragma once

#include <string>

#include "base/errors.h"
#include "peptides/proteins/decoys.h"
#include "peptides/proteins/protein_database.h"
#include "search/host_budget.h"

namespace prefilter {

/// Reads FASTA or PEFF, plain or gzipped. OpenMS's reader takes neither gzip, a byte-order mark nor
/// comments. Throws CorruptInput, or InvalidOption if the proteins and the decoys that they will
/// get do not fit the budget.
ProteinDatabase readFasta(const std::string& path, const DecoyOptions& decoys,
                          const HostBudget& budget, const Warn& warn);

}  // namespace prefilter
