#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "base/spool.h"
#include "spectra/spectrum_list.h"

namespace prefilter {

/// What a table keeps beside its first hits.
struct TableLayout {
  enum class Peaks {
    kOfNone,
    /// Of the first 4,096 rows, and then of 2,048 for each doubling of their number.
    kOfSome,
    kOfAll,
  };

  /// The matches of each spectrum. With 0, only the first hits can be read.
  std::size_t depth = 0;
  Peaks peaks = Peaks::kOfNone;
  unsigned threads = 1;

  /// The distance between the rows of an even sample that has reached `row`.
  static std::size_t strideAt(std::size_t row) { return std::bit_ceil(row / 4096 + 1); }
};

/// In place of the number of one input.
inline constexpr std::size_t kEveryInput = std::numeric_limits<std::size_t>::max();

/// The matches of a run, with a row for each spectrum that has any, in the order of the inputs.
/// The column of first hits, from which the error rates come, stays in memory. The other columns
/// lie in a spool, in blocks that all threads can read and change. Throws CannotWrite.
template <typename AnyMatch, typename First>
class MatchTable {
 public:
  using Matches = std::vector<AnyMatch>;

  /// The columns of consecutive rows.
  struct Block {
    /// Each spectrum's place among the searched ones of its input, from 0.
    std::vector<std::size_t> numbers;
    std::vector<PreparedSpectrum> spectra;
    /// Best first, and never empty.
    std::vector<Matches> matches;

    static auto fields(auto& self) { return std::tie(self.numbers, self.spectra, self.matches); }
  };

  struct Row {
    std::size_t input = 0;
    /// As in Block, and among all rows.
    std::size_t number = 0;
    std::size_t row = 0;
    const PreparedSpectrum& spectrum;
    std::span<const AnyMatch> matches;
    const First& first_hit;
  };

  struct Input {
    SpectrumCounts counts;
    std::uint64_t matches = 0;
    std::set<int> stated_charges;
  };

  /// `occurrences_of` counts the places in proteins that outputs list for a match.
  MatchTable(Spool& spool, TableLayout layout, std::function<First(const AnyMatch&)> first_of,
             std::function<std::size_t(const AnyMatch&)> occurrences_of)
      : spool_(spool),
        layout_(layout),
        first_of_(std::move(first_of)),
        occurrences_of_(std::move(occurrences_of)) {}

  /// Takes the parts in order, with a list for each of their spectra.
  void add(const FilePart& part, std::span<const PreparedSpectrum> spectra,
           std::vector<Matches> lists);

  /// Forgets the rows of an input that was cut short, since their number depends on the batches.
  void dropUnfinished() {
    const auto cut = std::ranges::lower_bound(places_, finished_inputs_, {}, &Place::input);
    if (cut != places_.end()) first_hits_.resize(cut->first_row);
    places_.erase(cut, places_.end());
  }

  [[nodiscard]] std::deque<First>& firstHits() { return first_hits_; }
  [[nodiscard]] const std::deque<First>& firstHits() const { return first_hits_; }
  /// The last may have been cut short by a corrupt file.
  [[nodiscard]] std::span<const Input> inputs() const { return inputs_; }
  [[nodiscard]] std::size_t finishedInputs() const { return finished_inputs_; }

  /// Calls `visit(row)` for an input's rows, in order.
  template <typename Visit>
  void forEach(std::size_t input, Visit visit) const {
    Worker worker;
    for (const Place& place : placesOf(input)) visitRows(place, worker, visit);
  }

  /// The same on all threads, each with its own copy of `format`. `format(row, text)` appends to
  /// the text of a block, and `write` takes those texts in order.
  template <typename Format>
  void format(std::size_t input, const Format& format,
              const std::function<void(std::string_view)>& write) const {
    std::vector<Worker> workers(layout_.threads);
    std::vector<Format> formats(layout_.threads, format);
    const std::span<const Place> places = placesOf(input);
    const auto formatBlock = [&](std::size_t i, unsigned number) {
      Worker& worker = workers[number];
      worker.text.clear();
      visitRows(places[i], worker, [&](const Row& row) { formats[number](row, worker.text); });
    };
    parallelThenInOrder(places.size(), layout_.threads, formatBlock,
                        [&](std::size_t, unsigned number) { write(workers[number].text); });
  }

