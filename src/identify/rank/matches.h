// From a spectrum's candidates to its matches, with their features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "identify/batch.h"
#include "identify/method.h"
#include "identify/rank/fragment_matcher.h"
#include "identify/rank/site_localizer.h"
#include "peptides/peptide_description.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"

namespace prefilter {

/// A candidate, and how it fits its spectrum.
struct Match {
  Peptide peptide;
  Spelling spelling;
  double score = 0;
  int missed_cleavages = 0;
  PrecursorFit precursor;
  /// The daltons that the precursor has beyond the peptide and its isotope error, as an unknown
  /// modification would add them. 0 within the plain closed window.
  double shift = 0;
  /// The residue that most probably has the shift, counted from 0. None if no ion has it.
  std::optional<std::uint8_t> shift_site;
  /// Only the calibrated score knows it.
  std::optional<float> site_probability;
  FragmentMatches fragments;
  /// Never negative. The next hit need not be a reported one.
  double gap_to_next = 0;
  /// Only a first hit with variable modifications has them.
  std::vector<SiteProbability> sites;

  /// Whether the plain closed window lacks it: it has a shift, is co-isolated, or is beyond the
  /// tolerance. Such hits are more often false.
  [[nodiscard]] bool isShifted() const {
    return shift != 0 || precursor.is_coisolated ||
           (!precursor.within_tolerance && precursor.mass_difference != 0);
  }
};

/// Best first.
using MatchList = std::vector<Match>;

/// The spectra of a part of a file, each with its matches.
struct Results {
  FilePart part;
  /// Counts the searched spectra of all files, from 0.
  std::size_t first_number = 0;
  std::span<const PreparedSpectrum> spectra;
  std::vector<MatchList> matches{};
};

/// Rescores the candidates in place, if the score has a second stage that they have not been
/// through, and returns the matches to report for each spectrum. They point into `peptides` and
/// `space`.
std::vector<MatchList> rankCandidates(std::span<const PreparedSpectrum> spectra,
                                      std::span<HitList> candidates, bool are_rescored,
                                      const PeptideTable& peptides, const SearchSpace& space,
                                      const SearchMethod& method);

}  // namespace prefilter
