#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "shortlist/contest.h"

namespace prefilter {

/// Gives a form the score that an engine gives its row, without putting its bins in order. It
/// holds scratch memory, so each thread needs its own.
class FormScorer {
 public:
  /// Nothing, if no ion matches.
  std::optional<std::int64_t> operator()(const Contest& contest, std::span<const Symbol> symbols);

 private:
  std::span<const std::uint32_t> distinctBins(const RowRule& rule, std::span<const Symbol> symbols);

  std::vector<std::uint32_t> bins_;
  /// Empty between calls.
  BinMarks is_listed_;
};

}  // namespace prefilter
