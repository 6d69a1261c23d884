#include "engine/gpu/index_builder.h"

#include <vector>

#include "base/arithmetic.h"
#include "kernels/search/bank_order.h"
#include "kernels/search/tile_search.h"
#include "kernels/search/transpose.h"

namespace prefilter::gpu {

/// The memory behind one Segment.
struct IndexBuilder::Index final : DeviceSegment {
  Segment view;
  DeviceBuffer<DirectoryWord> directory;
  DeviceBuffer<std::uint32_t> list_starts;
  DeviceBuffer<PostingGroup> groups;
  DeviceBuffer<RowSummary> summaries;
  DeviceBuffer<std::uint32_t> scales;
  DeviceBuffer<TileBounds> bounds;

  [[nodiscard]] std::size_t bytes() const override {
    return directory.bytes() + list_starts.bytes() + groups.bytes() + summaries.bytes() +
           scales.bytes() + bounds.bytes();
  }

  void search(const DeviceBatch& batch, Visitors visitors, const Stream& stream) const override {
    searchSegment(view, batch, visitors, stream.get());
  }
};

std::unique_ptr<DeviceSegment> IndexBuilder::build(RowRange rows) {
  auto segment = std::make_unique<Index>();
  Segment& view = segment->view;
  view.rows = rows;
  view.tile_rows = tile_rows_;
  view.directory_words = divideRoundingUp(source_.shape().binCount(), DirectoryWord::kBins);

  segment->scales.assign(source_.scales(rows), stream_);
  view.scales = segment->scales.data();
  const DeviceRows csr = source_.load(rows, stream_);
  const std::uint32_t lists = buildDirectory(csr, *segment);
  const std::uint32_t groups = sizeLists(csr, *segment, lists);
  segment->groups.reserve(groups);
  view.groups = segment->groups.data();
  fillLists(csr, view, counts_.data(), groups, stream_.get());
  orderListsByBank(view, lists, stream_.get());
  stream_.finish();
  return segment;
}

/// Returns the number of lists.
std::uint32_t IndexBuilder::buildDirectory(const DeviceRows& csr, Index& segment) {
  Segment& view = segment.view;
  const std::size_t words = std::size_t{view.tileCount()} * view.directory_words;
  segment.directory.assignZeros(words, stream_);
  segment.summaries.reserve(view.rows.end - view.rows.begin);
  segment.bounds.assign(std::vector<TileBounds>(view.tileCount()), stream_);
  view.directory = segment.directory.data();
  view.summaries = segment.summaries.data();
  view.bounds = segment.bounds.data();

  counts_.assignZeros(words + 1, stream_);
  markBins(csr, common_, view, counts_.data(), stream_.get());
  const std::uint32_t lists = prefix_sum_(counts_, words, stream_);
  numberLists(view, counts_.data(), stream_.get());
  return lists;
}

/// Returns the number of groups, and leaves each list's length in `counts_`.
std::uint32_t IndexBuilder::sizeLists(const DeviceRows& csr, Index& segment, std::uint32_t lists) {
  counts_.assignZeros(lists, stream_);
  segment.list_starts.assignZeros(std::size_t{lists} + 1, stream_);
  segment.view.list_starts = segment.list_starts.data();
  countPostings(csr, segment.view, counts_.data(), stream_.get());
  return prefix_sum_(segment.list_starts, lists, stream_);
}

}  // namespace prefilter::gpu
