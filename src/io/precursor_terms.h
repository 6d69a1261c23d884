#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "spectra/spectrum.h"

namespace prefilter {

/// Collects what one mzML spectrum says of its isolation windows and its activation. OpenMS 2.6
/// does not know EThcD and its kin.
class PrecursorTerms {
 public:
  void beginPrecursor() { windows_.emplace_back(); }

  /// Where the value of that term of the last window goes, or null if it is not needed.
  double* partOfWindow(std::string_view accession) {
    if (accession == "MS:1000827") return &windows_.back().target;
    if (accession == "MS:1000828") return &windows_.back().below;
    if (accession == "MS:1000829") return &windows_.back().above;
    return nullptr;
  }

  void readOfActivation(std::string_view accession) {
    const auto isIn = [&](const auto& terms) { return std::ranges::count(terms, accession) > 0; };
    collision_ = collision_ || isIn(kCollisionTerms) || isIn(kCombinedTerms);
    electron_ = electron_ || isIn(kElectronTerms) || isIn(kCombinedTerms);
  }

  /// The m/z that the first window aims at, or 0.
  [[nodiscard]] double target() const { return windows_.empty() ? 0 : windows_.front().target; }

  /// A window without a target lies around the spectrum's precursor.
  void addTo(Spectrum& spectrum) const {
    spectrum.activation = static_cast<Activation>((collision_ ? 1 : 0) + (electron_ ? 2 : 0));
    for (const auto [target, below, above] : windows_) {
      const double centre = isPlausibleMz(target) ? target : spectrum.precursor_mz;
      if (centre > 0 && below >= 0 && above >= 0 && isPlausibleMz(below + above)) {
        spectrum.isolation_windows.push_back({centre - below, centre + above});
      }
    }
  }

 private:
  struct Window {
    double target = 0;
    double below = 0;
    double above = 0;
  };

  static constexpr std::array<std::string_view, 8> kCollisionTerms{
      "MS:1000133",  // CID
      "MS:1000422",  // beam-type CID, or HCD
      "MS:1000433",  // low-energy CID
      "MS:1000599",  // pulsed q dissociation
      "MS:1002472",  // trap-type CID
      "MS:1002481",  // higher energy beam-type CID
      "MS:1002678",  // supplemental beam-type CID
      "MS:1002679",  // supplemental CID
  };
  static constexpr std::array<std::string_view, 3> kElectronTerms{
      "MS:1000250",  // ECD
      "MS:1000598",  // ETD
      "MS:1003294",  // EAD
  };
  static constexpr std::array<std::string_view, 2> kCombinedTerms{
      "MS:1002631",  // EThcD
      "MS:1003182",  // ETciD
  };

  std::vector<Window> windows_;
  bool collision_ = false;
  bool electron_ = false;
};

}  // namespace prefilter
