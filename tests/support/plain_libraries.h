// For comparing the two cores of the mzML reader.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "read/mzml/plain_core.h"
#include "read/openms/openms_libraries.h"

namespace prefilter::test {

/// As the Python package has them: OpenMS's, but for the core.
inline const MzMLLibraries& plainLibraries() {
  static const struct : OpenMsLibraries {
    [[nodiscard]] std::unique_ptr<MzMLCore> makeCore(bool reads_surveys) const override {
      return makePlainCore(reads_surveys);
    }
  } kLibraries{};
  return kLibraries;
}

/// OpenMS 2.6 may miss the last bit when it parses a number.
inline bool isSameButForLastBits(const Spectrum& a, const Spectrum& b) {
  const auto isNear = [](double x, double y) { return std::abs(x - y) <= 1e-14 * std::abs(x); };
  const auto facts = [](const Spectrum& s) {
    return std::make_tuple(s.native_id, s.position, s.charges, s.activation, s.stated_resolution,
                           s.isolation_windows.size(), s.inverse_mobility, s.is_negative);
  };
  const auto bits = [](const Peak& peak) {
    return std::pair(std::bit_cast<std::uint64_t>(peak.mz), std::bit_cast<int>(peak.intensity));
  };
  return facts(a) == facts(b) && isNear(a.retention_time, b.retention_time) &&
         isNear(a.precursor_mz, b.precursor_mz) &&
         std::ranges::equal(a.peaks, b.peaks, {}, bits, bits);
}

}  // namespace prefilter::test
