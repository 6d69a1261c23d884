#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/spool.h"
#include "identify/rank/matches.h"
#include "identify/summary.h"

namespace prefilter {

/// A spectrum with its matches, after the last spectrum was searched.
struct SpectrumMatches {
  /// Which input it is from, and its place among that input's searched spectra. Both count from 0.
  std::size_t input = 0;
  std::size_t number = 0;
  /// With peaks only if the store was to keep them.
  const PreparedSpectrum& spectrum;
  /// Best first, and never empty.
  std::span<const Match> matches;
  /// One for each match.
  std::span<const PeptideDescription> peptides;
  const FirstHit& first_hit;
  /// False without decoys.
  bool has_error_rates = false;
  /// True of a few thousand spectra, evenly spaced over all inputs. Peaks::kOfSome keeps theirs.
  bool is_in_even_sample = false;

  /// Null for a match that has none. Only first hits do.
  [[nodiscard]] const FirstHit* errorRatesOf(std::size_t match) const {
    return match == 0 && has_error_rates ? &first_hit : nullptr;
  }
};

/// Holds a search's matches on disk until their error rates are known. They take a quarter of the
/// room of their idXML, and all threads can read them back. Throws CannotWrite.
class MatchStore {
 public:
  enum class Peaks {
    kOfNone,
    /// Of the first 4,096 spectra with a match, and then of 2,048 for each doubling of their
    /// number.
    kOfSome,
    kOfAll,
  };
  using Visit = std::function<void(const SpectrumMatches&)>;

  /// Keeps the first `depth` matches of each spectrum, in a nameless file beside `path`.
  MatchStore(const std::string& path, const SearchSpace& space, unsigned threads, std::size_t depth,
             Peaks peaks)
      : space_(space), threads_(threads), depth_(depth), peaks_(peaks), spool_(path) {}

  /// Takes the results in order.
  void add(const Results& results);

  /// Only the spectra of these can be read back.
  [[nodiscard]] std::size_t finishedInputs() const { return inputs_.size() - 1; }
  /// All that the spectra of the finished inputs state, ascending.
  [[nodiscard]] std::span<const int> statedCharges() const { return finished_charges_; }

  /// Visits an input's spectra that have a match, in order, with at most `depth` matches each.
  void forEach(std::size_t input, const Summary& summary, std::size_t depth,
               const Visit& visit) const;

  /// The same with all matches, on all threads. `format` appends to the text of a block of spectra,
  /// and `write` takes those texts in order.
  void format(std::size_t input, const Summary& summary,
              const std::function<void(const SpectrumMatches&, std::string&)>& format,
              const std::function<void(std::string_view)>& write) const;

 private:
  struct Block {
    std::uint64_t begin = 0;
    std::size_t bytes = 0;
  };
  class Reader;

  [[nodiscard]] bool keepsPeaksOf(std::size_t first_hit) const;

  const SearchSpace& space_;
  unsigned threads_;
  std::size_t depth_;
  Peaks peaks_;
  Spool spool_;
  std::uint64_t bytes_ = 0;
  std::size_t first_hits_ = 0;
  std::size_t spectra_of_input_ = 0;
  /// The last is the one being added to.
  std::vector<std::vector<Block>> inputs_{1};
  std::vector<int> charges_;
  std::vector<int> finished_charges_;
};

}  // namespace prefilter
