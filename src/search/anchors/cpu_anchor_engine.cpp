// One segment of the anchors is indexed at a time, and all spectra of a batch go through it. Only
// the lists that they ask for are made.
#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>
#include <utility>

#include "base/arithmetic.h"
#include "base/big_vector.h"
#include "base/parallel.h"
#include "engine/cpu/lane_scorer.h"
#include "engine/cpu/top_hits.h"
#include "engine/cpu/vector_clones.h"
#include "search/anchors/anchor_engine.h"
#include "search/anchors/score_bound.h"

namespace prefilter {
namespace {

// Indexing takes as long as searching a few thousand spectra, so longer batches gain little.
constexpr std::uint64_t kMostBatchBytes = 2048 * kMebibyte;

/// The index of some rows: for each slot, the entries that have one of its columns.
class AnchorSegment {
 public:
  /// Unsorted, and then in the index.
  static constexpr std::uint64_t kBytesPerEntry = 12;
  static constexpr std::uint32_t kVectorSize = 16;
  static constexpr int kWeightBits = 8;
  static constexpr std::uint32_t kNoMatch = 0;

  AnchorSegment(const AnchorSpace& space, SegmentLayout layout, unsigned threads)
      : space_(space),
        layout_(layout),
        threads_(threads),
        blocks_(std::min(kMostBlocks, std::size_t{layout.rows()} / kLeastBlockRows)),
        scratch_(threads),
        starts_(layout.slots() + 1),
        is_wanted_(layout.slots() / 32) {}

  void wantNothing() { std::ranges::fill(is_wanted_, 0); }

  /// Any thread may call it.
  void want(std::uint32_t column) {
    const std::uint32_t slot = layout_.slotOf(column);
    std::atomic_ref(is_wanted_[slot / 32]).fetch_or(1U << slot % 32, std::memory_order_relaxed);
  }

  /// The entries are sorted in two steps, so that each stays within the cache.
  void build(AnchorRow first_row) {
    parallelFor(blocks_.size(), threads_, [&](std::size_t block, unsigned worker) {
      listBlock(first_row, block, scratch_[worker]);
    });
    std::array<std::uint32_t, kParts + 1> part_starts{};
    for (const Block& block : blocks_) {
      std::ranges::transform(part_starts, block.starts, part_starts.begin(), std::plus{});
    }
    resizeAfresh(entries_, part_starts.back() + kVectorSize);
    starts_[0] = 0;
    parallelFor(kParts, threads_,
                [&](std::size_t part, unsigned) { sortPart(part, part_starts[part]); });
  }

  /// Sets where each run's list lies. Returns how many entries they have.
  std::size_t findLists(std::span<const ColumnRun> runs, std::vector<RowRange>& lists) const {
    constexpr std::size_t kRunsAhead = 32;
    const SegmentLayout layout = layout_;
    const std::uint32_t* const starts = starts_.data();
    lists.resize(runs.size());
    std::size_t total = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      __builtin_prefetch(
          &starts[layout.slotOf(runs[std::min(i + kRunsAhead, runs.size() - 1)].first)]);
      const std::uint32_t* const start = &starts[layout.slotOf(runs[i].first)];
      lists[i] = {start[0], start[1]};
      total += start[1] - start[0];
    }
    return total;
  }

