// Finds the mass shifts that many of a run's first hits share, and what modifications they are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "learn/peak_signs.h"
#include "matches/match.h"
#include "peptides/search_space.h"
#include "search/method.h"
#include "statistics/error_rates.h"

namespace prefilter {

/// Where a shift lies.
struct ShiftSite {
  /// As in UniMod's names: "C", "N-term Q" or "Protein N-term". "none" if it fell off and has no
  /// name.
  std::string place;
  /// Without a name if the shift has none. Fixed if it is nearly always there and has no rival.
  Modification modification;
  /// About how many spectra have the shift here.
  std::size_t spectra = 0;
  /// And how many have such a site without it.
  std::size_t plain_spectra = 0;
  /// Whether those are too few to be searched for.
  bool is_nearly_always_there = false;
  /// The name of the fixed modification or channel's label that it stands in place of, if any.
  std::string replaces{};
  /// Whether it does so too often for that one to stay fixed.
  bool overturns_fixed = false;

  /// Whether the shift is only the lack of that fixed modification.
  [[nodiscard]] bool isBare() const { return !replaces.empty() && modification.name.empty(); }
};

struct FrequentShift {
  /// The mean of what was measured, less the precursor error that unshifted hits have.
  double daltons = 0;
  /// UniMod's, as in "missing Carbamidomethyl", or empty. Those of equal mass at different sites
  /// are joined by ';'.
  std::string name;
  /// The commonest first. Never empty.
  std::vector<ShiftSite> sites;
  std::size_t spectra = 0;
  /// Distinct sequences.
  std::size_t peptides = 0;
};

/// Gathers first hits. Past a limit it keeps half of them, then a quarter, and so on. Their content
/// decides which, so that their order does not.
class ShiftDiscovery {
 public:
  /// What a first hit says about a shift.
  struct Observation {
    /// Its place among the run's first hits.
    std::size_t number = 0;
    /// Of the spectrum and its score.
    std::uint64_t hash = 0;
    /// 0 for an unshifted hit.
    double shift = 0;
    /// Of the precursor.
    double daltons = 0;
    std::string_view residues;
    bool starts_protein = false;
    bool ends_protein = false;
    /// For each residue, and last that the shift fell off, from the ions alone.
    std::vector<float> site_probabilities{};
    /// What a few residues more or less at either end would weigh.
    std::vector<float> other_stretches{};
    /// Whether the ions rule out that an isotope error is part of the shift.
    bool is_exact = false;
  };

  /// `catalogue` has the modifications to name shifts by, the preferred ones first.
  ShiftDiscovery(const SearchSpace& space, const SearchMethod& method,
                 std::span<const Modification> catalogue, std::size_t most_observations = 50'000)
      : space_(space),
        method_(method),
        catalogue_(catalogue),
        most_observations_(most_observations) {}

  /// `first_number` is that of the first of these spectra that has a match.
  void add(std::span<const PreparedSpectrum> spectra, std::span<const MatchList> matches,
           std::size_t first_number);

  /// The commonest first. Isotope errors, missed cleavages, lost residues and sums of commoner
  /// shifts are left out.
  [[nodiscard]] std::vector<FrequentShift> frequentShifts(const FirstHits& first_hits,
                                                          Reporter reporter) const;

 private:
  const SearchSpace& space_;
  const SearchMethod& method_;
  std::span<const Modification> catalogue_;
  std::size_t most_observations_;
  std::size_t stride_ = 1;
  std::vector<Observation> observations_;
};

/// The settings of the search that looks for shifts.
Settings discoverySettings(Settings settings, const Chemistry& chemistry);

/// The shifts that are chemical labels, with only these sites: a terminus of many peptides, or a
/// residue that often has the same label as a terminus in `earlier`.
std::vector<FrequentShift> labelsAmong(std::span<const FrequentShift> shifts,
                                       std::span<const FrequentShift> earlier);

/// `chemistry` with the shifts that have names. A fixed modification that many of its sites lack
/// becomes variable, and one that nearly all lack is left out. Any other keeps its rivals out.
/// Channels that many peptides fit none of become variable labels. `declared` is what it stands
/// for.
ChemistryOptions withShifts(ChemistryOptions chemistry, std::vector<Modification> declared,
                            std::span<const FrequentShift> shifts);

/// Changes a search in the same way, the commonest shift first, as long as it grows no more than
/// eightfold, and not past `most_peptides`.
void addModifications(std::span<const FrequentShift> shifts, Settings& settings, SearchSpace& space,
                      double most_peptides = std::numeric_limits<double>::infinity());

}  // namespace prefilter
