// The steps that turn CSR rows into a Segment, in order. They count and then fill, with no sort:
// the order within a list varies from run to run, and integer sums do not depend on it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/search/segment.h"
#include "kernels/shared/index_layout.h"

namespace prefilter::gpu {

/// The rows of one segment. The offsets are those of the whole matrix; `bins` starts at the first.
/// A row may be filled up with kNoBin.
struct DeviceRows {
  const std::uint64_t* row_offsets;
  const std::uint32_t* bins;
};

/// Sets the summaries, the bounds and the directory's occupied bits, and counts each word's lists.
/// The directory and the counts start at zero.
void markBins(const DeviceRows& csr, const CommonBins& common, const Segment& segment,
              std::uint32_t* lists_per_word, cudaStream_t stream);

/// Completes the directory from the prefix sums of those counts.
void numberLists(const Segment& segment, const std::uint32_t* first_lists, cudaStream_t stream);

/// Counts each list's postings, and its groups into `list_starts`. Both start at zero.
void countPostings(const DeviceRows& csr, const Segment& segment, std::uint32_t* list_lengths,
                   cudaStream_t stream);

/// Writes the groups, once `list_starts` holds prefix sums. Uses up `list_lengths`.
void fillLists(const DeviceRows& csr, const Segment& segment, std::uint32_t* list_lengths,
               std::uint32_t group_count, cudaStream_t stream);

}  // namespace prefilter::gpu