  /// Writes a row above a weight for each entry of the lists, or kNoMatch. Lists are short and
  /// differ in length, so each is read in whole vectors, and the next overwrites what is too much.
  PREFILTER_VECTOR_CLONES void readLists(std::span<const ColumnRun> runs,
                                         std::span<const RowRange> lists,
                                         std::uint32_t* __restrict matches) const {
    constexpr std::size_t kListsAhead = 8;
    const SegmentLayout layout = layout_;
    const std::uint32_t* __restrict const entries = entries_.data();
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const RowRange coming = lists[std::min(i + kListsAhead, runs.size() - 1)];
      for (std::uint32_t line = 0; line < 4; ++line) {
        __builtin_prefetch(&entries[std::min(coming.begin + line * kVectorSize, coming.end)]);
      }
      const ColumnRun run = runs[i];
      const std::size_t length = lists[i].end - lists[i].begin;
      const std::uint32_t* const list = &entries[lists[i].begin];
      std::size_t first = 0;
      do {
        for (std::size_t j = 0; j < kVectorSize; ++j) {
          const std::uint32_t entry = list[first + j];
          matches[first + j] = layout.isAmong(entry, run.first, run.count)
                                   ? layout.rowOf(entry) << kWeightBits | run.weight
                                   : kNoMatch;
        }
      } while ((first += kVectorSize) < length);
      matches += length;
    }
  }

 private:
  static constexpr int kPartBits = 8;
  static constexpr std::size_t kParts = 1U << kPartBits;
  static constexpr std::size_t kMostBlocks = 512;
  static constexpr std::size_t kLeastBlockRows = 256;

  struct Entry {
    std::uint32_t column;
    std::uint32_t row;
  };

  /// The entries of a run of rows, by the upper bits of their columns.
  struct Block {
    BigVector<Entry> entries;
    std::array<std::uint32_t, kParts + 1> starts{};
  };

  /// Without copying what it held, and with some room for the next segment.
  template <typename T>
  static void resizeAfresh(BigVector<T>& values, std::size_t count) {
    if (count > values.capacity()) {
      values = BigVector<T>();
      values.reserve(count + count / 16);
    }
    values.resize(count);
  }

  static std::size_t partOf(Entry entry) { return entry.column >> (32 - kPartBits); }

  /// Returns how many they are.
  [[nodiscard]] std::size_t keepWanted(std::span<Entry> entries) const {
    const SegmentLayout layout = layout_;
    const std::uint32_t* const is_wanted = is_wanted_.data();
    std::size_t count = 0;
    for (const Entry entry : entries) {
      const std::uint32_t slot = layout.slotOf(entry.column);
      entries[count] = entry;
      count += is_wanted[slot / 32] >> slot % 32 & 1;
    }
    return count;
  }

  [[gnu::flatten]] void listBlock(AnchorRow first_row, std::size_t number,
                                  BigVector<Entry>& unsorted) {
    const std::size_t rows = layout_.rows() / blocks_.size();
    const std::size_t most_per_row = AnchorRule::kMostEntries * space_.channels.size();
    const AnchorSpace space = space_;
    std::size_t count = 0;
    for (std::size_t row = number * rows;
         row < (number + 1) * rows && first_row + row < space.rowCount(); ++row) {
      if (count + most_per_row > unsorted.size()) unsorted.resize(2 * (count + most_per_row));
      Entry* next = &unsorted[count];
      forEachEntry(space, first_row + row, [&](std::uint32_t column) {
        *next++ = {column, static_cast<std::uint32_t>(row)};
      });
      count = static_cast<std::size_t>(next - unsorted.data());
    }
    count = keepWanted(std::span(unsorted.data(), count));

    Block& block = blocks_[number];
    resizeAfresh(block.entries, count);
    std::array<std::uint32_t, kParts> next{};
    for (const Entry entry : std::span(unsorted.data(), count)) ++next[partOf(entry)];
    std::inclusive_scan(next.begin(), next.end(), block.starts.begin() + 1);
    std::copy_n(block.starts.begin(), kParts, next.begin());
    for (const Entry entry : std::span(unsorted.data(), count))
      block.entries[next[partOf(entry)]++] = entry;
  }

