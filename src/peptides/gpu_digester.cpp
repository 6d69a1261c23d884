#include "peptides/gpu_digester.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/device.h"
#include "engine/gpu/prefix_sum.h"
#include "engine/gpu/uploader.h"
#include "kernels/digestion.h"
#include "kernels/search/fragment_rows.h"
#include "peptides/chemistry/fragments.h"
#include "peptides/digestion.h"
#include "peptides/row_subset.h"

namespace prefilter {
namespace gpu {
namespace {

/// The memory behind a DeviceTable.
struct TableBuffers {
  TableBuffers(Extent extent, const Stream& stream) : size(extent) {
    masses.reserve(size.rows);
    symbol_offsets.reserve(size.rows + 1);
    symbols.assignZeros(size.symbols + DevicePeptides::kSpareSymbols, stream);
    position_offsets.reserve(size.rows + 1);
    positions.reserve(size.positions);
  }

  [[nodiscard]] DeviceTable view() const {
    return {size,           masses.data(),           symbol_offsets.data(),
            symbols.data(), position_offsets.data(), positions.data()};
  }

  [[nodiscard]] PeptideTable download(const Stream& stream) const {
    PeptideTable table;
    Extent whole = size;
    table.layOut({&whole, 1});
    masses.copyTo(table.masses, stream);
    symbol_offsets.copyTo(table.symbol_offsets, stream);
    symbols.copyTo(table.symbols, stream);
    position_offsets.copyTo(table.position_offsets, stream);
    positions.copyTo(table.positions, stream);
    return table;
  }

  Extent size;
  DeviceBuffer<Mass> masses;
  DeviceBuffer<std::uint64_t> symbol_offsets;
  DeviceBuffer<Symbol> symbols;
  DeviceBuffer<std::uint64_t> position_offsets;
  DeviceBuffer<Position> positions;
};

/// The distinct rows of the hits, ascending. Each hit gets the number of its row among them.
std::vector<std::uint32_t> renumber(std::span<HitList> lists, std::size_t rows, unsigned threads) {
  constexpr std::size_t kListsPerTask = 512;
  const auto forEachHit = [&](auto visit) {
    parallelForBlocks(lists.size(), kListsPerTask, threads, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) std::ranges::for_each(lists[i], visit);
    });
  };
  RowSubset subset(rows);
  forEachHit([&](const Hit& hit) { subset.insert(hit.row); });
  std::vector<std::uint32_t> distinct(subset.number());
  forEachHit([&](Hit& hit) {
    const std::uint32_t row = std::exchange(hit.row, subset.numberOf(hit.row));
    std::atomic_ref(distinct[hit.row]).store(row, std::memory_order_relaxed);
  });
  return distinct;
}

class GpuStore final : public PeptideStore {
 public:
  GpuStore(TableBuffers table, std::size_t most_symbols, const EngineSettings& settings)
      : table_(std::move(table)), most_symbols_(most_symbols), settings_(settings) {
    if (table_.size.rows == 0) return;
    table_.masses.copyTo({&masses_.low, 1}, stream_);
    table_.masses.copyTo({&masses_.high, 1}, stream_, table_.size.rows - 1);
  }

  [[nodiscard]] Extent size() const override { return table_.size; }

  [[nodiscard]] std::vector<Extent> startsOf(std::span<const Mass> masses) const override {
    // Most lie in other partitions.
    std::vector<Mass> within;
    std::ranges::copy_if(masses, std::back_inserter(within),
                         [&](Mass mass) { return masses_.contains(mass); });
    const std::vector<Extent> found = lookUp(within);
    std::vector<Extent> starts(masses.size());
    for (std::size_t i = 0, next = 0; i < masses.size(); ++i) {
      if (masses_.contains(masses[i])) starts[i] = found[next++];
      if (masses[i] > masses_.high) starts[i] = table_.size;
    }
    return starts;
  }

