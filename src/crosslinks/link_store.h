#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/spool.h"
#include "crosslinks/link_match.h"
#include "crosslinks/linkable_peptides.h"

namespace prefilter {

/// Holds the matches of a cross-link search on disk until their error rates are known, so that its
/// memory hardly grows with the spectra. Throws CannotWrite.
class LinkStore {
 public:
  using Visit = std::function<void(const LinkedSpectrum&)>;
  using Format = std::function<void(const LinkedSpectrum&, std::string& text, unsigned worker)>;

  /// Its file is nameless, and lies beside `path`.
  LinkStore(const std::string& path, const LinkablePeptides& peptides, unsigned threads)
      : peptides_(peptides), threads_(threads), spool_(path) {}

  /// Takes the spectra that have a match, in the order of the inputs.
  void add(std::size_t file, const SpectrumHeader& header, std::span<const LinkMatch> matches);

  [[nodiscard]] std::size_t size() const { return first_links_.size(); }
  [[nodiscard]] std::uint64_t matchCount() const { return match_count_; }
  /// One for each spectrum. Spectra are read back with the error rates that these have then.
  [[nodiscard]] FirstLinks& firstLinks() { return first_links_; }
  [[nodiscard]] const FirstLinks& firstLinks() const { return first_links_; }

  /// Visits the spectra in order: those of one input, or else of all.
  void forEach(const Visit& visit, std::optional<std::size_t> input = std::nullopt) const;
  /// The same on all threads. `format` appends to the text of a block of spectra, and `write` takes
  /// those texts in order.
  void format(const Format& format, const std::function<void(std::string_view)>& write,
              std::optional<std::size_t> input) const;

 private:
  struct Block {
    std::size_t file = 0;
    std::size_t first_number = 0;
    std::uint64_t begin = 0;
    std::size_t bytes = 0;
    /// Of its matches' peptides in the proteins.
    std::size_t occurrences = 0;
  };

  [[nodiscard]] std::span<const Block> blocksOf(std::optional<std::size_t> input) const;
  void read(const Block& block, const Visit& visit) const;

  const LinkablePeptides& peptides_;
  unsigned threads_;
  Spool spool_;
  std::vector<Block> blocks_;
  FirstLinks first_links_;
  std::uint64_t match_count_ = 0;
};

}  // namespace prefilter