  void sortPart(std::size_t part, std::uint32_t first_entry) {
    const auto forEachOfPart = [&](auto visit) {
      for (const auto& [entries, starts] : blocks_) {
        std::for_each(entries.data() + starts[part], entries.data() + starts[part + 1], visit);
      }
    };
    const SegmentLayout layout = layout_;
    // Each slot's cursor ends where the next slot starts.
    std::uint32_t* const cursors = &starts_[1];
    const std::span own(cursors + part * (layout.slots() / kParts), layout.slots() / kParts);
    std::ranges::fill(own, 0);
    forEachOfPart([&](Entry entry) { ++cursors[layout.slotOf(entry.column)]; });
    std::exclusive_scan(own.begin(), own.end(), own.begin(), first_entry);
    forEachOfPart([&](Entry entry) {
      entries_[cursors[layout.slotOf(entry.column)]++] = layout.entryOf(entry.column, entry.row);
    });
  }

  const AnchorSpace& space_;
  SegmentLayout layout_;
  unsigned threads_;
  std::vector<Block> blocks_;
  std::vector<BigVector<Entry>> scratch_;
  BigVector<std::uint32_t> starts_;
  BigVector<std::uint32_t> entries_;
  /// A bit for each slot.
  std::vector<std::uint32_t> is_wanted_;
};

/// One spectrum of a batch.
struct AnchorSeeker {
  std::vector<ColumnRun> runs;
  cpu::TopHits best;
};

/// One thread's work and scratch memory.
class AnchorWorker {
 public:
  AnchorWorker(const AnchorSpace& space, const AnchorQueries& queries, SegmentLayout layout)
      : space_(space), queries_(queries), sums_(layout.rows()) {}

  std::vector<ColumnRun> runsOf(std::size_t spectrum) {
    const Mass widest = queries_.setPoints(spectrum, points_);
    const RowRule& rule = queries_.rule();
    const IonPairs pairs{*space_.rule, {rule.series.data(), rule.series_count}, points_, widest};
    std::array<std::uint32_t, kPairPriorities> counts{};
    for (std::size_t point = 0; point < points_.size(); ++point) {
      pairs.forEachRunFrom(point, [&](ColumnRun, std::uint32_t priority) { ++counts[priority]; });
    }
    const std::uint32_t least = leastPriority(counts);
    std::vector<ColumnRun> runs;
    runs.reserve(std::reduce(counts.begin() + least, counts.end()));
    for (std::size_t point = 0; point < points_.size(); ++point) {
      pairs.forEachRunFrom(point, [&](ColumnRun run, std::uint32_t priority) {
        if (priority >= least) runs.push_back(run);
      });
    }
    return runs;
  }

  /// Which entries match, and which rows have been met, are coin tosses, so nothing branches on it.
  void scan(const AnchorSegment& segment, AnchorRow first_row, AnchorSeeker& seeker) {
    const std::size_t entries = segment.findLists(seeker.runs, lists_);
    if (entries + AnchorSegment::kVectorSize > matches_.size()) {
      matches_.resize(2 * entries + AnchorSegment::kVectorSize);
      repeated_.resize(matches_.size());
    }
    segment.readLists(seeker.runs, lists_, matches_.data());
    std::size_t count = 0;
    for (std::uint32_t* const kept = matches_.data();
         const std::uint32_t match : std::span(kept, entries)) {
      kept[count] = match;
      count += match != AnchorSegment::kNoMatch ? 1 : 0;
    }
    const std::span matches(matches_.data(), count);
    std::uint8_t* const sums = sums_.data();
    std::uint32_t* next_repeated = repeated_.data();
    for (const std::uint32_t match : matches) {
      const std::uint32_t row = match >> kWeightBits;
      const std::uint32_t sum = sums[row];
      sums[row] = static_cast<std::uint8_t>(
          std::min(sum + match % (1U << kWeightBits), +AnchorKeys::kHighestScore));
      *next_repeated = row;
      next_repeated += sum != 0 ? 1 : 0;
    }
    const std::uint32_t least_sum = AnchorKeys::leastSumFor(space_, seeker.best.threshold());
    std::uint32_t* next_candidate = repeated_.data();
    for (const std::uint32_t row : std::span(repeated_.data(), next_repeated)) {
      const std::uint32_t sum = std::exchange(sums[row], 0);
      *next_candidate = row << kWeightBits | sum;
      next_candidate += sum >= least_sum ? 1 : 0;
    }
    const std::span candidates(repeated_.data(), next_candidate);
    const auto rowOf = [&](std::uint32_t candidate) {
      return first_row + (candidate >> kWeightBits);
    };
    for (const std::uint32_t candidate : candidates)
      __builtin_prefetch(&space_.residues[rowOf(candidate) / 2]);
    for (const std::uint32_t match : matches) sums[match >> kWeightBits] = 0;
    for (const std::uint32_t candidate : candidates) {
      seeker.best.offer(AnchorKeys::of(space_, rowOf(candidate), candidate % (1U << kWeightBits)));
    }
  }

