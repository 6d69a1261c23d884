#include "engine/gpu/memory_budget.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "base/arithmetic.h"

namespace prefilter {

BudgetSplit splitBudget(std::size_t budget, std::size_t least_working_bytes,
                        std::size_t useful_query_bytes) {
  const std::size_t least = least_working_bytes + kLeastQueryBytes;
  if (budget < least) {
    constexpr std::size_t kMebibyte = std::size_t{1} << 20;
    throw EngineError("the search needs at least " +
                      std::to_string(divideRoundingUp(least, kMebibyte)) +
                      " MiB of GPU memory, and has " + std::to_string(budget / kMebibyte) + " MiB");
  }
  const std::size_t query_bytes =
      std::min(useful_query_bytes, kLeastQueryBytes + (budget - least) / 4);
  const std::size_t matrix_bytes = budget - query_bytes;
  return {query_bytes, matrix_bytes, std::midpoint(least_working_bytes, matrix_bytes)};
}

Engine::Schedule scheduleWithin(std::size_t bytes, std::size_t bytes_per_query,
                                Engine::Schedule wanted) {
  // This fills half. The rest is for buffers, which grow by half, and for a batch's last query.
  return {.workers = wanted.workers,
          .max_batch_size =
              std::clamp<std::size_t>(bytes / 8 * 3 / bytes_per_query, 1, wanted.max_batch_size),
          .max_batch_bytes = bytes / 8};
}

}  // namespace prefilter
