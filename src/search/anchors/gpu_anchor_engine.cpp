// The segments that fit the budget stay on the GPU, and the others are indexed again for each
// batch. While the GPU searches one batch, the host takes the last and prepares the next.
#include <algorithm>
#include <deque>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/device.h"
#include "engine/gpu/prefix_sum.h"
#include "engine/gpu/uploader.h"
#include "kernels/anchors/anchors.h"
#include "search/anchors/anchor_engine.h"

namespace prefilter {
namespace gpu {
namespace {

// Enough to fill any GPU. Where segments are indexed for each batch, longer ones pay.
constexpr std::size_t kUsualAnchorBatch = 2048;
constexpr std::size_t kLongestAnchorBatch = 16'384;
// The points and terms of a usual spectrum, with what buffers grow by.
constexpr std::uint64_t kInputBytesPerSpectrum = 64 << 10;

struct SegmentBuffers {
  DeviceBuffer<std::uint32_t> starts;
  DeviceBuffer<std::uint32_t> entries;
};

/// One array of a batch, from the parts that its spectra have.
template <typename T>
class BatchArray {
 public:
  void clear() { size_ = 0; }
  /// Returns where they will lie.
  std::uint32_t takeRoomFor(std::size_t count) {
    return static_cast<std::uint32_t>(std::exchange(size_, size_ + count));
  }
  void allocate() {
    if (size_ > capacity_) host_.reserve(capacity_ = size_ + size_ / 8);
  }
  void store(std::span<const T> part, std::uint32_t first) const {
    std::ranges::copy(part, host_.data() + first);
  }
  const T* upload(const Stream& stream) {
    device_.assign({host_.data(), size_}, stream);
    return device_.data();
  }

 private:
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  PinnedBuffer<T> host_;
  DeviceBuffer<T> device_;
};

class GpuAnchorEngine final : public AnchorEngine {
 public:
  GpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits, const EngineSettings& settings)
      : settings_(settings), limits_(limits) {
    const AnchorSpace& host = matrix.space();
    rule_.assign({host.rule, 1}, stream_);
    digestion_.assign({host.digestion, 1}, stream_);
    channels_.assign(host.channels, stream_);
    Uploader uploader(settings.threads);
    uploader.assign(residues_, host.residues, stream_);
    stream_.finish();
    space_ = {rule_.data(),
              digestion_.data(),
              {channels_.data(), host.channels.size()},
              {residues_.data(), host.residues.size()}};

    // An eighth is for a segment that does not stay, and a quarter at most for the spectra.
    const std::uint64_t bytes = limits.gpu_bytes - host.residues.size();
    layout_ = matrix.layoutWithin(bytes / 16, sizeof(std::uint32_t));
    layout_.row_bits = std::min(layout_.row_bits, mostAnchorRowBits());
    const std::uint64_t bytes_per_spectrum =
        kInputBytesPerSpectrum + kMostColumnRuns * sizeof(ColumnRun) +
        anchorCapacity(limits.anchors) * sizeof(AnchorKey) +
        (foundCapacity(limits.peptides) + limits.peptides) * sizeof(AnchoredPeptide);
    batch_size_ = std::clamp<std::uint64_t>(
        std::min(bytes / 4 / bytes_per_spectrum, limits.host_bytes / 2 / kInputBytesPerSpectrum), 1,
        kLongestAnchorBatch);
    keepSegments(bytes - bytes / 8 - std::min(bytes / 2, batch_size_ * bytes_per_spectrum));
    if (kept_rows_ >= space_.rowCount()) batch_size_ = std::min(batch_size_, kUsualAnchorBatch);
  }

  void search(const AnchorQueries& queries, const Take& take,
              const ReportProgress& report) override {
    selectDevice(settings_.gpu_device);
    row_rule_.assign({&queries.rule(), 1}, stream_);
    std::size_t running = 0;
    for (std::size_t first = 0; first < queries.size() || running > 0; first += running) {
      const std::size_t count = std::min(batch_size_, queries.size() - first);
      prepare(queries, first, count);
      std::vector<FoundPeptides> found = collect(running);
      if (count > 0) launch(upload(count), queries.rule().series_count);
      if (running > 0) take(first - running, found);
      report(fractionOf(first, queries.size()));
      running = count;
    }
  }

 private:
  struct Prepared {
    std::vector<IonPoint> points;
    Mass widest_tolerance = 0;
    Query query;
    std::vector<MassRange> windows;
  };

  /// Returns how many entries it needs room for.
  std::uint32_t countEntries(AnchorRow first_row, SegmentBuffers& buffers) {
    buffers.starts.assignZeros(layout_.slots() + 2, stream_);
    countAnchorEntries(space_, layout_, first_row, buffers.starts.data(), stream_.get());
    return roundUp(prefix_sum_(buffers.starts, layout_.slots() + 1, stream_), kEntriesPerSector);
  }

  DeviceSegment fill(AnchorRow first_row, std::uint32_t entries, SegmentBuffers& buffers) {
    buffers.entries.assignZeros(entries, stream_);
    fillAnchorEntries(space_, layout_, first_row, buffers.starts.data(), buffers.entries.data(),
                      stream_.get());
    return {first_row, buffers.starts.data(), buffers.entries.data()};
  }

  void keepSegments(std::uint64_t bytes) {
    std::vector<DeviceSegment> segments;
    for (; kept_rows_ < space_.rowCount(); kept_rows_ += layout_.rows()) {
      const std::uint32_t entries = countEntries(kept_rows_, passing_);
      const std::uint64_t needed =
          passing_.starts.bytes() + std::uint64_t{entries} * sizeof entries;
      if (needed > bytes) break;
      bytes -= needed;
      segments.push_back(
          fill(kept_rows_, entries, kept_.emplace_back(std::exchange(passing_, {}))));
    }
    kept_segments_.assign(segments, stream_);
  }

