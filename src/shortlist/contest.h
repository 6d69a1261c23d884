#pragma once

#include <bitset>
#include <vector>

#include "core/packed_peptides.h"
#include "shortlist/leaders.h"

namespace prefilter {

/// One spectrum, as all threads see it.
struct Contest {
  const RowRule* rule = nullptr;
  Query query;
  /// The same for a SumBound.
  std::vector<Term> slots;
  /// The bins of its terms, modulo this size. Most ions are spared a search among them.
  std::bitset<1U << 14> has_term;
  Leaders leaders;
};

}  // namespace prefilter
