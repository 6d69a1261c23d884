#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine_table.h"
#include "kernels/shared/binning.h"
#include "peptides/mass_histogram.h"
#include "search/method.h"

namespace prefilter {

/// A thread counts four blocks of the histogram, and listing a partition derives as many offsets.
inline constexpr std::uint64_t kHistogramBytesPerThread = sizeof(PeptideCount) * kBuckets * 4 * 2;

/// Whether `bytes` of GPU memory are enough to digest there: the proteins, and one bucket of these
/// peptides, must leave most of it to the engine.
bool hasRoomToDigest(std::uint64_t bytes, const SearchSpace& space,
                     std::span<const PeptideCount> buckets = {});

/// What runs on the GPU beside the engine.
struct GpuStages {
  bool digestion = false;
  /// What the second stage takes.
  std::uint64_t other_bytes = 0;
};

/// Cuts the peptides into partitions by mass that fit the memory budgets.
class PartitionPlanner {
 public:
  /// Throws InvalidOption, naming the least budget, if a bucket before the last is too large.
  PartitionPlanner(const SearchSpace& space, const MassHistogram& histogram,
                   const SearchMethod& method, const ChosenEngine& engine, GpuStages on_gpu = {});

  /// The longest partition that starts at the first wanted bucket from `begin` on and ends with a
  /// wanted one; empty if there is none. It goes by what the GPU has free now, which others may
  /// change.
  [[nodiscard]] Partition next(std::size_t begin, const std::vector<bool>& wanted) const;

  /// Throws likewise for the last bucket. It can hold far more than any other, but few precursors
  /// reach it, so it needs room only once it is to be built.
  void requireRoomFor(Partition partition) const;

  /// All partitions, as things stand now.
  [[nodiscard]] std::vector<Partition> plan(const std::vector<bool>& wanted) const;

  /// Whether a partition has room for so many indexes at once.
  [[nodiscard]] bool fitsIndexes(Partition partition, std::size_t indexes) const;

  /// The GPU memory that a partition, if it were built now, would leave to its indexes.
  [[nodiscard]] std::uint64_t gpuBytesBeside(Partition partition) const;

  [[nodiscard]] std::uint64_t hostBytesPerPartition() const { return host_bytes_; }

  /// A larger host budget in MiB, if this one makes the partitions so small that the search crawls.
  [[nodiscard]] std::optional<std::uint64_t> advisedMebibytes() const { return advised_mebibytes_; }

 private:
  /// What some peptides take, if the heaviest lies in `last_bucket`.
  struct Load {
    PeptideCount count;
    std::size_t last_bucket = 0;
    std::size_t indexes = 1;
  };

  [[nodiscard]] std::uint64_t ionsOf(PeptideCount count) const;
  [[nodiscard]] std::uint64_t indexBytes(const Load& load) const;
  [[nodiscard]] std::uint64_t hostBytes(const Load& load) const;
  [[nodiscard]] std::uint64_t gpuBudget() const;
  [[nodiscard]] std::uint64_t gpuTableBytes(PeptideCount count) const;
  [[nodiscard]] bool fits(const Load& load, std::size_t gpu_budget) const;

  const MassHistogram& histogram_;
  const ChosenEngine& engine_;
  HostBudget budget_;
  std::size_t ion_series_;
  Binning binning_;
  bool on_gpu_;
  bool digests_on_gpu_;
  bool has_host_matrix_;
  /// For the proteins and the second stage.
  std::uint64_t gpu_resident_bytes_;
  std::uint64_t resident_bytes_;
  std::optional<std::uint64_t> advised_mebibytes_;
  std::uint64_t host_bytes_ = 0;
};

}  // namespace prefilter
