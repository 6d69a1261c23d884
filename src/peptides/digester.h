#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "peptides/chemistry.h"

namespace prefilter {

inline constexpr int kLongestPeptide = 255;

/// How many of a peptide's ends must be cuts of the enzyme or ends of the chain.
enum class Specificity { kNone, kSemi, kFull };

struct DigestionOptions {
  Specificity specificity = Specificity::kFull;
  /// Without effect for Specificity::kNone.
  std::size_t missed_cleavages = 2;
  std::size_t min_length = 7;
  std::size_t max_length = 40;
  /// Also start each chain after its initial methionine, which cells often remove.
  bool clip_methionine = false;
};

/// Cuts chains into peptides, at a constant cost for each residue. It holds scratch memory, so each
/// thread needs its own.
class Digester {
 public:
  /// Counted from the start of the chain.
  using Offset = std::uint32_t;

  /// The peptides that begin at one residue.
  struct Start {
    Offset begin = 0;
    bool is_protein_terminus = false;
    /// Ascending, and never empty.
    std::span<const Offset> ends;
  };

  Digester(const CleavageRule& rule, const DigestionOptions& options)
      : rule_(rule), options_(options) {}

  /// Calls `visit(start)` for each residue at which peptides begin. `chain` must follow a
  /// kChainEnd.
  template <typename Visit>
  void digest(std::string_view chain, Visit visit) {
    findCuts(chain);
    const bool is_clipped = options_.clip_methionine && chain[0] == 'M';
    // The first cuts after `begin`, that end a long enough peptide, and that end one too long.
    std::size_t next = 0;
    std::size_t first = 0;
    std::size_t beyond = 0;
    for (Offset begin = 0; begin + options_.min_length <= chain.size(); ++begin) {
      const bool is_terminus = begin == 0 || (begin == 1 && is_clipped);
      const bool is_cut = cuts_[next] == begin;
      next += is_cut ? 1 : 0;
      const bool is_specific = is_terminus || is_cut;
      if (!is_specific && options_.specificity == Specificity::kFull) continue;

      const std::size_t shortest = begin + options_.min_length;
      const std::size_t longest = std::min(begin + options_.max_length, farthestEnd(next));
      while (cuts_[first] < shortest) ++first;
      while (beyond < cuts_.size() && cuts_[beyond] <= longest) ++beyond;
      if (is_specific && options_.specificity == Specificity::kSemi) {
        if (shortest <= longest) visit(Start{begin, is_terminus, everyEnd(shortest, longest)});
      } else if (first < beyond) {
        visit(Start{begin, is_terminus, {&cuts_[first], beyond - first}});
      }
    }
  }

 private:
  void findCuts(std::string_view chain) {
    cuts_.clear();
    for (Offset i = 1; i < chain.size(); ++i) {
      if (options_.specificity == Specificity::kNone || rule_.cutsBefore(&chain[i])) {
        cuts_.push_back(i);
      }
    }
    cuts_.push_back(static_cast<Offset>(chain.size()));
  }

  std::span<const Offset> everyEnd(std::size_t first, std::size_t last) {
    ends_.resize(last + 1 - first);
    std::iota(ends_.begin(), ends_.end(), static_cast<Offset>(first));
    return ends_;
  }

  /// How far the missed cleavages allow a peptide to run, if this is the first cut within it.
  [[nodiscard]] std::size_t farthestEnd(std::size_t cut) const {
    if (options_.specificity == Specificity::kNone) return cuts_.back();
    return cuts_[std::min(cut + options_.missed_cleavages, cuts_.size() - 1)];
  }

  const CleavageRule& rule_;
  DigestionOptions options_;
  /// Ascending, with the chain's end but not its start. Without an enzyme every bond is one.
  std::vector<Offset> cuts_;
  std::vector<Offset> ends_;
};

}  // namespace prefilter
