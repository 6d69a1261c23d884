#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/engine.h"
#include "engine/matrix.h"
#include "engine/query_batch.h"

namespace prefilter {

/// The one batching loop. Each thread makes a batch of queries and hands it to its own worker,
/// so on a GPU one thread's preparation and transfers overlap the kernels of the others.
class BatchLoop {
 public:
  BatchLoop(const MatrixShape& matrix, std::unique_ptr<Engine> engine);

  std::vector<HitList> run(std::size_t query_count, const Searcher::QuerySource& source,
                           std::size_t top_n);

 private:
  /// What one thread works with, kept between runs so that its buffers are reused.
  struct Lane {
    Query query;
    QueryBatch batch;
    std::unique_ptr<Engine::Worker> worker;
  };

  void fillBatch(Lane& lane, const Searcher::QuerySource& source, std::size_t begin,
                 std::size_t end, std::size_t max_bytes) const;

  const MatrixShape& matrix_;
  std::unique_ptr<Engine> engine_;
  std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace prefilter
