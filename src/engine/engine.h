#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "engine/matrix.h"
#include "engine/query_batch.h"
#include "prefilter/search.h"

namespace prefilter {

/// When the `cpu` and `gpu` engines build the inverted index of a part of the matrix.
enum class Indexing { kOnceItPays, kAtOnce, kNever };

/// How an engine may use the machine. Nothing here changes a hit.
struct EngineSettings {
  unsigned threads = 1;
  int gpu_device = 0;
  /// 0 means most of what is free.
  std::size_t gpu_memory_bytes = 0;
  /// An upper limit on the rows per tile, with which tests reach many tiles on a small matrix.
  std::uint32_t max_tile_rows = kMaxRows;
  /// Tests set this to reach both ways of searching on any matrix.
  Indexing indexing = Indexing::kOnceItPays;
};

/// One way to multiply the matrix with queries and keep the best rows. It lays out the matrix
/// as it sees fit. Batching, threads and checks are the BatchLoop's, and the same for all.
class Engine {
 public:
  /// What one thread needs to search: scratch memory, a stream. Workers run at the same time.
  class Worker {
   public:
    virtual ~Worker() = default;
    /// Sets `hits[i]` for each query i of the batch.
    virtual void search(const QueryBatch& batch, std::size_t top_n, std::span<HitList> hits) = 0;
  };

  struct Schedule {
    unsigned workers = 1;
    std::size_t max_batch_size = 1;
    /// A batch also ends with the query that takes it to this many bytes.
    std::size_t max_batch_bytes = std::numeric_limits<std::size_t>::max();
  };

  virtual ~Engine() = default;
  [[nodiscard]] virtual Schedule schedule(std::size_t top_n) const = 0;
  /// Called from several threads. The engine outlives its workers.
  [[nodiscard]] virtual std::unique_ptr<Worker> makeWorker() = 0;
};

}  // namespace prefilter
