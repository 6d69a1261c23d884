// One block takes one spectrum through the segments, and sums each segment's matches in a hash
// table. Most matches are a row's only one and find their slot free. The others wait in a queue,
// so that a whole warp takes their longer way together.
#include <cub/block/block_scan.cuh>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "kernels/anchors/anchors.h"
#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

// One for each run.
constexpr unsigned kScanThreads = kMostColumnRuns;
constexpr unsigned kDigitValues = 256;

// A slot of the table holds a row, above that its sum, and then whether it has two matches. A match
// has its weight for the sum, and in a queue the count of the slots that it has found taken.
constexpr int kSumShift = 19;
constexpr std::uint32_t kRowMask = (1U << kSumShift) - 1;
constexpr std::uint32_t kSumMask = AnchorKeys::kHighestScore << kSumShift;
constexpr std::uint32_t kRepeated = kSumMask + (1U << kSumShift);
constexpr std::uint32_t kOneProbe = 1U << 24;
constexpr std::uint32_t kMostProbes = 64;
constexpr std::uint32_t kNoRow = 0xFFFF'FFFF;
static_assert(ColumnRun::kHighestWeight << kSumShift < kOneProbe);

// A usual spectrum matches one row in 40.
constexpr std::uint32_t kMostRowsPerSlot = 20;
constexpr std::uint32_t kFewestRowsPerSlot = 8;
constexpr std::uint32_t kSlotsPerCandidate = 8;
constexpr std::uint32_t kFewestSlots = 1024;
constexpr std::uint32_t kMostSlots = kSlotsPerCandidate * kAnchorsBetweenSelections;
static_assert(kMostSlots <= 1U << 16 && kMostSlots * kMostRowsPerSlot < 2U << kSumShift);

// A warp looks whether it has enough to take up after each thread has had so many matches.
constexpr unsigned kMatchesPerLook = 2;
constexpr unsigned kQueueSize = (kMatchesPerLook + 1) * kWarpSize;

using ThreadScan = cub::BlockScan<std::uint32_t, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// A run, and where the entries of its slot lie in the segment.
struct alignas(16) RunList {
  std::uint32_t begin;
  std::uint32_t end;
  ColumnRun run;
};

/// The start of the shared memory. The table and its candidates follow it.
struct alignas(16) ScanShared {
  std::array<RunList, kMostColumnRuns> lists;
  /// With the lists' sectors laid end to end, where each list ends.
  std::array<std::uint32_t, kMostColumnRuns> ends;
  std::array<std::array<std::uint32_t, kQueueSize>, kScanThreads / kWarpSize> queues;
  std::array<std::uint32_t, kDigitValues> digit_counts;
  ThreadScan::TempStorage scan;
  std::uint32_t candidate_count;
  std::uint32_t kept_count;
  /// What findLeastKept() has found out.
  std::uint32_t digit;
  std::uint32_t wanted;
  std::uint32_t among;
};

constexpr std::size_t kBytesPerCandidate =
    kSlotsPerCandidate * sizeof(std::uint32_t) + sizeof(std::uint16_t);

constexpr std::size_t scanSharedBytes(std::uint32_t slots) {
  return sizeof(ScanShared) + slots / kSlotsPerCandidate * kBytesPerCandidate;
}

/// As many as the current GPU's shared memory holds.
std::uint32_t mostTableSlots() {
  int device = 0;
  int bytes = 0;
  check(cudaGetDevice(&device), "name itself");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "describe itself");
  return static_cast<std::uint32_t>(std::min<std::size_t>(
      kMostSlots, (bytes - sizeof(ScanShared)) / kBytesPerCandidate * kSlotsPerCandidate));
}

/// Of one sector of a list.
struct SectorMatches {
  std::array<std::uint32_t, kEntriesPerSector> rows;
  std::array<bool, kEntriesPerSector> are_matches;
  std::uint32_t weight;

  [[nodiscard]] __device__ std::uint32_t at(unsigned i) const {
    return rows[i] | weight << kSumShift;
  }
};

