#include "engine/cpu/tile_scanner.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/cpu/tile.h"

namespace prefilter::cpu {
namespace {

// Rows are passed over this many at a time, by their vectorised maximum.
constexpr std::uint32_t kRowsPerSkip = 64;
constexpr std::size_t kListsPrefetched = 8;
constexpr int kIntoSecondLevelCache = 2;

static_assert(Tile::kMaxRows % kRowsPerSkip == 0);

std::uint64_t groupAt(const std::uint16_t* postings) {
  static_assert(Tile::kGroupSize * sizeof(std::uint16_t) == sizeof(std::uint64_t));
  std::uint64_t group = 0;
  std::memcpy(&group, postings, sizeof group);
  return group;
}

template <typename Sum>
Sum largestOfSkip(const Sum* sums) {
  Sum largest = 0;
  for (std::uint32_t i = 0; i < kRowsPerSkip; ++i) largest = std::max(largest, sums[i]);
  return largest;
}

}  // namespace

TileScanner::TileScanner(const CheckedMatrix& matrix)
    : matrix_(matrix),
      narrow_sums_(Tile::kMaxRows + Tile::kGroupSize),
      wide_sums_(narrow_sums_.size()) {}

// Two passes without a data-dependent branch, so that their cache misses overlap. Each asks for
// what the next step reads.
std::span<const TileScanner::WeightedList> TileScanner::findLists(const Tile& tile,
                                                                  std::span<const Term> terms) {
  if (lists_.size() < terms.size()) lists_.resize(terms.size());
  std::size_t found = 0;
  for (const Term& term : terms) {
    if (term.bin / DirectoryWord::kBins >= tile.directory.size()) break;
    const DirectoryWord word = tile.directory[term.bin / DirectoryWord::kBins];
    const std::uint32_t list = word.listOf(term.bin);
    __builtin_prefetch(&tile.list_starts[list]);
    lists_[found] = {list, list + 1, term.weight};
    found += word.has(term.bin) ? 1 : 0;
  }
  const std::span lists(lists_.data(), found);
  for (WeightedList& list : lists) {
    list.begin = tile.list_starts[list.begin];
    list.end = tile.list_starts[list.end];
    __builtin_prefetch(&tile.postings[list.begin], /*rw=*/0, kIntoSecondLevelCache);
  }
  return lists;
}

template <typename Sum>
void TileScanner::addLists(const Tile& tile, std::span<const WeightedList> lists, Sum* sums) const {
  std::fill_n(sums, tile.summaries.size(), 0);
  const std::uint16_t* const postings = tile.postings.data();
  for (std::size_t i = 0; i < lists.size(); ++i) {
    __builtin_prefetch(postings + lists[std::min(i + kListsPrefetched, lists.size() - 1)].begin);
    const WeightedList list = lists[i];
    // Reading rows a group ahead keeps their loads from waiting behind the stores to the sums.
    std::uint64_t next_group = groupAt(postings + list.begin);
    for (std::uint32_t position = list.begin; position != list.end;) {
      position += Tile::kGroupSize;
      std::uint64_t group = std::exchange(next_group, groupAt(postings + position));
      for (std::uint32_t member = 0; member < Tile::kGroupSize; ++member, group >>= 16) {
        Sum& sum = sums[group & 0xFFFF];
        sum = static_cast<Sum>(sum + list.weight);
      }
    }
  }
}

template <typename Sum>
void TileScanner::offerRows(const Tile& tile, std::span<const RowRange> ranges, const Sum* sums,
                            const PartialSumScorer& scorer, TopHits& top) const {
  HitKey threshold = top.threshold();
  std::uint32_t least_sum = scorer.leastUsefulSum(threshold, tile.bounds);
  for (const RowRange& range : ranges) {
    const std::uint32_t first_row = tile.rows.begin;
    const std::uint32_t begin = std::clamp(range.begin, first_row, tile.rows.end) - first_row;
    const std::uint32_t end = std::clamp(range.end, first_row, tile.rows.end) - first_row;
    for (std::uint32_t skip = begin - begin % kRowsPerSkip; skip < end; skip += kRowsPerSkip) {
      if (largestOfSkip(sums + skip) < least_sum) continue;
      for (std::uint32_t i = std::max(skip, begin); i < std::min(skip + kRowsPerSkip, end); ++i) {
        if (sums[i] < least_sum) continue;
        const std::uint32_t row = first_row + i;
        top.offer(scorer.key(row, sums[i], tile.summaries[i], matrix_.scale(row)));
      }
      if (top.threshold() != threshold) {
        threshold = top.threshold();
        least_sum = scorer.leastUsefulSum(threshold, tile.bounds);
      }
    }
  }
}

PREFILTER_VECTOR_CLONES void TileScanner::scan(const Tile& tile, const QueryBatch& batch,
                                               std::size_t query, const PartialSumScorer& scorer,
                                               TopHits& top) {
  const auto lists = findLists(tile, batch.terms(query));
  const auto scanWith = [&](auto* sums) {
    addLists(tile, lists, sums);
    offerRows(tile, batch.ranges(query), sums, scorer, top);
  };
  if (batch.entry(query).needsWideSums()) {
    scanWith(wide_sums_.data());
  } else {
    scanWith(narrow_sums_.data());
  }
}

}  // namespace prefilter::cpu
