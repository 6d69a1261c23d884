// The inputs of the second stage's score, as plain data that can be copied to a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>

#include "base/mass.h"
#include "kernels/shared/match_model.h"
#include "kernels/shared/row_rule.h"

namespace prefilter {

/// Where a shift may lie: a bit for each letter's unmodified residues, and one for the first
/// residue, whatever it is.
using SiteSet = std::uint32_t;
inline constexpr SiteSet kFirstResidue = SiteSet{1} << 31;
/// Takes the last residue out of the set.
inline constexpr SiteSet kNotLastResidue = SiteSet{1} << 30;
/// On any residue, or on none, if the ions fit better without it.
inline constexpr SiteSet kAnySite = std::numeric_limits<SiteSet>::max();

struct SymbolTraits {
  double daltons = 0;
  /// The part of them that a collision may knock off.
  double labile_daltons = 0;
  /// Empty for a modified residue.
  SiteSet site = 0;
  /// Of a cleavage after it. kMatch stands for none.
  Cue cue_after = Cue::kMatch;
  bool is_proline = false;
  bool is_basic = false;
  bool is_variable = false;
  bool loses_phosphoric_acid = false;
};

/// What holds for all matches of a search.
struct MatchRule {
  CueValues weights;
  Tolerance tolerance;
  std::array<SymbolTraits, std::tuple_size_v<SymbolMasses>> traits{};
  bool has_labile_symbols = false;
};

/// The ion series to look for in a spectrum. A peak that two could explain goes to the first.
struct SeriesList {
  struct Series {
    /// What the m/z of a singly charged ion is beyond its symbols.
    double offset = 0;
    Terminus terminus = kNTerminus;
    /// Electrons break a backbone nearly anywhere, where collisions prefer some residues.
    bool has_preferences = false;
  };

  std::array<Series, RowRule::kMostSeries> series{};
  std::size_t count = 0;
};

/// One way in which a peptide can explain a precursor.
struct Hypothesis {
  /// The daltons that the ions with the site have beyond their symbols.
  double shift = 0;
  /// Empty if there is no shift to place.
  SiteSet sites = 0;
  /// The logarithm of the odds against a plain peptide with an exact precursor, before any ion is
  /// seen.
  float prior = 0;
  /// 0 if it is unknown.
  int charge = 0;
  int missed_cleavages = 0;
};

}  // namespace prefilter
