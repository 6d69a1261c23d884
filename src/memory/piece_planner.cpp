#include "memory/piece_planner.h"

#include <algorithm>

#include "candidates/form_list.h"
#include "core/arithmetic.h"
#include "cpu/tile.h"
#include "search/engine_table.h"

namespace prefilter {
namespace {

// What CUDA's driver and its staging buffers take on the host.
constexpr std::uint64_t kCudaHostBytes = 160 * kMebibyte;
// A mass, two offsets and a place.
constexpr std::uint64_t kTableBytesPerForm = 32;
// The engine needs the rest of its budget for queries and for building.
constexpr double kIndexShareOfGpu = 0.7;
constexpr std::uint64_t kMostFormsPerPiece = kMaxRows / 2;

std::uint64_t residentBytes(const SearchSpace& space, const Census& census) {
  // The census, and as much again for the positions that listing a piece derives from it.
  return space.database.measure().bytes() + 2 * census.shares.size() * kBuckets * sizeof(FormCount);
}

std::uint64_t listBytes(FormCount count) { return count.forms * sizeof(Form) + count.symbols; }

}  // namespace

bool canListAllForms(const SearchSpace& space, const Census& census, const HostBudget& budget) {
  return listBytes(census.count({})) <
         budget.leftBeside(residentBytes(space, census) + kCudaHostBytes);
}

PiecePlanner::PiecePlanner(const SearchSpace& space, const Census& census,
                           const SearchOptions& options, const HostBudget& budget,
                           const std::string& engine)
    : census_(census),
      options_(options),
      ion_series_(options.fragment.everyIonType().size()),
      binning_(options.fragment.tolerance),
      on_gpu_(engine != kCpuEngine),
      has_host_matrix_(findEngine(engine).make_from_peptides == nullptr ||
                       options.score.normalized) {
  std::uint64_t largest_bucket = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    largest_bucket = std::max(largest_bucket, hostBytes(census.by_bucket[bucket], bucket));
  }
  const std::uint64_t resident = residentBytes(space, census) + (on_gpu_ ? kCudaHostBytes : 0);
  budget.require(resident + largest_bucket);
  host_bytes_ = budget.leftBeside(resident);
}

std::uint64_t PiecePlanner::ionsOf(FormCount count) const { return count.bonds() * ion_series_; }

std::uint64_t PiecePlanner::indexBytes(FormCount count, std::size_t last_bucket) const {
  const std::uint64_t bins =
      binning_(toDaltons(static_cast<Mass>(last_bucket + 1) << kBucketMassBits));
  const std::uint64_t tile_bins = divideRoundingUp(count.forms, cpu::Tile::kMaxRows) * bins;
  // Fragments crowd into narrow bands, and so leave most bins of a tile without a list.
  const std::uint64_t lists = std::min(ionsOf(count), tile_bins / 4);
  constexpr std::uint64_t kBytesPerList = 8;
  return ionsOf(count) * sizeof(std::uint16_t) + lists * kBytesPerList +
         tile_bins / DirectoryWord::kBins * sizeof(DirectoryWord) +
         count.forms * sizeof(RowSummary);
}

/// The table stands first beside the forms that it is made from, and then beside the matrix.
std::uint64_t PiecePlanner::hostBytes(FormCount count, std::size_t last_bucket) const {
  const std::uint64_t table = count.forms * kTableBytesPerForm + count.symbols;
  std::uint64_t matrix = on_gpu_ ? 0 : indexBytes(count, last_bucket);
  if (has_host_matrix_) {
    matrix += count.forms * (sizeof(std::uint64_t) + sizeof(std::uint32_t)) +
              ionsOf(count) * sizeof(std::uint32_t);
  }
  return table + std::max(listBytes(count), matrix);
}

Piece PiecePlanner::next(std::size_t begin, const std::vector<bool>& wanted) const {
  const auto isNeeded = [&](std::size_t bucket) {
    return wanted[bucket] && census_.by_bucket[bucket].forms > 0;
  };
  while (begin < kBuckets && !isNeeded(begin)) ++begin;
  if (begin == kBuckets) return {begin, begin};

  const double gpu_bytes =
      on_gpu_ ? kIndexShareOfGpu * static_cast<double>(gpuBudget(options_.searcher)) : 0;
  const auto fits = [&](FormCount count, std::size_t last) {
    return count.forms <= kMostFormsPerPiece && hostBytes(count, last) <= host_bytes_ &&
           (!on_gpu_ || static_cast<double>(indexBytes(count, last)) <= gpu_bytes);
  };
  // One bucket fits the host, and the engines work through what does not fit the GPU.
  Piece piece{begin, begin + 1};
  FormCount count = census_.by_bucket[begin];
  for (std::size_t bucket = begin + 1; bucket < kBuckets; ++bucket) {
    count += census_.by_bucket[bucket];
    if (!isNeeded(bucket)) continue;
    if (!fits(count, bucket)) break;
    piece.end = bucket + 1;
  }
  return piece;
}

std::vector<Piece> PiecePlanner::plan(const std::vector<bool>& wanted) const {
  std::vector<Piece> pieces;
  for (Piece piece = next(0, wanted); !piece.empty(); piece = next(piece.end, wanted)) {
    pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace prefilter