  [[nodiscard]] PeptideMatrix matrix(const RowRule& rule) const override {
    selectDevice(settings_.gpu_device);
    const std::size_t rows = table_.size.rows;
    return {.shape = matrixShape(rule, rows, masses_.high, most_symbols_),
            .symbol_offsets = {table_.symbol_offsets.data(), rows + 1},
            .symbols = {table_.symbols.data(), table_.size.symbols},
            .rule = rule,
            .is_on_gpu = true};
  }

  [[nodiscard]] std::shared_ptr<const PeptideTable> fetch(std::span<HitList> lists) const override {
    selectDevice(settings_.gpu_device);
    const std::vector<std::uint32_t> rows = renumber(lists, table_.size.rows, settings_.threads);
    DeviceBuffer<std::uint32_t> device_rows;
    DeviceBuffer<std::uint32_t> symbols;
    DeviceBuffer<std::uint32_t> positions;
    device_rows.assign(rows, stream_);
    symbols.reserve(rows.size() + 1);
    positions.reserve(rows.size() + 1);
    const std::span chosen(device_rows.data(), rows.size());
    measureChosen(table_.view(), chosen, symbols.data(), positions.data(), stream_.get());

    PrefixSum prefix_sum;
    const TableBuffers copy({rows.size(), prefix_sum(symbols, rows.size(), stream_),
                             prefix_sum(positions, rows.size(), stream_)},
                            stream_);
    copyChosen(table_.view(), chosen, symbols.data(), positions.data(), copy.view(), stream_.get());
    return std::make_shared<PeptideTable>(copy.download(stream_));
  }

 private:
  [[nodiscard]] std::vector<Extent> lookUp(std::span<const Mass> masses) const {
    // So few that the digester's scratch bytes hold them.
    constexpr std::size_t kMassesPerLaunch = 16'384;
    selectDevice(settings_.gpu_device);
    std::vector<Extent> starts(masses.size());
    found_.reserve(kMassesPerLaunch);
    sought_.reserve(kMassesPerLaunch);
    for (std::size_t first = 0; first < masses.size(); first += kMassesPerLaunch) {
      const std::size_t count = std::min(kMassesPerLaunch, masses.size() - first);
      sought_.assign(masses.subspan(first, count), stream_);
      findStarts(table_.view(), {sought_.data(), count}, found_.data(), stream_.get());
      found_.copyTo(std::span(starts).subspan(first, count), stream_);
    }
    return starts;
  }

  TableBuffers table_;
  /// From the lightest row to the heaviest.
  MassRange masses_;
  std::size_t most_symbols_;
  EngineSettings settings_;
  Stream stream_;
  mutable DeviceBuffer<Mass> sought_;
  mutable DeviceBuffer<Extent> found_;
};

class CudaDigester final : public GpuDigester {
 public:
  CudaDigester(const SearchSpace& space, const EngineSettings& settings)
      : settings_(settings),
        most_symbols_(space.digestion.max_length + 2),
        counted_residues_(space.database.startOf(proteinsToWalk(space))),
        has_mirror_images_(decoysMirrorTargets(space)) {
    const std::string_view residues = space.database.residues();
    const DigestRule rule = digestRuleOf(space);
    const std::span<const Channel> channels = space.alphabet.channels();
    rule_.assign({&rule, 1}, stream_);
    channels_.assign(channels, stream_);
    Uploader uploader(settings.threads);
    uploader.assign(residues_, std::span(residues), stream_);
    stream_.finish();
    proteins_ = {rule_.data(),
                 {channels_.data(), channels.size()},
                 nullptr,
                 {residues_.data(), residues.size()}};
  }

