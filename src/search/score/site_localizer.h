#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "matches/match.h"
#include "peptides/digestion.h"
#include "search/score/match_scorer.h"

namespace prefilter {

/// Scores every arrangement of a peptide's variable modifications, also those that were no
/// candidates. It holds scratch memory, so each thread needs its own.
class SiteLocalizer {
 public:
  /// It gives up on a peptide that has more.
  static constexpr std::size_t kMostArrangements = 10'000;

  SiteLocalizer(const SearchSpace& space, const SearchMethod& method)
      : space_(space), method_(method), protease_(proteaseOf(space)) {}

  /// Each site that could have one of the peptide's variable modifications, in their order.
  /// Modifications of one mass count as one, such as phosphate on S, T and Y.
  std::vector<SiteProbability> localize(const PreparedSpectrum& spectrum, const Peptide& peptide);

 private:
  /// A modification at a site.
  struct Option {
    std::uint16_t site;
    Symbol symbol;
    Mass delta;
  };

  void listOptions(const Peptide& peptide);
  /// Whether the option would keep the enzyme from a cut that the peptide needs.
  bool blocksAnEnd(Option option, const Peptide& peptide);
  /// Adds each way to place the modifications from `next` on. False if there are too many.
  bool arrange(std::size_t next);

  const SearchSpace& space_;
  const SearchMethod& method_;
  Protease protease_;
  std::optional<MatchScorer> scorer_;
  /// The peptide without its variable modifications, and their masses, ascending.
  std::vector<Symbol> bare_;
  std::vector<Mass> deltas_;
  std::vector<Option> options_;
  /// One option for each of `deltas_`. `arrangements_` has one such list after another.
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> arrangements_;
  std::size_t steps_ = 0;
};

}  // namespace prefilter
