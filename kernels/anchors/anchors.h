// The steps of a search of the anchors in GPU memory, in order.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/shared/anchor_peptides.h"
#include "kernels/shared/ion_pairs.h"

namespace prefilter::gpu {

/// Those of the 32 bytes that a GPU reads at once.
inline constexpr std::uint32_t kEntriesPerSector = 8;

/// Slot i has `entries[starts[i]]` up to `entries[starts[i + 1]]`, in no order. The entries are
/// whole sectors.
struct DeviceSegment {
  AnchorRow first_row;
  const std::uint32_t* starts;
  const std::uint32_t* entries;
};

/// Adds the entries of slot i to `starts[i + 1]`.
void countAnchorEntries(const AnchorSpace& space, SegmentLayout layout, AnchorRow first_row,
                        std::uint32_t* starts, cudaStream_t stream);
/// From the exclusive sum of those counts, which become the segment's starts.
void fillAnchorEntries(const AnchorSpace& space, SegmentLayout layout, AnchorRow first_row,
                       std::uint32_t* starts, std::uint32_t* entries, cudaStream_t stream);

/// Where one spectrum lies in the flat arrays of its batch.
struct AnchorQueryEntry {
  struct Part {
    std::uint32_t first;
    std::uint32_t count;
  };

  Part points;
  Part terms;
  Part windows;
  Mass widest_tolerance;
  std::uint32_t cost_per_bin;
};

struct AnchorState {
  /// An anchor with less is not among the best.
  std::uint32_t least_sum;
  std::uint32_t anchor_count;
  std::uint32_t run_count;
};

struct DeviceAnchorBatch {
  const RowRule* rule;
  std::span<const AnchorQueryEntry> queries;
  const IonPoint* points;
  const Term* terms;
  const MassRange* windows;

  // Each spectrum has one state, kMostColumnRuns runs, and as many of the others as follows them.
  AnchorState* states;
  ColumnRun* runs;
  AnchorKey* anchors;
  std::uint32_t anchor_capacity;
  std::uint32_t kept_anchors;
  AnchoredPeptide* candidates;
  std::uint32_t found_capacity;
  /// Best first, and then with kNoHit.
  AnchoredPeptide* found;
  std::uint32_t depth;
};

/// The most anchors that a block adds before it looks whether they need a selection.
inline constexpr std::uint32_t kAnchorsBetweenSelections = 6144;
constexpr std::uint32_t anchorCapacity(std::size_t kept_anchors) {
  return static_cast<std::uint32_t>(2 * kept_anchors) + kAnchorsBetweenSelections;
}
/// A block trims its peptides once it has so many, and each of its threads may add one more.
constexpr std::uint32_t foundBeforeTrim(std::size_t depth) {
  return static_cast<std::uint32_t>(2 * depth) + 384;
}
inline constexpr std::uint32_t kExtensionThreads = 384;
constexpr std::uint32_t foundCapacity(std::size_t depth) {
  return foundBeforeTrim(depth) + kExtensionThreads;
}

/// Of the largest segments that the current GPU's shared memory can sum.
int mostAnchorRowBits();

/// Also empties the states.
void listColumnRuns(const AnchorSpace& space, const DeviceAnchorBatch& batch, cudaStream_t stream);

/// Takes the segments in their order. After the last, each spectrum has its best anchors, in no
/// order.
void scanAnchors(const AnchorSpace& space, SegmentLayout layout,
                 std::span<const DeviceSegment> segments, const DeviceAnchorBatch& batch,
                 cudaStream_t stream);

void extendAnchors(const AnchorSpace& space, const DeviceAnchorBatch& batch,
                   std::uint32_t series_count, cudaStream_t stream);

}  // namespace prefilter::gpu
