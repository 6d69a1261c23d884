#pragma once

#include <span>
#include <vector>

#include "candidates/chemistry.h"
#include "common/mass.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// The series that an activation mainly gives, ascending. None if it is unknown.
std::span<const IonType> mainIonTypesOf(Activation activation);

/// All lists of ion types are ascending and distinct.
struct FragmentOptions {
  Tolerance tolerance;
  std::vector<IonType> ion_types{IonType::kB, IonType::kY};
  /// Leaves `ion_types` to the spectra whose activation is unknown.
  bool by_activation = false;

  [[nodiscard]] std::span<const IonType> ionTypesFor(Activation activation) const;
  /// Those that any spectrum may be searched with.
  [[nodiscard]] std::vector<IonType> everyIonType() const;
};

}  // namespace prefilter
