// One block takes one spectrum, and in each step each thread finds and scores one peptide.
#include <algorithm>
#include <array>
#include <span>

#include "kernels/anchors/anchors.h"
#include "kernels/launch.cuh"
#include "kernels/search/weight_lookup.cuh"
#include "kernels/sort/bitonic.cuh"

namespace prefilter::gpu {
namespace {

// Each block's weights take shared memory from the cache, which the digestion needs.
constexpr unsigned kExtensionBlocks = 2;

/// A block's best distinct peptides. Those that beat a running threshold are appended, and a sort
/// now and then drops the repeats and all but the best.
struct BlockPeptides {
  struct State {
    HitKey threshold;
    std::uint32_t count;
  };

  /// In shared memory.
  State& state;
  AnchoredPeptide* peptides;
  std::uint32_t depth;

  /// Any thread may call this.
  __device__ void offer(AnchoredPeptide peptide) const {
    if (peptide.key > state.threshold) peptides[atomicAdd(&state.count, 1)] = peptide;
  }

  /// The whole warp calls it.
  [[nodiscard]] __device__ bool needsTrim() const {
    __syncwarp();
    const std::uint32_t count = threadIdx.x % kWarpSize == 0 ? atomicOr(&state.count, 0) : 0;
    return lanesWhere(count >= foundBeforeTrim(depth)) != 0;
  }

  /// The whole block calls it, after a barrier; it ends with one.
  __device__ void trim() const {
    const std::uint32_t count = state.count;
    __syncthreads();
    blockBitonicSort(peptides, count,
                     [](AnchoredPeptide a, AnchoredPeptide b) { return a.key > b.key; });
    if (threadIdx.x < kWarpSize) dropRepeats(count);
    __syncthreads();
  }

 private:
  __device__ void dropRepeats(std::uint32_t count) const {
    std::uint32_t kept = 0;
    HitKey last = kNoHit;
    for (std::uint32_t first = 0; first < count && kept < depth; first += kWarpSize) {
      const std::uint32_t i = first + threadIdx.x;
      const AnchoredPeptide peptide = i < count ? peptides[i] : AnchoredPeptide{};
      const HitKey neighbour = __shfl_up_sync(kWholeWarp, peptide.key, 1);
      const bool is_new = i < count && peptide.key != (threadIdx.x == 0 ? last : neighbour);
      last = __shfl_sync(kWholeWarp, peptide.key, kWarpSize - 1);
      const std::uint32_t new_lanes = lanesWhere(is_new);
      const std::uint32_t place = kept + lanesBelow(new_lanes);
      __syncwarp();
      if (is_new) peptides[place] = peptide;
      if (is_new && place == depth - 1) state.threshold = peptide.key;
      kept += __popc(new_lanes);
    }
    if (threadIdx.x == 0) state.count = std::min(kept, depth);
  }
};

/// The stretches of a spectrum's anchors, for the threads of one warp. Anchors have from none to
/// many, so the threads find them together, and share them out.
class StretchQueue {
 public:
  struct Place {
    std::uint64_t position : 56;
    /// 0 for none.
    std::uint64_t length : 8;
  };
  using Room = std::array<Place, std::size_t{2} * kWarpSize>;

  /// `room` is the warp's, and `anchors_taken` the block's. Both are in shared memory.
  __device__ StretchQueue(const AnchorSpace& space, std::span<const AnchorKey> anchors,
                          std::span<const MassRange> windows, Room& room,
                          std::uint32_t& anchors_taken)
      : space_(space),
        anchors_(anchors),
        windows_(windows),
        room_(room),
        anchors_taken_(anchors_taken) {}

  /// The whole warp calls it. Returns none if the thread wants none, or none is left.
  __device__ Place take(bool wants) {
    const std::uint32_t lanes = lanesWhere(wants);
    const std::uint32_t wanted = __popc(lanes);
    while (count_ < wanted && !is_drained_) findMore();
    __syncwarp();
    const Place place =
        wants && lanesBelow(lanes) < count_ ? room_[count_ - 1 - lanesBelow(lanes)] : Place{};
    count_ -= std::min(count_, wanted);
    __syncwarp();
    return place;
  }

 private:
  __device__ void findMore() {
    const bool has_stretch = stretches_.advance(space_);
    const std::uint32_t lanes = lanesWhere(has_stretch);
    if (has_stretch) {
      room_[count_ + lanesBelow(lanes)] = {stretches_.position() & ((std::uint64_t{1} << 56) - 1),
                                           stretches_.length() & 0xFFU};
    }
    count_ += __popc(lanes);
    if (lanes != 0) return;
    const unsigned lane = threadIdx.x % kWarpSize;
    const std::uint32_t first =
        __shfl_sync(kWholeWarp, lane == 0 ? atomicAdd(&anchors_taken_, kWarpSize) : 0, 0);
    is_drained_ = first >= anchors_.size();
    if (first + lane < anchors_.size())
      stretches_ = {space_, AnchorKeys::rowOf(anchors_[first + lane]), windows_};
    __syncwarp();
  }

