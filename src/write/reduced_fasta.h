#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "statistics/reduction.h"

namespace prefilter {

/// What a reduced database holds.
struct Reduction {
  EntryLevel level = EntryLevel::kProtein;
  std::size_t targets = 0;
  std::size_t decoys = 0;
  std::uint64_t residues = 0;
  /// Of the whole database, with its decoys.
  std::uint64_t database_residues = 0;
  bool tag_is_suffix = false;
};

/// Writes the selected entries, with `decoy_tag` on the decoys. A peptide is named
/// ACCESSION:FIRST-LAST. The tag is a prefix, unless the database has it as a suffix and that is
/// allowed.
///
/// Where a database's own decoys hold a target peptide's partner is unknown, so one is made for it.
/// With the decoy peptides that were selected themselves, that errs towards too many decoys.
Reduction writeReducedFasta(const std::string& path, const DatabaseReducer& reducer,
                            const SearchSpace& space, const std::string& decoy_tag,
                            bool allows_suffix);

}  // namespace prefilter
