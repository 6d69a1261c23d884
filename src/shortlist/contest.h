#pragma once

#include <bitset>
#include <vector>

#include "core/packed_peptides.h"
#include "shortlist/leaders.h"

namespace prefilter {

/// A set of bins, modulo its size.
using BinMarks = std::bitset<1U << 14>;

/// One spectrum, as all threads see it.
struct Contest {
  const RowRule* rule = nullptr;
  Query query;
  /// The same for a SumBound.
  std::vector<Term> slots;
  /// Spares most ions a search among the terms.
  BinMarks has_term;
  Leaders leaders;
};

}  // namespace prefilter