  const AnchorSpace& space_;
  std::span<const AnchorKey> anchors_;
  std::span<const MassRange> windows_;
  Room& room_;
  std::uint32_t& anchors_taken_;
  AnchorStretches stretches_;
  // The same for all of the warp.
  std::uint32_t count_ = 0;
  bool is_drained_ = false;
};

/// A thread's way through the peptides of the stretches that it takes. Scoring them from within
/// the digestion's loops would leave most threads of a warp idle.
class PeptideCursor {
 public:
  __device__ PeptideCursor(const AnchorSpace& space, std::span<const MassRange> windows)
      : space_(space), windows_(windows) {}

  [[nodiscard]] __device__ bool isAtEnd() const { return stretch_.length == 0; }
  [[nodiscard]] __device__ std::size_t position() const { return stretch_.position; }

  /// The whole warp calls it. Returns the symbols, in `room`, or none even if more are to come.
  __device__ std::span<const Symbol> next(StretchQueue& stretches, Symbol* room) {
    if (++form_ >= forms_) form_ = 0;
    const StretchQueue::Place taken = stretches.take(form_ == 0);
    if (form_ == 0) stretch_ = taken;
    forms_ = 0;
    if (!isAtEnd()) {
      forEachFormOf(space_, position(), stretch_.length, windows_,
                    [&](std::span<const Symbol> symbols, Mass) {
                      if (forms_++ != form_) return;
                      for (std::size_t i = 0; i < symbols.size(); ++i) room[i] = symbols[i];
                    });
    }
    __syncwarp();
    return {room, forms_ == 0 ? 0 : std::size_t{stretch_.length} + 2};
  }

 private:
  const AnchorSpace& space_;
  std::span<const MassRange> windows_;
  StretchQueue::Place stretch_{};
  /// Of the stretch's.
  std::uint32_t form_ = 0;
  std::uint32_t forms_ = 0;
};

template <std::uint32_t kSeries>
__global__ void __launch_bounds__(kExtensionThreads, kExtensionBlocks)
    extendAnchorsKernel(const __grid_constant__ AnchorSpace space, DeviceAnchorBatch batch) {
  __shared__ WeightLookup<4096> weights;
  __shared__ BlockPeptides::State state;
  __shared__ std::array<StretchQueue::Room, kExtensionThreads / kWarpSize> queues;
  __shared__ std::uint32_t anchors_taken;
  const AnchorQueryEntry query = batch.queries[blockIdx.x];
  const std::span windows(batch.windows + query.windows.first, query.windows.count);
  StretchQueue stretches(space,
                         {batch.anchors + std::size_t{blockIdx.x} * batch.anchor_capacity,
                          windows.empty() ? 0 : batch.states[blockIdx.x].anchor_count},
                         windows, queues[threadIdx.x / kWarpSize], anchors_taken);
  PeptideCursor cursor(space, windows);
  const BlockPeptides best{state, batch.candidates + std::size_t{blockIdx.x} * batch.found_capacity,
                           batch.depth};
  if (threadIdx.x == 0) {
    state = {kNoHit, 0};
    anchors_taken = 0;
  }
  weights.fill(batch.terms + query.terms.first, query.terms.count);

  std::array<Symbol, kLongestPeptide + 2> room;
  const auto scoreNext = [&] {
    const std::span<const Symbol> symbols = cursor.next(stretches, room.data());
    if (symbols.empty()) return;
    std::uint32_t sum = 0;
    std::uint32_t length = 0;
    batch.rule->forEachBin<kSeries>(symbols, [&](std::uint32_t bin) {
      sum += weights[bin];
      ++length;
    });
    if (scoreRow(/*row=*/0, sum, /*scale=*/1, length, query.cost_per_bin) <= state.threshold)
      return;
    best.offer(
        AnchoredPeptide::of(scoreRow(fingerprintOf(symbols), sum, 1, length, query.cost_per_bin),
                            cursor.position(), symbols));
  };
  // The warps meet only to trim, since their steps differ greatly in length.
  bool has_more = true;
  for (bool block_has_more = true; block_has_more; best.trim()) {
    while (has_more && !best.needsTrim()) {
      scoreNext();
      has_more = lanesWhere(!cursor.isAtEnd()) != 0;
    }
    block_has_more = __syncthreads_or(has_more ? 1 : 0) != 0;
  }
  for (std::uint32_t i = threadIdx.x; i < batch.depth; i += kExtensionThreads) {
    batch.found[std::size_t{blockIdx.x} * batch.depth + i] =
        i < state.count ? best.peptides[i] : AnchoredPeptide{};
  }
}

}  // namespace

void extendAnchors(const AnchorSpace& space, const DeviceAnchorBatch& batch,
                   std::uint32_t series_count, cudaStream_t stream) {
  const auto kernel =
      series_count <= 2 ? extendAnchorsKernel<2> : extendAnchorsKernel<RowRule::kMostSeries>;
  kernel<<<static_cast<unsigned>(batch.queries.size()), kExtensionThreads, 0, stream>>>(space,
                                                                                        batch);
  checkLaunch();
}

}  // namespace prefilter::gpu
