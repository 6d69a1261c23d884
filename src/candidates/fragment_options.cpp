#include "candidates/fragment_options.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace prefilter {

std::span<const IonType> mainIonTypesOf(Activation activation) {
  using enum IonType;
  static constexpr std::array kOfCollision{kB, kY};
  static constexpr std::array kOfElectron{kC, kZ};
  static constexpr std::array kOfBoth{kB, kC, kY, kZ};
  switch (activation) {
    case Activation::kCollision:
      return kOfCollision;
    case Activation::kElectron:
      return kOfElectron;
    case Activation::kElectronAndCollision:
      return kOfBoth;
    case Activation::kUnknown:
      break;
  }
  return {};
}

std::span<const IonType> FragmentOptions::ionTypesFor(Activation activation) const {
  if (!by_activation || activation == Activation::kUnknown) return ion_types;
  return mainIonTypesOf(activation);
}

std::vector<IonType> FragmentOptions::everyIonType() const {
  std::vector<IonType> types;
  std::ranges::set_union(ion_types, ionTypesFor(Activation::kElectronAndCollision),
                         std::back_inserter(types));
  return types;
}

}  // namespace prefilter