  FoundPeptides extend(std::size_t spectrum, std::span<const AnchorKey> anchors,
                       std::size_t depth) {
    const std::vector<MassRange> windows = queries_.windowsOf(spectrum);
    if (windows.empty()) return {};
    queries_.setWeights(spectrum, query_);
    scorer_.reset(queries_.rule());
    scorer_.setLane(0, query_, kAllMasses);
    bound_.set(queries_.rule(), query_);
    floor_ = std::numeric_limits<std::int32_t>::min();
    found_.clear();
    const std::size_t stride = space_.digestion->protease.options.max_length + 2;
    symbols_.resize(block_.size() * stride);
    const auto add = [&](std::span<const Symbol> symbols, Mass mass, Position position) {
      if (bound_.of(symbols) < floor_) return;
      Symbol* const copy = &symbols_[scorer_.size() * stride];
      std::ranges::copy(symbols, copy);
      block_[scorer_.size()] = makeOccurrence(mass, {copy, symbols.size()}, position);
      scorer_.add(symbols, mass, /*is_mirrored=*/false);
      if (scorer_.size() == block_.size()) scoreBlock(depth);
    };
    for (std::size_t i = 0; i < anchors.size(); ++i) {
      const AnchorKey coming = anchors[std::min(i + 2, anchors.size() - 1)];
      __builtin_prefetch(&space_.residues[AnchorKeys::rowOf(coming) / 2]);
      for (AnchorStretches stretches(space_, AnchorKeys::rowOf(anchors[i]), windows);
           stretches.advance(space_);) {
        forEachFormOf(space_, stretches.position(), stretches.length(), windows,
                      [&](std::span<const Symbol> symbols, Mass mass) {
                        add(symbols, mass, stretches.position());
                      });
      }
    }
    scoreBlock(depth);
    keepBest(depth);
    return found_;
  }

 private:
  static constexpr int kWeightBits = AnchorSegment::kWeightBits;

  void scoreBlock(std::size_t depth) {
    for (const cpu::LaneScorer::LaneHit hit : scorer_.score()) {
      const Occurrence& occurrence = block_[hit.peptide];
      const std::span symbols(occurrence.symbols, occurrence.symbol_count);
      found_.push_back(AnchoredPeptide::of(makeKey(hit.score, fingerprintOf(symbols)),
                                           occurrence.position, symbols));
    }
    if (found_.size() >= 3 * depth) keepBest(depth);
  }

  void keepBest(std::size_t depth) {
    std::ranges::sort(found_, std::greater{}, &AnchoredPeptide::key);
    found_.erase(std::ranges::unique(found_, {}, &AnchoredPeptide::key).begin(), found_.end());
    if (found_.size() < depth) return;
    found_.resize(depth);
    floor_ = hitOf(found_.back().key).score;
    scorer_.setFloor(0, floor_);
  }

  const AnchorSpace& space_;
  const AnchorQueries& queries_;
  std::vector<IonPoint> points_;
  std::vector<RowRange> lists_;
  /// By row. All zero between scans.
  std::vector<std::uint8_t> sums_;
  /// Each a row above a weight.
  std::vector<std::uint32_t> matches_;
  std::vector<std::uint32_t> repeated_;

