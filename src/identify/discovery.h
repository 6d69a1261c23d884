// Finds the mass shifts that many of a run's first hits share, and what modifications they are.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "identify/error_rates.h"
#include "identify/method.h"
#include "identify/rank/matches.h"
#include "peptides/search_space.h"

namespace prefilter {

/// Where a shift lies.
struct ShiftSite {
  /// As in UniMod's names: "C", "N-term Q" or "Protein N-term".
  std::string place;
  /// Without a name if the shift has none. Fixed if it is nearly always there and has no rival.
  Modification modification;
  /// About how many spectra have the shift here.
  std::size_t spectra = 0;
  bool is_nearly_always_there = false;
  /// The name of the fixed modification that it stands in place of, if any.
  std::string replaces{};
};

struct FrequentShift {
  /// The median of what was measured, less the precursor error that unshifted hits have.
  double daltons = 0;
  /// UniMod's, or empty. Those of equal mass at different sites are joined by ';'.
  std::string name;
  /// The commonest first. Never empty.
  std::vector<ShiftSite> sites;
  std::size_t spectra = 0;
  /// Distinct sequences.
  std::size_t peptides = 0;
};

/// Gathers first hits. Past a limit it keeps every second one, then every fourth, and so on.
class ShiftDiscovery {
 public:
  /// What a first hit says about a shift.
  struct Observation {
    /// Its place among the run's first hits.
    std::size_t number = 0;
    /// 0 for an unshifted hit.
    double shift = 0;
    /// Of the precursor.
    double daltons = 0;
    std::string_view residues;
    bool starts_protein = false;
    bool ends_protein = false;
    /// For each residue, from the ions alone.
    std::vector<float> site_probabilities{};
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
  void add(const Results& results, std::size_t first_number);

  /// The commonest first. Isotope errors, missed cleavages, lost residues and sums of commoner
  /// shifts are left out.
  [[nodiscard]] std::vector<FrequentShift> frequentShifts(const FirstHits& first_hits) const;

 private:
  const SearchSpace& space_;
  const SearchMethod& method_;
  std::span<const Modification> catalogue_;
  std::size_t most_observations_;
  std::size_t stride_ = 1;
  std::vector<Observation> observations_;
};

/// The settings of the search that looks for shifts.
Settings discoverySettings(Settings settings);

/// Whether the shift is on one terminus of nearly every peptide, as a chemical label is.
bool isTerminalLabel(const FrequentShift& shift);

/// `chemistry` with the shifts that have names, but for those that a fixed modification keeps out.
ChemistryOptions withShifts(ChemistryOptions chemistry, std::span<const FrequentShift> shifts);

/// Adds the shifts that have names to a search as modifications, the commonest first, as long as it
/// grows no more than eightfold.
void addModifications(std::span<const FrequentShift> shifts, Settings& settings,
                      SearchSpace& space);

}  // namespace prefilter