/// One thread's view of the sums of some rows. Those that have two matches and `least_sum` become
/// candidates.
class RowSums {
 public:
  __device__ RowSums(ScanShared& shared, std::uint32_t slots, std::uint32_t least_sum)
      : shared_(shared), slots_(slots), least_sum_(least_sum) {}

  /// A barrier must follow.
  __device__ void clear() const {
    for (unsigned i = threadIdx.x; i < slots_ / 4; i += kScanThreads) {
      reinterpret_cast<uint4*>(table())[i] = {kNoRow, kNoRow, kNoRow, kNoRow};
    }
    if (threadIdx.x == 0) shared_.candidate_count = 0;
  }

  /// The whole warp calls it.
  __device__ void add(const SectorMatches& matches) {
    std::array<std::uint32_t, kEntriesPerSector> standing;
#pragma unroll
    for (unsigned i = 0; i < kEntriesPerSector; ++i) {
      standing[i] = kNoRow;
      if (matches.are_matches[i])
        standing[i] = atomicCAS(slotOf(matches.rows[i], 0), kNoRow, matches.at(i));
    }
#pragma unroll
    for (unsigned i = 0; i < kEntriesPerSector; ++i) {
      queueIf(standing[i] != kNoRow, matches.at(i));
      if ((i + 1) % kMatchesPerLook != 0) continue;
      while (queued_ >= kWarpSize) tryQueued(kWarpSize);
    }
  }

  /// The whole block calls it, and it ends with a barrier. Returns false if the rows were too many.
  [[nodiscard]] __device__ bool finish() {
    while (queued_ > 0) tryQueued(queued_);
    return __syncthreads_or(is_crowded_ ? 1 : 0) == 0;
  }

  /// Calls `visit(number, row, sum)` for the thread's part of them. Returns how many they are.
  template <typename Visit>
  __device__ std::uint32_t forEachCandidate(Visit visit) const {
    const std::uint32_t count = shared_.candidate_count;
    for (unsigned i = threadIdx.x; i < count; i += kScanThreads) {
      const std::uint32_t standing = table()[candidates()[i]];
      visit(i, standing & kRowMask, (standing & kSumMask) >> kSumShift);
    }
    return count;
  }

 private:
  [[nodiscard]] __device__ std::uint32_t* table() const {
    return reinterpret_cast<std::uint32_t*>(&shared_ + 1);
  }
  [[nodiscard]] __device__ std::uint16_t* candidates() const {
    return reinterpret_cast<std::uint16_t*>(table() + slots_);
  }
  [[nodiscard]] __device__ std::uint32_t* queue() const {
    return shared_.queues[threadIdx.x / kWarpSize].data();
  }

  [[nodiscard]] __device__ std::uint32_t* slotOf(std::uint32_t row, std::uint32_t probes) const {
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
    constexpr std::uint32_t kRootOfTwo = 0x6A09'E668;
    const std::uint32_t factor = kGoldenRatio + probes * kRootOfTwo;
    return &table()[__umulhi(row * factor + factor, slots_)];
  }

  /// The whole warp calls it.
  __device__ void queueIf(bool waits, std::uint32_t match) {
    const std::uint32_t lanes = lanesWhere(waits);
    if (waits) queue()[queued_ + lanesBelow(lanes)] = match;
    queued_ += __popc(lanes);
  }

  /// Each thread tries one slot for one match, and queues it again if that fails. A loop would keep
  /// the warp waiting for its unluckiest thread.
  __device__ void tryQueued(std::uint32_t count) {
    const unsigned lane = threadIdx.x % kWarpSize;
    queued_ -= count;
    __syncwarp();
    std::uint32_t match = 0;
    bool waits = false;
    if (lane < count) {
      match = queue()[queued_ + lane];
      std::uint32_t* const slot = slotOf(match & kRowMask, match / kOneProbe);
      const std::uint32_t standing = atomicCAS(slot, kNoRow, match % kOneProbe);
      waits = standing != kNoRow;
      if (waits && ((standing ^ match) & kRowMask) == 0) {
        waits = !tryToAdd(slot, standing, match % kOneProbe & kSumMask);
      } else if (waits) {
        match += kOneProbe;
        waits = match < kMostProbes * kOneProbe;
        is_crowded_ = is_crowded_ || !waits;
      }
    }
    __syncwarp();
    queueIf(waits, match);
  }

