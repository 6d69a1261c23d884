#include "identify/results/match_store.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/parallel.h"

namespace prefilter {
namespace {

// A block then gives about a megabyte of idXML.
constexpr std::size_t kHitsPerBlock = 1000;
constexpr std::size_t kOccurrencesPerBlock = 20'000;
constexpr std::size_t kSpectraThatAllKeepPeaks = 4096;

/// The distance between the spectra of a sample that has reached `first_hit`.
std::size_t strideAt(std::size_t first_hit) {
  return std::bit_ceil(first_hit / kSpectraThatAllKeepPeaks + 1);
}

/// What a spectrum's record starts with.
struct RecordStart {
  std::size_t number = 0;
  std::size_t first_hit = 0;
  std::size_t matches = 0;
};

/// Those that outputs need. The one list serves for writing and for reading.
template <typename Header, typename Visit>
void visitHeaderFields(Header& spectrum, Visit visit) {
  visit(spectrum.native_id, spectrum.scan, spectrum.title, spectrum.retention_time,
        spectrum.precursor_mz, spectrum.charges, spectrum.activation, spectrum.inverse_mobility,
        spectrum.drift_time, spectrum.faims_voltage, spectrum.precursor_number, spectrum.position);
}

/// The spelling points into the database, which outlasts the store. The peptide's table does not.
template <typename AnyMatch, typename Visit>
void visitMatchFields(AnyMatch& match, Visit visit) {
  visit(match.peptide.mass, match.spelling.residues, match.spelling.is_decoy, match.score,
        match.missed_cleavages, match.precursor, match.shift, match.shift_site,
        match.site_probability, match.fragments, match.gap_to_next, match.sites);
}

template <typename Field>
concept IsList = std::ranges::range<Field> && !std::is_same_v<Field, std::string_view>;

template <typename Field>
void putField(std::string& bytes, const Field& field) {
  if constexpr (IsList<Field>) {
    putField(bytes, static_cast<std::uint32_t>(field.size()));
    const std::span raw = std::as_bytes(std::span(field));
    bytes.append(reinterpret_cast<const char*>(raw.data()), raw.size());
  } else {
    static_assert(std::is_trivially_copyable_v<Field>);
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  }
}

template <typename Field>
void takeField(std::string_view& bytes, Field& field) {
  if constexpr (IsList<Field>) {
    std::uint32_t size = 0;
    takeField(bytes, size);
    field.resize(size);
    bytes.remove_prefix(
        bytes.copy(reinterpret_cast<char*>(field.data()), std::span(field).size_bytes()));
  } else {
    std::memcpy(static_cast<void*>(&field), bytes.data(), sizeof field);
    bytes.remove_prefix(sizeof field);
  }
}

void putRecord(std::string& bytes, const RecordStart& start, const SpectrumHeader& spectrum,
               std::span<const WeightedPeak> peaks, const MatchList& matches) {
  const auto put = [&](const auto&... fields) { (putField(bytes, fields), ...); };
  put(start, peaks);
  visitHeaderFields(spectrum, put);
  for (const Match& match : std::span(matches).first(start.matches)) {
    put(match.peptide.symbols, match.peptide.positions);
    visitMatchFields(match, put);
  }
}

/// Where a block starts, among the spectra and among those that have a match.
struct BlockStart {
  std::size_t spectrum = 0;
  std::size_t first_hit = 0;
};

/// The last is where the last block ends.
std::vector<BlockStart> blockStarts(std::span<const MatchList> lists, std::size_t first_hit) {
  std::vector<BlockStart> starts{{0, first_hit}};
  std::size_t hits = 0;
  std::size_t positions = 0;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    hits += lists[i].size();
    first_hit += lists[i].empty() ? 0 : 1;
    for (const Match& match : lists[i]) positions += match.peptide.positions.size();
    if (hits < kHitsPerBlock && positions < kOccurrencesPerBlock && i + 1 < lists.size()) continue;
    starts.push_back({i + 1, first_hit});
    hits = positions = 0;
  }
  return starts;
}

}  // namespace

/// It keeps its memory from one record to the next, so each thread needs its own.
class MatchStore::Reader {
 public:
  Reader(const MatchStore& store, std::size_t input, const Summary& summary, std::size_t depth)
      : store_(store), input_(input), summary_(summary), depth_(depth) {}

  void read(Block block, const Visit& visit) {
    bytes_.resize(block.bytes);
    store_.spool_.read(block.begin, bytes_);
    for (std::string_view rest = bytes_; !rest.empty();) visit(takeRecord(rest));
  }

 private:
  struct OwnedPeptide {
    std::vector<Symbol> symbols;
    std::vector<Position> positions;
  };

