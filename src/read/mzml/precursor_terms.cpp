#include "read/mzml/precursor_terms.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <limits>
#include <utility>

#include "read/slicer.h"

namespace prefilter {
namespace {

// All that heat the ion, and so give b and y ions.
constexpr std::array kCollisionTerms{
    1000133,  // CID
    1000135,  // post-source decay
    1000136,  // surface-induced dissociation
    1000242,  // blackbody infrared radiative dissociation
    1000262,  // infrared multiphoton dissociation
    1000282,  // sustained off-resonance irradiation
    1000422,  // beam-type CID, or HCD
    1000433,  // low-energy CID
    1000599,  // pulsed q dissociation
    1001880,  // in-source CID
    1002000,  // LIFT
    1002472,  // trap-type CID
    1002481,  // higher energy beam-type CID
    1002678,  // supplemental beam-type CID
    1002679,  // supplemental CID
};
constexpr std::array kElectronTerms{
    1000250,  // ECD
    1000598,  // ETD
    1003294,  // EAD
};
constexpr std::array kCombinedTerms{
    1002631,  // EThcD
    1003182,  // ETciD
};
constexpr std::array kOtherMethodTerms{
    1000134,  // plasma desorption
    1000435,  // photodissociation
    1003246,  // UVPD
    1003247,  // NETD
};

constexpr int kObsoleteIsolationWidth = 1000023;

/// 0 if none is.
double firstPlausible(std::initializer_list<double> mzs) {
  const auto* const found = std::ranges::find_if(mzs, isPlausibleMz);
  return found == mzs.end() ? 0 : *found;
}

Precursor withMobilityOf(const Precursor& of_scan, Precursor ion) {
  for (const auto field :
       {&Precursor::inverse_mobility, &Precursor::drift_time, &Precursor::faims_voltage}) {
    if (!(ion.*field)) ion.*field = of_scan.*field;
  }
  return ion;
}

}  // namespace

void PrecursorTerms::readOfWindow(const CvTerm& term) {
  Window& window = windows_.back();
  const auto mz = [&] { return term.real().value_or(0); };
  switch (term.id) {
    case 1000827:  // isolation window target m/z
      window.target = mz();
      break;
    case 1000828:  // lower offset
      window.below = mz();
      break;
    case 1000829:  // upper offset
      window.above = mz();
      break;
    case 1000794:  // lower limit, obsolete
      window.limits.low = mz();
      break;
    case 1000793:  // upper limit, obsolete
      window.limits.high = mz();
      break;
    case kObsoleteIsolationWidth:
      if (window.below + window.above == 0) window.below = window.above = mz() / 2;
      break;
    case 1003159:  // no isolation
      window.is_absent = true;
      break;
    default:
      break;
  }
}

void PrecursorTerms::readOfSelectedIon(const CvTerm& term) {
  Ion& ion = ions_.back();
  switch (term.id) {
    case 1003208:  // experimental precursor monoisotopic m/z
      ion.monoisotopic_mz = term.real().value_or(0);
      break;
    case 1002234:  // selected precursor m/z
    case 1000040:  // m/z, as in mzML 1.0
      ion.stated.mz = term.real().value_or(0);
      break;
    case 1000211:  // charge number, obsolete
      ion.stated.charges = {term.whole().value_or(0)};
      break;
    case kObsoleteIsolationWidth:
      readOfWindow(term);
      break;
    default:
      readMobility(term, ion.stated);
  }
}

void PrecursorTerms::readOfActivation(const CvTerm& term) {
  by_collision_ = by_collision_ || term.isIn(kCollisionTerms) || term.isIn(kCombinedTerms);
  by_electrons_ = by_electrons_ || term.isIn(kElectronTerms) || term.isIn(kCombinedTerms);
  by_other_method_ = by_other_method_ || term.isIn(kOtherMethodTerms);
}

double PrecursorTerms::Window::centre() const {
  return firstPlausible(
      {target, limits.low > 0 && limits.high > limits.low ? (limits.low + limits.high) / 2 : 0});
}

std::optional<MzRange> PrecursorTerms::Window::range(double ion_mz) const {
  const double middle = firstPlausible({target, ion_mz});
  if (middle > 0 && below >= 0 && above >= 0 && isPlausibleMz(below + above)) {
    return MzRange{middle - below, middle + above};
  }
  if (isPlausibleMz(limits.low) && isPlausibleMz(limits.high) && limits.low < limits.high)
    return limits;
  if (is_absent) return MzRange{0, std::numeric_limits<float>::max()};
  return std::nullopt;
}

void PrecursorTerms::addTo(Spectrum& spectrum, std::span<const Precursor> selected,
                           const Precursor& of_scan) const {
  spectrum.activation = static_cast<Activation>((by_collision_ ? 1 : 0) + (by_electrons_ ? 2 : 0));
  spectrum.has_other_activation = by_other_method_;
  spectrum.setPrecursor(of_scan);

  std::vector<double> first_ions(windows_.size(), 0);
  for (std::size_t w = 0, i = 0; w < windows_.size(); ++w) {
    const auto add = [&](Precursor ion) {
      first_ions[w] = firstPlausible({first_ions[w], ion.mz});
      addPrecursor(withMobilityOf(of_scan, std::move(ion)), spectrum);
    };
    const std::size_t first = i;
    for (; i < ions_.size() && ions_[i].window == w; ++i) {
      Precursor ion = ions_[i].stated;
      ion.mz = firstPlausible({ions_[i].monoisotopic_mz, selected[i].mz, ion.mz,
                               i == first ? windows_[w].centre() : 0});
      if (!selected[i].charges.empty()) ion.charges = selected[i].charges;
      add(std::move(ion));
    }
    // A window that only states the second step of an activation is no further precursor.
    const auto holdsPrecursor = [&](MzRange r) {
      return r.low <= spectrum.precursor_mz && spectrum.precursor_mz <= r.high;
    };
    const std::optional<MzRange> range = windows_[w].range(0);
    if (i == first && !(spectrum.hasPrecursor() && range && holdsPrecursor(*range)))
      add({.mz = windows_[w].centre()});
  }
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    if (const auto range =
            windows_[w].range(firstPlausible({first_ions[w], spectrum.precursor_mz}))) {
      spectrum.isolation_windows.push_back(*range);
    }
  }
}

}  // namespace prefilter
