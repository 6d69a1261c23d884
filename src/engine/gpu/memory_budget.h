// How every GPU engine divides its memory budget between the queries and the matrix.
#pragma once

#include <cstddef>

#include "engine/engine.h"

namespace prefilter {

/// Holds one query with the longest list of hits.
inline constexpr std::size_t kLeastQueryBytes = std::size_t{1} << 20;

struct BudgetSplit {
  /// For queries and their hits.
  std::size_t query_bytes;
  std::size_t matrix_bytes;
  /// The most of `matrix_bytes` to spend on the rows being worked on. The rest keeps rows resident.
  std::size_t working_bytes;
};

/// Throws EngineError, naming the least budget that would do.
BudgetSplit splitBudget(std::size_t budget, std::size_t least_working_bytes,
                        std::size_t useful_query_bytes);

/// Batches that keep within `bytes`, if a query takes `bytes_per_query` beside its terms and
/// ranges.
Engine::Schedule scheduleWithin(std::size_t bytes, std::size_t bytes_per_query,
                                Engine::Schedule wanted);

}  // namespace prefilter