  SpectrumMatches takeRecord(std::string_view& rest) {
    const auto take = [&](auto&... fields) { (takeField(rest, fields), ...); };
    RecordStart start;
    take(start, spectrum_.peaks);
    visitHeaderFields(spectrum_, take);
    if (matches_.size() < start.matches) {
      matches_.resize(start.matches);
      owned_.resize(start.matches);
      descriptions_.resize(start.matches);
    }
    const std::size_t count = std::min(start.matches, depth_);
    for (std::size_t i = 0; i < start.matches; ++i) {
      Match& match = matches_[i];
      take(owned_[i].symbols, owned_[i].positions);
      visitMatchFields(match, take);
      match.peptide.symbols = owned_[i].symbols;
      match.peptide.positions = owned_[i].positions;
      if (i < count) descriptions_[i].assign(match.peptide, match.spelling.residues, store_.space_);
    }
    return {input_,
            start.number,
            spectrum_,
            std::span(matches_).first(count),
            std::span(descriptions_).first(count),
            summary_.first_hits[start.first_hit],
            summary_.identified.has_value(),
            start.first_hit % strideAt(store_.first_hits_) == 0};
  }

  const MatchStore& store_;
  std::size_t input_;
  const Summary& summary_;
  std::size_t depth_;
  std::string bytes_;
  PreparedSpectrum spectrum_;
  MatchList matches_;
  std::vector<OwnedPeptide> owned_;
  std::vector<PeptideDescription> descriptions_;
};

bool MatchStore::keepsPeaksOf(std::size_t first_hit) const {
  if (peaks_ != Peaks::kOfSome) return peaks_ == Peaks::kOfAll;
  return first_hit % strideAt(first_hit) == 0;
}

void MatchStore::add(const Results& results) {
  const std::vector<BlockStart> starts = blockStarts(results.matches, first_hits_);
  std::vector<std::string> buffers(threads_);
  std::vector<Block>& blocks = inputs_.back();
  const std::size_t first_block = blocks.size();
  blocks.resize(first_block + starts.size() - 1);
  std::mutex spool_mutex;
  parallelFor(starts.size() - 1, threads_, [&](std::size_t block, unsigned worker) {
    // Neighbours in the list of buffers would share a cache line.
    std::string bytes = std::move(buffers[worker]);
    bytes.clear();
    std::size_t first_hit = starts[block].first_hit;
    for (std::size_t i = starts[block].spectrum; i < starts[block + 1].spectrum; ++i) {
      const MatchList& matches = results.matches[i];
      if (matches.empty()) continue;
      std::span<const WeightedPeak> peaks;
      if (keepsPeaksOf(first_hit)) peaks = results.spectra[i].peaks;
      putRecord(bytes, {spectra_of_input_ + i, first_hit++, std::min(matches.size(), depth_)},
                results.spectra[i], peaks, matches);
    }
    // In any order: a wait for the block before is long while other stages have the cores.
    const std::scoped_lock lock(spool_mutex);
    spool_.write(bytes);
    blocks[first_block + block] = {bytes_, bytes.size()};
    bytes_ += bytes.size();
    buffers[worker] = std::move(bytes);
  });

  first_hits_ = starts.back().first_hit;
  spectra_of_input_ += results.spectra.size();
  for (const SpectrumHeader& spectrum : results.spectra) {
    for (const int charge : spectrum.charges) {
      const auto place = std::ranges::lower_bound(charges_, charge);
      if (place == charges_.end() || *place != charge) charges_.insert(place, charge);
    }
  }
  if (!results.part.is_last) return;
  inputs_.emplace_back();
  finished_charges_ = charges_;
  spectra_of_input_ = 0;
}

void MatchStore::forEach(std::size_t input, const Summary& summary, std::size_t depth,
                         const Visit& visit) const {
  Reader reader(*this, input, summary, depth);
  for (const Block block : inputs_[input]) reader.read(block, visit);
}

void MatchStore::format(std::size_t input, const Summary& summary,
                        const std::function<void(const SpectrumMatches&, std::string&)>& format,
                        const std::function<void(std::string_view)>& write) const {
  struct alignas(64) Worker {
    Reader reader;
    std::string text{};
  };
  std::vector<Worker> workers(threads_, {Reader(*this, input, summary, depth_)});
  const std::vector<Block>& blocks = inputs_[input];
  parallelThenInOrder(
      blocks.size(), threads_,
      [&](std::size_t block, unsigned number) {
        Worker& worker = workers[number];
        worker.text.clear();
        worker.reader.read(blocks[block],
                           [&](const SpectrumMatches& result) { format(result, worker.text); });
      },
      [&](std::size_t, unsigned number) { write(workers[number].text); });
}

}  // namespace prefilter
