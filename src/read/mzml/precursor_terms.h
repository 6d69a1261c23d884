#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "read/mzml/mzml_terms.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// Collects what one mzML spectrum says of its precursors, beyond the m/z and the charges that
/// OpenMS reads. OpenMS 2.6 does not know EThcD and its kin, and no release knows the obsolete
/// terms.
class PrecursorTerms {
 public:
  void beginPrecursor() { windows_.emplace_back(); }
  void beginSelectedIon() { ions_.push_back({.window = windows_.size() - 1}); }
  [[nodiscard]] std::size_t size() const { return std::max(windows_.size(), ions_.size()); }

  void readOfWindow(const CvTerm& term);
  void readOfSelectedIon(const CvTerm& term);
  void readOfActivation(const CvTerm& term);

  /// `selected` is what OpenMS has read of each selected ion. `of_scan` has the mobility of those
  /// that state none.
  void addTo(Spectrum& spectrum, std::span<const Precursor> selected,
             const Precursor& of_scan) const;

 private:
  struct Window {
    double target = 0;
    double below = 0;
    double above = 0;
    MzRange limits;
    bool is_absent = false;

    /// 0 if it states none.
    [[nodiscard]] double centre() const;
    /// A window without a target lies around `ion_mz`.
    [[nodiscard]] std::optional<MzRange> range(double ion_mz) const;
  };

  struct Ion {
    std::size_t window = 0;
    double monoisotopic_mz = 0;
    /// What terms other than OpenMS's say, and the mobility.
    Precursor stated{};
  };

  std::vector<Window> windows_;
  std::vector<Ion> ions_;
  bool by_collision_ = false;
  bool by_electrons_ = false;
  bool by_other_method_ = false;
};

}  // namespace prefilter
