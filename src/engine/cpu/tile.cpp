#include "engine/cpu/tile.h"

#include <algorithm>
#include <utility>

#include "base/arithmetic.h"

namespace prefilter::cpu {
namespace {

void buildDirectory(const CheckedMatrix& matrix, const CommonBins& common, Tile& tile) {
  const auto bins = matrix.bins(tile.rows);
  if (!bins.empty()) {
    tile.directory.resize(std::ranges::max(bins) / DirectoryWord::kBins + 1);
  }
  for (const std::uint32_t bin : bins) {
    tile.directory[bin / DirectoryWord::kBins].occupied |= DirectoryWord::bitOf(bin);
  }
  for (const std::uint32_t bin : common.bins) {
    if (bin / DirectoryWord::kBins >= tile.directory.size()) continue;
    tile.directory[bin / DirectoryWord::kBins].occupied &= ~DirectoryWord::bitOf(bin);
  }
  std::uint32_t lists = 0;
  for (DirectoryWord& word : tile.directory) {
    word.first_list = lists;
    lists += word.listCount();
  }
  tile.list_starts.assign(lists + 1, 0);
}

/// The lists of one row. Finding all of them before any is changed lets their cache misses overlap:
/// otherwise each load may wait until the last store's address is known.
class RowLists {
 public:
  std::span<std::uint32_t> find(const Tile& tile, std::span<const std::uint32_t> bins) {
    if (lists_.size() < bins.size()) lists_.resize(bins.size());
    std::size_t found = 0;
    for (const std::uint32_t bin : bins) {
      const DirectoryWord word = tile.directory[bin / DirectoryWord::kBins];
      if (!word.has(bin)) continue;
      lists_[found++] = word.listOf(bin);
      __builtin_prefetch(&tile.list_starts[word.listOf(bin)]);
    }
    return {lists_.data(), found};
  }

 private:
  std::vector<std::uint32_t> lists_;
};

/// Leaves the end of each list's rows in its `list_starts`; fillLists() counts them down again.
void sizeLists(const CheckedMatrix& matrix, Tile& tile) {
  RowLists lists;
  for (std::uint32_t row = tile.rows.begin; row < tile.rows.end; ++row) {
    for (const std::uint32_t list : lists.find(tile, matrix.bins(row))) ++tile.list_starts[list];
  }
  std::uint32_t start = 0;
  for (std::uint32_t& length : tile.list_starts) {
    const std::uint32_t padded = divideRoundingUp(length, Tile::kGroupSize) * Tile::kGroupSize;
    length += std::exchange(start, start + padded);
  }
  tile.postings.resize(start + Tile::kGroupSize);
  for (std::size_t i = 0; i < tile.postings.size(); ++i) {
    tile.postings[i] = static_cast<std::uint16_t>(Tile::kMaxRows + i % Tile::kGroupSize);
  }
}

void fillLists(const CheckedMatrix& matrix, const CommonBins& common, Tile& tile) {
  RowLists lists;
  tile.summaries.reserve(tile.rows.end - tile.rows.begin);
  for (std::uint32_t row = tile.rows.begin; row < tile.rows.end; ++row) {
    const auto bins = matrix.bins(row);
    const auto positions = lists.find(tile, bins);
    for (std::uint32_t& position : positions) {
      position = --tile.list_starts[position];
      __builtin_prefetch(&tile.postings[position]);
    }
    for (const std::uint32_t position : positions) {
      tile.postings[position] = static_cast<std::uint16_t>(row - tile.rows.begin);
    }
    std::uint32_t common_subset = 0;
    for (const std::uint32_t bin : bins) common_subset |= common.subsetOf(bin);
    const auto length = static_cast<std::uint16_t>(bins.size());
    tile.summaries.push_back({length, static_cast<std::uint16_t>(common_subset)});
    tile.bounds.shortest_row = std::min<std::uint32_t>(tile.bounds.shortest_row, length);
    tile.bounds.largest_scale = std::max(tile.bounds.largest_scale, matrix.scale(row));
    tile.bounds.common_subsets |= 1U << common_subset;
  }
}

PREFILTER_VECTOR_CLONES void transpose(const CheckedMatrix& matrix, const CommonBins& common,
                                       Tile& tile) {
  buildDirectory(matrix, common, tile);
  sizeLists(matrix, tile);
  fillLists(matrix, common, tile);
}

}  // namespace

Tile buildTile(const CheckedMatrix& matrix, const CommonBins& common, RowRange rows) {
  Tile tile;
  tile.rows = rows;
  transpose(matrix, common, tile);
  return tile;
}

}  // namespace prefilter::cpu
