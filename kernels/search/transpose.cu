#include "kernels/search/transpose.h"

#include <span>

#include "kernels/launch.cuh"
#include "kernels/shared/row_rule.h"

namespace prefilter::gpu {
namespace {

/// The row that this thread transposes.
struct Row {
  std::uint32_t tile;
  std::uint32_t in_tile;
  std::span<const std::uint32_t> bins;
};

__device__ Row rowAt(const DeviceRows& csr, const Segment& segment, std::uint32_t row) {
  const std::uint64_t begin = csr.row_offsets[row];
  std::span<const std::uint32_t> bins(csr.bins + (begin - csr.row_offsets[0]),
                                      csr.row_offsets[row + 1] - begin);
  while (!bins.empty() && bins.back() == kNoBin) bins = bins.first(bins.size() - 1);
  return {.tile = row / segment.tile_rows, .in_tile = row % segment.tile_rows, .bins = bins};
}

/// Calls `visit(list, posting)` for each posting of this thread's row.
template <typename Visit>
__device__ void forEachPosting(const DeviceRows& csr, const Segment& segment, Visit visit) {
  if (threadInGrid() >= segment.rowCount()) return;
  const Row row = rowAt(csr, segment, static_cast<std::uint32_t>(threadInGrid()));
  for (const std::uint32_t bin : row.bins) {
    const DirectoryWord word = segment.directory[segment.wordOf(row.tile, bin)];
    if (word.has(bin)) visit(word.listOf(bin), postingOf(row.in_tile));
  }
}

__global__ void markBinsKernel(DeviceRows csr, CommonBins common, Segment segment,
                               std::uint32_t* lists_per_word) {
  if (threadInGrid() >= segment.rowCount()) return;
  const auto in_segment = static_cast<std::uint32_t>(threadInGrid());
  const Row row = rowAt(csr, segment, in_segment);

  std::uint32_t common_subset = 0;
  for (const std::uint32_t bin : row.bins) {
    const std::uint32_t subset = common.subsetOf(bin);
    common_subset |= subset;
    if (subset != 0) continue;
    const std::uint32_t word = segment.wordOf(row.tile, bin);
    const std::uint32_t bit = DirectoryWord::bitOf(bin);
    if ((atomicOr(&segment.directory[word].occupied, bit) & bit) == 0) {
      atomicAdd(&lists_per_word[word], 1);
    }
  }

  const auto length = static_cast<std::uint16_t>(row.bins.size());
  segment.summaries[in_segment] = {length, static_cast<std::uint16_t>(common_subset)};
  TileBounds& bounds = segment.bounds[row.tile];
  atomicMin(&bounds.shortest_row, std::uint32_t{length});
  atomicMax(&bounds.largest_scale, segment.scaleOf(in_segment));
  atomicOr(&bounds.common_subsets, 1U << common_subset);
}

__global__ void numberListsKernel(DirectoryWord* directory, const std::uint32_t* first_lists,
                                  std::size_t words) {
  const std::size_t word = threadInGrid();
  if (word < words) directory[word].first_list = first_lists[word];
}

__global__ void countPostingsKernel(DeviceRows csr, Segment segment, std::uint32_t* list_lengths) {
  forEachPosting(csr, segment, [&](std::uint32_t list, Posting) {
    const bool opens_group = atomicAdd(&list_lengths[list], 1) % PostingGroup::kSize == 0;
    if (opens_group) atomicAdd(&segment.list_starts[list], 1);
  });
}

__global__ void padGroupsKernel(Segment segment, std::uint32_t group_count) {
  const std::size_t group = threadInGrid();
  if (group >= group_count) return;
  PostingGroup padding{};
  for (Posting& posting : padding.postings) {
    posting = postingOf(segment.tile_rows + static_cast<std::uint32_t>(2 * group % kSpareRows));
  }
  segment.groups[group] = padding;
}

__global__ void fillListsKernel(DeviceRows csr, Segment segment, std::uint32_t* list_lengths) {
  forEachPosting(csr, segment, [&](std::uint32_t list, Posting posting) {
    const std::uint32_t position = atomicSub(&list_lengths[list], 1) - 1;
    segment.groups[segment.list_starts[list] + position / PostingGroup::kSize]
        .postings[position % PostingGroup::kSize] = posting;
  });
}

}  // namespace

void markBins(const DeviceRows& csr, const CommonBins& common, const Segment& segment,
              std::uint32_t* lists_per_word, cudaStream_t stream) {
  launchThreads(markBinsKernel, segment.rowCount(), stream, csr, common, segment, lists_per_word);
}

void numberLists(const Segment& segment, const std::uint32_t* first_lists, cudaStream_t stream) {
  const std::size_t words = std::size_t{segment.tileCount()} * segment.directory_words;
  launchThreads(numberListsKernel, words, stream, segment.directory, first_lists, words);
}

void countPostings(const DeviceRows& csr, const Segment& segment, std::uint32_t* list_lengths,
                   cudaStream_t stream) {
  launchThreads(countPostingsKernel, segment.rowCount(), stream, csr, segment, list_lengths);
}

void fillLists(const DeviceRows& csr, const Segment& segment, std::uint32_t* list_lengths,
               std::uint32_t group_count, cudaStream_t stream) {
  launchThreads(padGroupsKernel, group_count, stream, segment, group_count);
  launchThreads(fillListsKernel, segment.rowCount(), stream, csr, segment, list_lengths);
}

}  // namespace prefilter::gpu