  Query query_;
  ScoreBound bound_;
  /// A lower score is not among the best.
  std::int32_t floor_ = 0;
  cpu::LaneScorer scorer_;
  std::array<Occurrence, cpu::LaneScorer::kBlockSize> block_{};
  std::vector<Symbol> symbols_;
  FoundPeptides found_;
};

class CpuAnchorEngine final : public AnchorEngine {
 public:
  CpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits, unsigned threads)
      : space_(matrix.space()),
        limits_(limits),
        threads_(threads),
        layout_(matrix.layoutWithin(limits.host_bytes / 2, AnchorSegment::kBytesPerEntry)) {}

  void search(const AnchorQueries& queries, const Take& take,
              const ReportProgress& report) override {
    const std::uint64_t bytes_per_spectrum =
        kMostColumnRuns * sizeof(ColumnRun) + 2 * limits_.anchors * sizeof(AnchorKey);
    const std::size_t batches = divideRoundingUp(
        queries.size(), std::max<std::size_t>(1, std::min(limits_.host_bytes / 3, kMostBatchBytes) /
                                                     bytes_per_spectrum));
    AnchorSegment segment(space_, layout_, threads_);
    for (std::size_t batch = 0; batch < batches; ++batch) {
      const std::size_t first = queries.size() * batch / batches;
      std::vector<FoundPeptides> found(queries.size() * (batch + 1) / batches - first);
      searchBatch(queries, first, found, segment, [&](double part) {
        report((static_cast<double>(batch) + part) / static_cast<double>(batches));
      });
      take(first, found);
    }
  }

 private:
  void searchBatch(const AnchorQueries& queries, std::size_t first, std::span<FoundPeptides> found,
                   AnchorSegment& segment, const ReportProgress& report) const {
    std::vector<std::unique_ptr<AnchorWorker>> workers(threads_);
    std::vector<AnchorSeeker> seekers(found.size());
    const auto forEachSpectrum = [&](auto work) {
      parallelFor(seekers.size(), threads_, [&](std::size_t i, unsigned number) {
        if (!workers[number])
          workers[number] = std::make_unique<AnchorWorker>(space_, queries, layout_);
        work(i, *workers[number]);
      });
    };
    segment.wantNothing();
    forEachSpectrum([&](std::size_t i, AnchorWorker& worker) {
      seekers[i].runs = worker.runsOf(first + i);
      seekers[i].best.reset(limits_.anchors);
      for (const ColumnRun run : seekers[i].runs) segment.want(run.first);
    });
    // The peptides take about as long as the anchors.
    for (AnchorRow row = 0; row < space_.rowCount(); row += layout_.rows()) {
      segment.build(row);
      forEachSpectrum(
          [&](std::size_t i, AnchorWorker& worker) { worker.scan(segment, row, seekers[i]); });
      report(fractionOf(row, space_.rowCount()) / 2);
    }
    forEachSpectrum([&](std::size_t i, AnchorWorker& worker) {
      found[i] = worker.extend(first + i, seekers[i].best.sortedKeys(), limits_.peptides);
      report(fractionOf(seekers.size() + i, 2 * seekers.size()));
    });
  }

  const AnchorSpace& space_;
  AnchorLimits limits_;
  unsigned threads_;
  SegmentLayout layout_;
};

}  // namespace

std::unique_ptr<AnchorEngine> makeCpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits,
                                                  unsigned threads) {
  return std::make_unique<CpuAnchorEngine>(matrix, limits, threads);
}

#ifndef PREFILTER_HAS_CUDA
std::unique_ptr<AnchorEngine> makeGpuAnchorEngine(const AnchorMatrix& /*matrix*/,
                                                  AnchorLimits /*limits*/,
                                                  const EngineSettings& /*settings*/) {
  return nullptr;
}
#endif

}  // namespace prefilter