  /// Returns false if another thread has changed the slot since it held `standing`.
  __device__ bool tryToAdd(std::uint32_t* slot, std::uint32_t standing, std::uint32_t weight) {
    const std::uint32_t raised = std::min(standing + weight, standing | kSumMask) | kRepeated;
    if (atomicCAS(slot, standing, raised) != standing) return false;
    const std::uint32_t least = kRepeated | least_sum_ << kSumShift;
    if (standing >= least || raised < least) return true;
    const std::uint32_t place = atomicAdd(&shared_.candidate_count, 1);
    if (place < slots_ / kSlotsPerCandidate) {
      candidates()[place] = static_cast<std::uint16_t>(slot - table());
    } else {
      is_crowded_ = true;
    }
    return true;
  }

  ScanShared& shared_;
  std::uint32_t slots_;
  std::uint32_t least_sum_;
  /// The same for all of a warp.
  std::uint32_t queued_ = 0;
  bool is_crowded_ = false;
};

/// The whole block calls each function after a barrier, and each ends with one. All its threads
/// have the same values.
class AnchorScan {
 public:
  __device__ AnchorScan(ScanShared& shared, const AnchorSpace& space, SegmentLayout layout,
                        std::uint32_t slots, const DeviceAnchorBatch& batch, AnchorState state)
      : shared_(shared),
        space_(space),
        layout_(layout),
        slots_(slots),
        keys_(batch.anchors + std::size_t{blockIdx.x} * batch.anchor_capacity),
        kept_(batch.kept_anchors),
        state_(state),
        whole_keys_(state.anchor_count) {}

  __device__ AnchorState scan(std::span<const DeviceSegment> segments) {
    uint2 bounds = boundsIn(segments.front().starts);
    for (std::uint32_t i = 0; i < segments.size(); ++i) {
      const DeviceSegment segment = segments[i];
      const std::uint32_t* const next = i + 1 < segments.size() ? segments[i + 1].starts : nullptr;
      openLists(bounds);
      // Asked for a segment ahead, they come in time.
      bounds = boundsIn(next);
      scanLists(segment);
    }
    completeKeys();
    const bool is_last = segments.back().first_row + layout_.rows() >= space_.rowCount();
    if (is_last && state_.anchor_count > kept_) selectBest(0);
    return state_;
  }

 private:
  /// Of the thread's list.
  [[nodiscard]] __device__ uint2 boundsIn(const std::uint32_t* starts) const {
    if (starts == nullptr || threadIdx.x >= state_.run_count) return {};
    const std::uint32_t slot = layout_.slotOf(shared_.lists[threadIdx.x].run.first);
    return {__ldg(&starts[slot]), __ldg(&starts[slot + 1])};
  }

  __device__ void openLists(uint2 bounds) const {
    const auto [begin, end] = bounds;
    shared_.lists[threadIdx.x].begin = begin;
    shared_.lists[threadIdx.x].end = end;
    std::uint32_t sectors =
        begin == end ? 0 : (end - 1) / kEntriesPerSector + 1 - begin / kEntriesPerSector;
    ThreadScan(shared_.scan).InclusiveSum(sectors, sectors);
    shared_.ends[threadIdx.x] = sectors;
    __syncthreads();
  }

