#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "matches/match.h"
#include "peptides/chemistry/fragments.h"
#include "spectra/fragment_options.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// Matches ions to peaks by their exact masses, where the engines compare bins. It holds scratch
/// memory, so each thread needs its own.
class FragmentMatcher {
 public:
  FragmentMatcher(const FragmentIons& ions, const FragmentOptions& options)
      : ions_(ions), options_(options) {}

  /// Its peaks must ascend by m/z, and outlive the calls of match().
  void setSpectrum(const PreparedSpectrum& spectrum);

  /// A `shift` other than 0 is an unknown modification, in daltons. It is put on the one residue
  /// where it explains the most ions that do not match without it.
  FragmentMatches match(std::span<const Symbol> symbols, double shift);

 private:
  struct Ion {
    const WeightedPeak* peak = nullptr;
    double mz = 0;
    bool is_shifted = false;
  };

  void matchSeries(std::span<const Symbol> symbols, IonType type, double shift);
  [[nodiscard]] const WeightedPeak* strongestNear(double mz, std::size_t& cursor) const;
  [[nodiscard]] std::size_t sourceOf(const WeightedPeak& peak) const;
  [[nodiscard]] std::size_t bestSite(std::size_t bonds) const;
  FragmentMatches summarize(std::size_t bonds, std::size_t site);

  FragmentIons ions_;
  const FragmentOptions& options_;
  std::span<const IonType> ion_types_;
  std::span<const WeightedPeak> peaks_;
  double total_intensity_ = 0;
  double highest_intensity_ = 0;
  /// One series after another, each from its lightest ion.
  std::vector<Ion> series_;
  /// By peak, the last peptide that explained it, so that it counts once for each.
  std::vector<std::size_t> explained_by_;
  std::size_t peptide_number_ = 0;
};

}  // namespace prefilter