  void restrictTo(std::vector<MassRange> ranges) override {
    std::ranges::sort(ranges, {}, &MassRange::low);
    const auto filter = std::make_unique<MassFilter>();
    for (std::size_t sliver = 0; const MassRange range : ranges) {
      sliver = std::max(sliver, MassFilter::sliverOf(range.low));
      while (sliver <= MassFilter::sliverOf(range.high)) filter->add(sliver++);
    }
    selectDevice(settings_.gpu_device);
    filter_.assign({filter.get(), 1}, stream_);
    proteins_.filter = filter_.data();
  }

  [[nodiscard]] MassHistogram count() override {
    selectDevice(settings_.gpu_device);
    DeviceBuffer<PeptideCount> by_bucket;
    DeviceBuffer<DigestionLosses> losses;
    by_bucket.assignZeros(kBuckets, stream_);
    losses.assignZeros(1, stream_);
    DeviceProteins counted = proteins_;
    counted.residues = counted.residues.first(counted_residues_);
    countOccurrences(counted, by_bucket.data(), losses.data(), stream_.get());
    stream_.finish();
    MassHistogram histogram{{}, std::vector<PeptideCount>(kBuckets), {}};
    by_bucket.copyTo(histogram.by_bucket, stream_);
    losses.copyTo({&histogram.losses, 1}, stream_);
    if (has_mirror_images_) {
      for (PeptideCount& count : histogram.by_bucket) count += count;
      histogram.losses = {2 * histogram.losses.unknown_mass, 2 * histogram.losses.capped};
    }
    return histogram;
  }

  [[nodiscard]] std::unique_ptr<PeptideStore> build(Partition partition,
                                                    PeptideCount count) override {
    selectDevice(settings_.gpu_device);
    DeviceBuffer<ListedOccurrence> occurrences;
    DeviceBuffer<std::uint64_t> words;
    occurrences.reserve(count.peptides);
    words.reserve(wordsOf(count));
    const DeviceOccurrences list{occurrences.data(), words.data(),
                                 static_cast<std::uint32_t>(count.peptides)};
    listAndSort(partition, list);
    return std::make_unique<GpuStore>(merge(list), most_symbols_, settings_);
  }

 private:
  void listAndSort(Partition partition, const DeviceOccurrences& list) const {
    DeviceBuffer<std::uint64_t> cursor;
    cursor.assignZeros(1, stream_);
    listOccurrences(proteins_, partition, list, cursor.data(), stream_.get());
    DeviceBuffer<std::byte> scratch;
    scratch.reserve(occurrenceSortScratchBytes(list.count));
    sortOccurrences(list, {scratch.data(), scratch.bytes()}, stream_.get());
    stream_.finish();
  }

  [[nodiscard]] TableBuffers merge(const DeviceOccurrences& list) const {
    DeviceBuffer<std::uint32_t> rows;
    DeviceBuffer<std::uint32_t> symbols;
    rows.reserve(std::size_t{list.count} + 1);
    symbols.reserve(std::size_t{list.count} + 1);
    measureRows(list, rows.data(), symbols.data(), stream_.get());
    PrefixSum prefix_sum;
    TableBuffers table({prefix_sum(rows, list.count, stream_),
                        prefix_sum(symbols, list.count, stream_), list.count},
                       stream_);
    fillTable(list, rows.data(), symbols.data(), table.view(), stream_.get());
    stream_.finish();
    return table;
  }

  EngineSettings settings_;
  std::size_t most_symbols_;
  std::size_t counted_residues_;
  bool has_mirror_images_;
  Stream stream_;
  DeviceBuffer<DigestRule> rule_;
  DeviceBuffer<Channel> channels_;
  DeviceBuffer<MassFilter> filter_;
  DeviceBuffer<char> residues_;
  DeviceProteins proteins_{};
};

}  // namespace
}  // namespace gpu

std::unique_ptr<GpuDigester> GpuDigester::make(const SearchSpace& space,
                                               const EngineSettings& settings) {
  gpu::selectDevice(settings.gpu_device);
  return std::make_unique<gpu::CudaDigester>(space, settings);
}

}  // namespace prefilter
