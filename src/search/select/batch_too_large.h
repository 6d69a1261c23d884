#pragma once

#include <cstddef>
#include <exception>

namespace prefilter {

/// What becomes of a batch whose hits lie in more places than the host budget has room for, as
/// among many strains. That shows only once they are found.
enum class Oversize { kTaken, kRefused };

struct BatchTooLarge : std::exception {
  explicit BatchTooLarge(std::size_t spectra) : fitting_spectra(spectra) {}

  /// An estimate, which may be 0.
  std::size_t fitting_spectra;
};

}  // namespace prefilter
