#include "identify/select/partition_planner.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "engine/cpu/tile.h"
#include "engine/engine_table.h"
#include "peptides/occurrences.h"

namespace prefilter {
namespace {

// What CUDA's driver and its staging buffers take on the host.
constexpr std::uint64_t kCudaHostBytes = 160 * kMebibyte;
// A mass, two offsets and a position.
constexpr std::uint64_t kTableBytesPerPeptide = 32;
// The engine needs the rest of its budget for queries and for building.
constexpr double kIndexFractionOfGpu = 0.7;
constexpr std::uint64_t kMostRowsPerPartition = kMaxRows / 2;

std::uint64_t residentBytes(const SearchSpace& space, const MassHistogram& histogram) {
  // The histogram, and as much again for the offsets that listing a partition derives from it.
  return space.database.measure().bytes() +
         2 * histogram.blocks.size() * kBuckets * sizeof(PeptideCount);
}

std::uint64_t listBytes(PeptideCount count) {
  return count.peptides * sizeof(Occurrence) + count.symbols;
}

}  // namespace

bool canListAllOccurrences(const SearchSpace& space, const MassHistogram& histogram,
                           const HostBudget& budget) {
  return listBytes(histogram.count({})) <
         budget.leftBeside(residentBytes(space, histogram) + kCudaHostBytes);
}

PartitionPlanner::PartitionPlanner(const SearchSpace& space, const MassHistogram& histogram,
                                   const SearchMethod& method, const ChosenEngine& engine)
    : histogram_(histogram),
      engine_(engine),
      ion_series_(method.settings.fragment.everyIonType().size()),
      binning_(method.settings.fragment.tolerance),
      on_gpu_(engine.isOnGpu()),
      has_host_matrix_(!engine.entry().computesRows(method.settings.score.normalized)) {
  std::uint64_t largest_bucket = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    largest_bucket = std::max(largest_bucket, hostBytes({histogram.by_bucket[bucket], bucket}));
  }
  const std::uint64_t resident = residentBytes(space, histogram) + (on_gpu_ ? kCudaHostBytes : 0);
  method.budget.require(resident + largest_bucket);
  host_bytes_ = method.budget.leftBeside(resident);
}

std::uint64_t PartitionPlanner::ionsOf(PeptideCount count) const {
  return count.bonds() * ion_series_;
}

std::uint64_t PartitionPlanner::indexBytes(const Load& load) const {
  const PeptideCount count = load.count;
  const std::uint64_t bins =
      binning_(toDaltons(static_cast<Mass>(load.last_bucket + 1) << kBucketMassBits));
  const std::uint64_t tile_bins = divideRoundingUp(count.peptides, cpu::Tile::kMaxRows) * bins;
  // Fragments crowd into narrow bands, and so leave most bins of a tile without a list.
  const std::uint64_t lists = std::min(ionsOf(count), tile_bins / 4);
  constexpr std::uint64_t kBytesPerList = 8;
  return ionsOf(count) * sizeof(std::uint16_t) + lists * kBytesPerList +
         tile_bins / DirectoryWord::kBins * sizeof(DirectoryWord) +
         count.peptides * sizeof(RowSummary);
}

/// The table stands first beside the occurrences that it is made from, and then beside the matrix.
std::uint64_t PartitionPlanner::hostBytes(const Load& load) const {
  const PeptideCount count = load.count;
  const std::uint64_t table = count.peptides * kTableBytesPerPeptide + count.symbols;
  std::uint64_t matrix = on_gpu_ ? 0 : indexBytes(load);
  if (has_host_matrix_) {
    matrix += count.peptides * (sizeof(std::uint64_t) + sizeof(std::uint32_t)) +
              ionsOf(count) * sizeof(std::uint32_t);
  }
  return table + std::max(listBytes(count), load.indexes * matrix);
}

bool PartitionPlanner::fits(const Load& load, std::size_t gpu_budget) const {
  return load.count.peptides <= kMostRowsPerPartition && hostBytes(load) <= host_bytes_ &&
         (!on_gpu_ || static_cast<double>(load.indexes * indexBytes(load)) <=
                          kIndexFractionOfGpu * static_cast<double>(gpu_budget));
}

bool PartitionPlanner::fitsIndexes(Partition partition, std::size_t indexes) const {
  return fits({histogram_.count(partition), partition.end - 1, indexes}, engine_.gpuBudget());
}

Partition PartitionPlanner::next(std::size_t begin, const std::vector<bool>& wanted) const {
  const auto isNeeded = [&](std::size_t bucket) {
    return wanted[bucket] && histogram_.by_bucket[bucket].peptides > 0;
  };
  while (begin < kBuckets && !isNeeded(begin)) ++begin;
  if (begin == kBuckets) return {begin, begin};

  const std::size_t gpu_budget = engine_.gpuBudget();
  // One bucket fits the host, and the engines work through what does not fit the GPU.
  Partition partition{begin, begin + 1};
  PeptideCount count = histogram_.by_bucket[begin];
  for (std::size_t bucket = begin + 1; bucket < kBuckets; ++bucket) {
    count += histogram_.by_bucket[bucket];
    if (!isNeeded(bucket)) continue;
    if (!fits({count, bucket}, gpu_budget)) break;
    partition.end = bucket + 1;
  }
  return partition;
}

std::vector<Partition> PartitionPlanner::plan(const std::vector<bool>& wanted) const {
  std::vector<Partition> partitions;
  for (Partition partition = next(0, wanted); !partition.empty();
       partition = next(partition.end, wanted)) {
    partitions.push_back(partition);
  }
  return partitions;
}

}  // namespace prefilter
