#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "candidates/row_writer.h"
#include "shortlist/contest.h"

namespace prefilter {

/// Gives a form the score that an engine gives its row. It holds scratch memory, so each thread
/// needs its own.
class FormScorer {
 public:
  /// Nothing, if no ion matches.
  std::optional<std::int64_t> operator()(const Contest& contest, std::span<const Symbol> symbols);

 private:
  RowWriter writer_;
  std::vector<std::uint32_t> row_;
};

}  // namespace prefilter