  /// If the table cannot hold the matches, it takes fewer rows at a time.
  __device__ void scanLists(const DeviceSegment& segment) {
    const std::uint32_t sectors = shared_.ends.back();
    std::uint32_t count = layout_.rows();
    for (std::uint32_t part = sectors; part > slots_ / kEntriesPerSector && count > 1; part /= 2) {
      count /= 2;
    }
    for (std::uint32_t first = 0; first < layout_.rows();) {
      RowSums sums(shared_, slots_, state_.least_sum);
      sums.clear();
      __syncthreads();
      const unsigned lane = threadIdx.x % kWarpSize;
      for (std::uint32_t sector = threadIdx.x; sector - lane < sectors; sector += kScanThreads) {
        sums.add(matchesIn(segment, sector, sectors, first, count));
      }
      if (!sums.finish()) {
        count /= 2;
        continue;
      }
      AnchorKey* const room = &keys_[state_.anchor_count];
      state_.anchor_count +=
          sums.forEachCandidate([&](unsigned number, std::uint32_t row, std::uint32_t sum) {
            room[number] = AnchorKey{sum} << AnchorKeys::kScoreShift | (segment.first_row + row);
          });
      __syncthreads();
      if (state_.anchor_count >= 2 * kept_) {
        completeKeys();
        selectBest(kept_ / 4);
      }
      first += count;
    }
  }