  void prepare(const AnchorQueries& queries, std::size_t first, std::size_t count) {
    prepared_.resize(std::max(prepared_.size(), count));
    parallelFor(count, settings_.threads, [&](std::size_t i, unsigned) {
      Prepared& spectrum = prepared_[i];
      spectrum.widest_tolerance = queries.setPoints(first + i, spectrum.points);
      queries.setWeights(first + i, spectrum.query);
      spectrum.windows = queries.windowsOf(first + i);
    });
  }

  /// The stream must be idle.
  DeviceAnchorBatch upload(std::size_t count) {
    points_.clear();
    terms_.clear();
    windows_.clear();
    std::vector<AnchorQueryEntry> entries;
    for (const auto& [points, widest, query, windows] : std::span(prepared_).first(count)) {
      const auto partOf = [](auto& array, const auto& values) {
        return AnchorQueryEntry::Part{array.takeRoomFor(values.size()),
                                      static_cast<std::uint32_t>(values.size())};
      };
      entries.push_back({partOf(points_, points), partOf(terms_, query.terms),
                         partOf(windows_, windows), widest, query.cost_per_bin});
    }
    points_.allocate();
    terms_.allocate();
    windows_.allocate();
    parallelFor(count, settings_.threads, [&](std::size_t i, unsigned) {
      points_.store(prepared_[i].points, entries[i].points.first);
      terms_.store(prepared_[i].query.terms, entries[i].terms.first);
      windows_.store(prepared_[i].windows, entries[i].windows.first);
    });
    queries_.assign(entries, stream_);

    // At their full size at once, since a buffer that grows takes more than it needs.
    const std::size_t room = batch_size_;
    const std::uint32_t anchor_capacity = anchorCapacity(limits_.anchors);
    const std::uint32_t found_capacity = foundCapacity(limits_.peptides);
    states_.reserve(room);
    runs_.reserve(room * kMostColumnRuns);
    anchors_.reserve(room * anchor_capacity);
    candidates_.reserve(room * found_capacity);
    found_.reserve(room * limits_.peptides);
    return {.rule = row_rule_.data(),
            .queries = {queries_.data(), count},
            .points = points_.upload(stream_),
            .terms = terms_.upload(stream_),
            .windows = windows_.upload(stream_),
            .states = states_.data(),
            .runs = runs_.data(),
            .anchors = anchors_.data(),
            .anchor_capacity = anchor_capacity,
            .kept_anchors = static_cast<std::uint32_t>(limits_.anchors),
            .candidates = candidates_.data(),
            .found_capacity = found_capacity,
            .found = found_.data(),
            .depth = static_cast<std::uint32_t>(limits_.peptides)};
  }

  void launch(const DeviceAnchorBatch& batch, std::uint32_t series) {
    listColumnRuns(space_, batch, stream_.get());
    scanAnchors(space_, layout_, {kept_segments_.data(), kept_.size()}, batch, stream_.get());
    for (AnchorRow row = kept_rows_; row < space_.rowCount(); row += layout_.rows()) {
      const DeviceSegment segment = fill(row, countEntries(row, passing_), passing_);
      passing_segment_.assign({&segment, 1}, stream_);
      scanAnchors(space_, layout_, {passing_segment_.data(), 1}, batch, stream_.get());
      InterruptionCheck::poll();
    }
    extendAnchors(space_, batch, series, stream_.get());
  }

  std::vector<FoundPeptides> collect(std::size_t count) {
    std::vector<FoundPeptides> lists(count);
    stream_.finish();
    host_found_.reserve(lists.size() * limits_.peptides);
    const std::span all(host_found_.data(), lists.size() * limits_.peptides);
    found_.copyTo(all, stream_);
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const std::span own = all.subspan(i * limits_.peptides, limits_.peptides);
      lists[i].assign(own.begin(), std::ranges::find(own, kNoHit, &AnchoredPeptide::key));
    }
    return lists;
  }

  EngineSettings settings_;
  AnchorLimits limits_;
  Stream stream_;
  PrefixSum prefix_sum_;
  DeviceBuffer<AnchorRule> rule_;
  DeviceBuffer<DigestRule> digestion_;
  DeviceBuffer<Channel> channels_;
  DeviceBuffer<char> residues_;
  AnchorSpace space_{};

  SegmentLayout layout_;
  std::deque<SegmentBuffers> kept_;
  DeviceBuffer<DeviceSegment> kept_segments_;
  AnchorRow kept_rows_ = 0;
  SegmentBuffers passing_;
  DeviceBuffer<DeviceSegment> passing_segment_;

  std::size_t batch_size_ = 1;
  std::vector<Prepared> prepared_;
  DeviceBuffer<RowRule> row_rule_;
  DeviceBuffer<AnchorQueryEntry> queries_;
  BatchArray<IonPoint> points_;
  BatchArray<Term> terms_;
  BatchArray<MassRange> windows_;
  DeviceBuffer<AnchorState> states_;
  DeviceBuffer<ColumnRun> runs_;
  DeviceBuffer<AnchorKey> anchors_;
  DeviceBuffer<AnchoredPeptide> candidates_;
  DeviceBuffer<AnchoredPeptide> found_;
  PinnedBuffer<AnchoredPeptide> host_found_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<AnchorEngine> makeGpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits,
                                                  const EngineSettings& settings) {
  gpu::selectDevice(settings.gpu_device);
  return std::make_unique<gpu::GpuAnchorEngine>(matrix, limits, settings);
}

}  // namespace prefilter
