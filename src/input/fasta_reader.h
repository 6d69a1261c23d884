// Reads FASTA and PEFF, plain or gzipped. OpenMS's parser takes neither gzip, a byte-order mark nor
// comments, so it gets only the lines that count. Both functions throw CorruptInput.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "candidates/protein_database.h"
#include "common/errors.h"

namespace prefilter {

/// Reads the file without keeping it, and calls `visit(accession)` for each protein.
DatabaseSize measureFasta(const std::string& path,
                          const std::function<void(std::string_view)>& visit);

/// The database has room for `room` from the start, so that it never stands twice while it grows.
ProteinDatabase readFasta(const std::string& path, const Warn& warn, DatabaseSize room = {});

}  // namespace prefilter