  /// Of `count` rows. Lists differ greatly in length, so the threads share out their sectors.
  [[nodiscard]] __device__ SectorMatches matchesIn(const DeviceSegment& segment,
                                                   std::uint32_t sector, std::uint32_t sectors,
                                                   std::uint32_t first_row,
                                                   std::uint32_t count) const {
    const bool is_spare = sector >= sectors;
    if (is_spare) sector = sectors - 1;
    const std::uint32_t* end = shared_.ends.data();
#pragma unroll
    for (std::uint32_t step = kMostColumnRuns / 2; step > 0; step /= 2) {
      if (end[step - 1] <= sector) end += step;
    }
    const RunList list = shared_.lists[static_cast<std::uint32_t>(end - shared_.ends.data())];
    const std::uint32_t first =
        ((list.end - 1) / kEntriesPerSector + 1 - (*end - sector)) * kEntriesPerSector;
    const auto* const halves = reinterpret_cast<const uint4*>(&segment.entries[first]);
    const uint4 low = __ldg(&halves[0]);
    const uint4 high = __ldg(&halves[1]);
    const std::array entries{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    // A bit for each that is of this list.
    const std::uint32_t own = is_spare ? 0
                                       : (1U << std::min(list.end - first, +kEntriesPerSector)) -
                                             (1U << (std::max(list.begin, first) - first));
    const std::uint32_t part_bits = layout_.rows() - count;
    SectorMatches matches;
    matches.weight = list.run.weight;
#pragma unroll
    for (unsigned i = 0; i < kEntriesPerSector; ++i) {
      matches.rows[i] = layout_.rowOf(entries[i]);
      matches.are_matches[i] = (own >> i & 1) != 0 && ((entries[i] ^ first_row) & part_bits) == 0 &&
                               layout_.isAmong(entries[i], list.run.first, list.run.count);
    }
    return matches;
  }

  /// A key needs the proteins, and the block would wait for those in each segment. So a candidate
  /// has only its sum and its row until many are there.
  __device__ void completeKeys() {
    for (std::uint32_t i = whole_keys_ + threadIdx.x; i < state_.anchor_count; i += kScanThreads) {
      keys_[i] = AnchorKeys::of(space_, AnchorKeys::rowOf(keys_[i]),
                                static_cast<std::uint32_t>(keys_[i] >> AnchorKeys::kScoreShift));
    }
    whole_keys_ = state_.anchor_count;
    __syncthreads();
  }

  /// A radix selection, and then the keys that are left move to the front. It may leave `spare`
  /// more than the best, which saves most of its steps.
  __device__ void selectBest(std::uint32_t spare) {
    constexpr unsigned kKeysPerThread = 4;
    const std::uint32_t count = state_.anchor_count;
    if (threadIdx.x == 0) shared_.kept_count = 0;
    const AnchorKey least = findLeastKept(count, spare);
    for (std::uint32_t first = 0; first < count; first += kKeysPerThread * kScanThreads) {
      std::array<AnchorKey, kKeysPerThread> keys{};
      const auto placeOf = [&](unsigned i) { return first + i * kScanThreads + threadIdx.x; };
      for (unsigned i = 0; i < kKeysPerThread; ++i) {
        if (placeOf(i) < count) keys[i] = keys_[placeOf(i)];
      }
      __syncthreads();
      for (unsigned i = 0; i < kKeysPerThread; ++i) {
        if (placeOf(i) < count && keys[i] >= least)
          keys_[atomicAdd(&shared_.kept_count, 1)] = keys[i];
      }
    }
    __syncthreads();
    whole_keys_ = state_.anchor_count = shared_.kept_count;
    state_.least_sum = AnchorKeys::leastSumFor(space_, least);
    __syncthreads();
  }

  /// From `kept_` to `kept_ + spare` of the keys reach it, since they are distinct.
  [[nodiscard]] __device__ AnchorKey findLeastKept(std::uint32_t count, std::uint32_t spare) const {
    AnchorKey prefix = 0;
    std::uint32_t wanted = kept_;
    for (int shift = 56;; shift -= 8) {
      if (threadIdx.x < kDigitValues) shared_.digit_counts[threadIdx.x] = 0;
      __syncthreads();
      for (std::uint32_t i = threadIdx.x; i < count; i += kScanThreads) {
        const AnchorKey digits = (keys_[i] ^ prefix) >> shift;
        if (digits < kDigitValues) atomicAdd(&shared_.digit_counts[digits], 1);
      }
      __syncthreads();
      const std::uint32_t digit = kDigitValues - 1 - threadIdx.x;
      const std::uint32_t among = threadIdx.x < kDigitValues ? shared_.digit_counts[digit] : 0;
      std::uint32_t above = 0;
      ThreadScan(shared_.scan).ExclusiveSum(among, above);
      if (above < wanted && wanted <= above + among) {
        shared_.digit = digit;
        shared_.wanted = wanted - above;
        shared_.among = among;
      }
      __syncthreads();
      prefix |= AnchorKey{shared_.digit} << shift;
      wanted = shared_.wanted;
      if (shared_.among - wanted <= spare) return prefix;
    }
  }

  ScanShared& shared_;
  const AnchorSpace& space_;
  SegmentLayout layout_;
  std::uint32_t slots_;
  AnchorKey* keys_;
  std::uint32_t kept_;
  AnchorState state_;
  /// The keys before this one are complete.
  std::uint32_t whole_keys_;
};

__global__ void __launch_bounds__(kScanThreads, 1)
    scanAnchorsKernel(const __grid_constant__ AnchorSpace space, SegmentLayout layout,
                      std::uint32_t slots, std::span<const DeviceSegment> segments,
                      DeviceAnchorBatch batch) {
  extern __shared__ uint4 block_bytes[];  // NOLINT(modernize-avoid-c-arrays): sized at launch
  ScanShared& shared = *reinterpret_cast<ScanShared*>(block_bytes);
  const AnchorState state = batch.states[blockIdx.x];
  for (unsigned i = threadIdx.x; i < state.run_count; i += kScanThreads) {
    shared.lists[i].run = batch.runs[std::size_t{blockIdx.x} * kMostColumnRuns + i];
  }
  __syncthreads();
  const AnchorState after = AnchorScan(shared, space, layout, slots, batch, state).scan(segments);
  if (threadIdx.x == 0) batch.states[blockIdx.x] = after;
}

}  // namespace

int mostAnchorRowBits() {
  return static_cast<int>(std::bit_width(mostTableSlots() * kMostRowsPerSlot)) - 1;
}

void scanAnchors(const AnchorSpace& space, SegmentLayout layout,
                 std::span<const DeviceSegment> segments, const DeviceAnchorBatch& batch,
                 cudaStream_t stream) {
  if (segments.empty()) return;
  const std::uint32_t most_slots = mostTableSlots();
  // The most that any launch needs, since searches on other threads set it too.
  check(cudaFuncSetAttribute(scanAnchorsKernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(scanSharedBytes(most_slots))),
        "provide shared memory");
  const std::uint32_t slots =
      std::clamp(layout.rows() / kFewestRowsPerSlot, kFewestSlots, most_slots);
  scanAnchorsKernel<<<static_cast<unsigned>(batch.queries.size()), kScanThreads,
                      scanSharedBytes(slots), stream>>>(space, layout, slots, segments, batch);
  checkLaunch();
}

}  // namespace prefilter::gpu
