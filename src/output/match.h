#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "candidates/peptide_table.h"
#include "candidates/search_space.h"
#include "options/search_options.h"
#include "rescoring/fragment_matcher.h"
#include "spectra/precursor_windows.h"
#include "spectra/scoring.h"

namespace prefilter {

/// One place where a peptide lies in a protein.
struct Evidence {
  std::size_t protein = 0;
  /// Counted from 0.
  std::size_t start = 0;
  /// The neighbouring residues, or kChainEnd.
  char before = kChainEnd;
  char after = kChainEnd;
};

/// A hit with all that the outputs say about it.
struct Match {
  double score = 0;
  /// As the first target protein spells it, or else the first decoy.
  std::string_view residues;
  /// With modifications, in OpenMS's notation.
  std::string sequence;
  std::vector<Evidence> evidence;
  bool in_target = false;
  bool in_decoy = false;
  Mass mass = 0;
  int missed_cleavages = 0;
  PrecursorFit precursor;
  /// The daltons that the precursor has beyond the peptide and its isotope error, as an unknown
  /// modification would add them. 0 within the plain closed window.
  double shift = 0;
  FragmentMatches fragments;
  /// Never negative. The next hit need not be a reported one.
  double gap_to_next = 0;
};

/// Calls `visit(protein)` once for each protein of the match, however often the peptide is in it.
template <typename Visit>
void forEachProtein(const Match& match, Visit visit) {
  for (std::size_t i = 0; i < match.evidence.size(); ++i) {
    const std::size_t protein = match.evidence[i].protein;
    if (i == 0 || protein != match.evidence[i - 1].protein) visit(protein);
  }
}

/// Sets what a match says of the peptide alone: its spelling, places and labels.
void describePeptide(const SearchSpace& space, const Peptide& peptide, Match& match);

/// Turns an engine's hits into matches. It holds their memory, so each thread needs its own.
class MatchMaker {
 public:
  MatchMaker(const SearchSpace& space, const SearchOptions& options, const Scoring& scoring,
             const PrecursorWindows& windows)
      : space_(space),
        scoring_(scoring),
        windows_(windows),
        top_hits_(options.top_hits),
        allows_shifts_(options.precursor.allowsAnyShift()),
        matcher_(FragmentIons(space.chemistry, space.alphabet), options.fragment) {}

  /// The hits to report, of a list searched to the options' depth. Valid until the next call.
  std::span<const Match> describe(const Spectrum& spectrum, const HitList& hits,
                                  const PeptideTable& peptides);

 private:
  void preferShiftIfBetter(const Peptide& peptide, Match& match);

  const SearchSpace& space_;
  const Scoring& scoring_;
  const PrecursorWindows& windows_;
  std::size_t top_hits_;
  bool allows_shifts_;
  FragmentMatcher matcher_;
  std::vector<Match> matches_;
};

}  // namespace prefilter
