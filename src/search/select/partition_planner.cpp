#include "search/select/partition_planner.h"

#include <algorithm>
#include <span>

#include "base/arithmetic.h"
#include "base/text.h"
#include "engine/cpu/tile.h"
#include "engine/engine_table.h"
#include "peptides/gpu_digester.h"
#include "peptides/occurrences.h"

namespace prefilter {
namespace {

constexpr std::size_t kLastBucket = kBuckets - 1;
// What CUDA's driver and its staging buffers take on the host.
constexpr std::uint64_t kCudaHostBytes = 160 * kMebibyte;
// A mass, two offsets and a position.
constexpr std::uint64_t kTableBytesPerPeptide = 32;
// The engine needs the rest of its budget for queries and for building.
constexpr double kIndexFractionOfGpu = 0.7;
constexpr std::uint64_t kLeastGpuTileRows = 16'384;
constexpr std::uint64_t kMostRowsPerPartition = kMaxRows / 2;
// With less, the rest would be too little for the engine's smallest segments at a fine tolerance.
constexpr std::uint64_t kLeastBytesToDigestOnGpu = 128 * kMebibyte;
// Each partition takes a pass over the proteins. With more than these, the passes take most of the
// time, unless the partitions are large.
constexpr std::uint64_t kMostSmallPartitions = 12;
constexpr std::uint64_t kLargePartitionBytes = 1024 * kMebibyte;

std::uint64_t listBytes(PeptideCount count) {
  return count.peptides * sizeof(Occurrence) + count.symbols;
}

}  // namespace

bool hasRoomToDigest(std::uint64_t bytes, const SearchSpace& space,
                     std::span<const PeptideCount> buckets) {
  const auto fits = [&](PeptideCount count) {
    return count.symbols <= GpuDigester::kMostSymbols &&
           GpuDigester::bytesOf(space) + GpuDigester::bytesOf(count) <= bytes / 2;
  };
  return bytes >= kLeastBytesToDigestOnGpu && fits({}) && std::ranges::all_of(buckets, fits);
}

PartitionPlanner::PartitionPlanner(const SearchSpace& space, const MassHistogram& histogram,
                                   const SearchMethod& method, const ChosenEngine& engine,
                                   GpuStages on_gpu)
    : histogram_(histogram),
      engine_(engine),
      budget_(method.budget.withMorePerThread(on_gpu.digestion ? 0 : kHistogramBytesPerThread)),
      ion_series_(method.settings.fragment.everyIonType().size()),
      binning_(method.settings.fragment.tolerance),
      on_gpu_(engine.isOnGpu()),
      digests_on_gpu_(on_gpu.digestion),
      has_host_matrix_(!engine.entry().computesRows(method.settings.score.normalized)),
      gpu_resident_bytes_((on_gpu.digestion ? GpuDigester::bytesOf(space) : 0) +
                          on_gpu.other_bytes),
      resident_bytes_(space.database.measure().bytes() + (on_gpu_ ? kCudaHostBytes : 0)) {
  std::uint64_t largest_bucket = 0;
  Load all{histogram.count({})};
  for (std::size_t bucket = 0; bucket < kLastBucket; ++bucket) {
    largest_bucket = std::max(largest_bucket, hostBytes({histogram.by_bucket[bucket], bucket}));
    if (histogram.by_bucket[bucket].peptides > 0) all.last_bucket = bucket;
  }
  const std::uint64_t useful = std::max(
      largest_bucket, std::min(hostBytes(all) / kMostSmallPartitions, kLargePartitionBytes));
  host_bytes_ = budget_.leftBeside(resident_bytes_);
  if (host_bytes_ > useful) return;
  const std::uint64_t advised = budget_.mebibytesFor(resident_bytes_ + useful);
  const bool is_least = advised == budget_.mebibytesFor(resident_bytes_ + largest_bucket);
  budget_.require(resident_bytes_ + largest_bucket, "this search",
                  is_least ? "" : concat("; it is slow with less than ", advised));
  advised_mebibytes_ = advised;
}

void PartitionPlanner::requireRoomFor(Partition partition) const {
  // next() joins it to other buckets only where it fits.
  if (partition.begin != kLastBucket) return;
  budget_.require(resident_bytes_ + hostBytes({histogram_.count(partition), kLastBucket}),
                  "searching the peptides above 16 kDa");
}

std::uint64_t PartitionPlanner::ionsOf(PeptideCount count) const {
  return count.bonds() * ion_series_;
}

std::uint64_t PartitionPlanner::indexBytes(const Load& load) const {
  const PeptideCount count = load.count;
  const std::uint64_t bins =
      binning_(toDaltons(static_cast<Mass>(load.last_bucket + 1) << kBucketMassBits));
  const std::uint64_t tile_rows = on_gpu_ ? kLeastGpuTileRows : cpu::Tile::kMaxRows;
  const std::uint64_t tile_bins = divideRoundingUp(count.peptides, tile_rows) * bins;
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
  // The host only notes which rows are hits.
  if (digests_on_gpu_) return count.peptides / 2;
  const std::uint64_t table = count.peptides * kTableBytesPerPeptide + count.symbols;
  std::uint64_t matrix = on_gpu_ ? 0 : indexBytes(load);
  if (has_host_matrix_) {
    matrix += count.peptides * (sizeof(std::uint64_t) + sizeof(std::uint32_t)) +
              ionsOf(count) * sizeof(std::uint32_t);
  }
  return table + std::max(listBytes(count), load.indexes * matrix);
}

std::uint64_t PartitionPlanner::gpuBudget() const {
  const std::uint64_t bytes = engine_.gpuBudget();
  return bytes - std::min(bytes, gpu_resident_bytes_);
}

std::uint64_t PartitionPlanner::gpuTableBytes(PeptideCount count) const {
  return digests_on_gpu_ ? GpuDigester::bytesOf(count) : 0;
}

std::uint64_t PartitionPlanner::gpuBytesBeside(Partition partition) const {
  const std::uint64_t bytes = gpuBudget();
  return bytes - std::min(bytes, gpuTableBytes(histogram_.count(partition)));
}

bool PartitionPlanner::fits(const Load& load, std::size_t gpu_budget) const {
  if (load.count.peptides > kMostRowsPerPartition || hostBytes(load) > host_bytes_) return false;
  if (digests_on_gpu_ && load.count.symbols > GpuDigester::kMostSymbols) return false;
  const std::uint64_t gpu_bytes = gpuTableBytes(load.count) + load.indexes * indexBytes(load);
  return !on_gpu_ ||
         static_cast<double>(gpu_bytes) <= kIndexFractionOfGpu * static_cast<double>(gpu_budget);
}

bool PartitionPlanner::fitsIndexes(Partition partition, std::size_t indexes) const {
  return fits({histogram_.count(partition), partition.end - 1, indexes}, gpuBudget());
}

Partition PartitionPlanner::next(std::size_t begin, const std::vector<bool>& wanted) const {
  const auto isNeeded = [&](std::size_t bucket) {
    return wanted[bucket] && histogram_.by_bucket[bucket].peptides > 0;
  };
  while (begin < kBuckets && !isNeeded(begin)) ++begin;
  if (begin == kBuckets) return {begin, begin};

  const std::size_t gpu_budget = gpuBudget();
  // One bucket must fit the host, and the engines work through what does not fit the GPU.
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