  /// Calls `edit(block)` on all threads, and keeps what it makes of the rows' cells. The first hits
  /// follow, so their error rates are to be estimated afterwards.
  void change(const std::function<void(Block&)>& edit) {
    std::vector<Worker> workers(layout_.threads);
    parallelFor(places_.size(), layout_.threads, [&](std::size_t i, unsigned number) {
      Worker& worker = workers[number];
      spool_.load(places_[i].stored, worker.block, worker.bytes);
      edit(worker.block);
      store(places_[i], worker);
    });
  }

 private:
  // A block then gives about a megabyte of idXML.
  static constexpr std::size_t kOccurrencesPerBlock = 20'000;
  static constexpr std::size_t kOccurrencesPerMatch = 20;

  struct Place {
    std::size_t input = 0;
    std::size_t first_row = 0;
    Spool::Block stored{};
  };

  /// It keeps its memory from one block to the next.
  struct alignas(64) Worker {
    Block block;
    std::string bytes;
    std::string text;
  };

  [[nodiscard]] std::span<const Place> placesOf(std::size_t input) const {
    if (input == kEveryInput) return places_;
    return std::ranges::equal_range(places_, input, {}, &Place::input);
  }

  void store(Place& place, Worker& worker) {
    for (std::size_t row = place.first_row; Matches & matches : worker.block.matches) {
      first_hits_[row++] = first_of_(matches.front());
      matches.resize(std::min(matches.size(), layout_.depth));
    }
    if (layout_.depth > 0) place.stored = spool_.store(worker.block, worker.text);
  }

  template <typename Visit>
  void visitRows(const Place& place, Worker& worker, Visit&& visit) const {
    Block& block = worker.block;
    spool_.load(place.stored, block, worker.bytes);
    for (std::size_t i = 0, row = place.first_row; i < block.numbers.size(); ++i, ++row) {
      visit(Row{place.input, block.numbers[i], row, block.spectra[i], block.matches[i],
                first_hits_[row]});
    }
  }

  Spool& spool_;
  TableLayout layout_;
  std::function<First(const AnyMatch&)> first_of_;
  std::function<std::size_t(const AnyMatch&)> occurrences_of_;
  /// A deque grows without a second copy of all that it holds.
  std::deque<First> first_hits_;
  std::vector<Place> places_;
  std::vector<Input> inputs_;
  std::size_t finished_inputs_ = 0;
  std::size_t next_number_ = 0;
};

template <typename AnyMatch, typename First>
void MatchTable<AnyMatch, First>::add(const FilePart& part,
                                      std::span<const PreparedSpectrum> spectra,
                                      std::vector<Matches> lists) {
  inputs_.resize(part.file + 1);
  Input& input = inputs_.back();
  input.counts += part.counts;
  const std::size_t first_place = places_.size();
  // For each new block, the spectra that it holds.
  std::vector<std::vector<std::size_t>> members;
  std::size_t rows = first_hits_.size();
  for (std::size_t i = 0, size = kOccurrencesPerBlock; i < spectra.size(); ++i) {
    input.stated_charges.insert(spectra[i].charges.begin(), spectra[i].charges.end());
    if (lists[i].empty()) continue;
    if (size >= kOccurrencesPerBlock) {
      places_.push_back({part.file, rows});
      members.emplace_back();
      size = 0;
    }
    ++rows;
    members.back().push_back(i);
    input.matches += lists[i].size();
    for (const AnyMatch& match : lists[i]) size += kOccurrencesPerMatch + occurrences_of_(match);
  }
  first_hits_.resize(rows);

  std::vector<Worker> workers(layout_.threads);
  parallelFor(members.size(), layout_.threads, [&](std::size_t index, unsigned number) {
    Place& place = places_[first_place + index];
    Block& block = workers[number].block = {};
    for (std::size_t row = place.first_row; const std::size_t i : members[index]) {
      const bool is_in_sample = row % TableLayout::strideAt(row) == 0;
      const bool keeps_peaks = layout_.peaks == TableLayout::Peaks::kOfAll ||
                               (layout_.peaks == TableLayout::Peaks::kOfSome && is_in_sample);
      block.numbers.push_back(next_number_ + i);
      block.spectra.push_back({spectra[i], {}});
      if (keeps_peaks) block.spectra.back().peaks = spectra[i].peaks;
      block.matches.push_back(std::move(lists[i]));
      ++row;
    }
    store(place, workers[number]);
  });
  next_number_ = part.is_last ? 0 : next_number_ + spectra.size();
  finished_inputs_ += part.is_last ? 1 : 0;
}

}  // namespace prefilter
