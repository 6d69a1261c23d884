#pragma once

#include <QString>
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
  using Text = std::u16string_view;

  void beginPrecursor() { windows_.emplace_back(); }

  void read(Text accession, Text value) {
    if (windows_.empty()) return;
    if (accession == u"MS:1000827") windows_.back().target = toNumber(value);
    if (accession == u"MS:1000828") windows_.back().below = toNumber(value);
    if (accession == u"MS:1000829") windows_.back().above = toNumber(value);
    const auto isIn = [&](const auto& terms) { return std::ranges::count(terms, accession) > 0; };
    collision_ = collision_ || isIn(kCollisionTerms) || isIn(kCombinedTerms);
    electron_ = electron_ || isIn(kElectronTerms) || isIn(kCombinedTerms);
  }

  void addTo(Spectrum& spectrum) const {
    spectrum.activation = static_cast<Activation>((collision_ ? 1 : 0) + (electron_ ? 2 : 0));
    for (const auto [target, below, above] : windows_) {
      if (target > 0 && below + above > 0) {
        spectrum.isolation_windows.push_back({target - below, target + above});
      }
    }
  }

 private:
  struct Window {
    double target = 0;
    double below = 0;
    double above = 0;
  };

  static constexpr std::array<Text, 8> kCollisionTerms{u"MS:1000133", u"MS:1000422", u"MS:1000433",
                                                       u"MS:1000599", u"MS:1002472", u"MS:1002481",
                                                       u"MS:1002678", u"MS:1002679"};
  static constexpr std::array<Text, 3> kElectronTerms{u"MS:1000250", u"MS:1000598", u"MS:1003294"};
  static constexpr std::array<Text, 2> kCombinedTerms{u"MS:1002631", u"MS:1003182"};

  static double toNumber(Text text) {
    return QString::fromUtf16(text.data(), static_cast<int>(text.size())).toDouble();
  }

  std::vector<Window> windows_;
  bool collision_ = false;
  bool electron_ = false;
};

}  // namespace prefilter
