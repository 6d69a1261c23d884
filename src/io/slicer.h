// What the readers of spectra share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "identify/batch.h"
#include "io/input_file.h"
#include "spectra/spectrum.h"

namespace prefilter {

enum class SpectraFormat { kMzML, kMgf };

/// A run of whole spectra from a file, as a text that can be parsed without the rest.
struct Slice {
  SpectraFormat format = SpectraFormat::kMzML;
  std::string text;
  /// For MGF, whose spectra and errors are named by their place in the file.
  std::size_t lines_before = 0;
  std::size_t spectra_before = 0;
};

/// Cuts a spectra file into slices, from start to end. Throws CorruptInput.
class Slicer {
 public:
  static constexpr std::size_t kUsualSliceBytes = 1 << 20;

  virtual ~Slicer() = default;

  /// Sets `slice` to the next one. Must not be called at the end.
  virtual void next(Slice& slice) = 0;

  [[nodiscard]] virtual bool atEnd() const = 0;
  [[nodiscard]] virtual const InputFile& file() const = 0;
};

constexpr bool isPlausibleCharge(int charge) { return charge >= 1 && charge <= 255; }

/// Keeps a large number finite as a float.
inline float toIntensity(double number) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::isfinite(number) ? static_cast<float>(std::clamp(number, 0.0, kLargest))
                               : std::numeric_limits<float>::quiet_NaN();
}

/// Takes from what a file states only what a peptide ion can have.
inline void setPrecursor(double mz, std::vector<int> charges, Spectrum& spectrum) {
  spectrum.precursor_mz = isPlausibleMz(mz) ? mz : 0;
  std::erase_if(charges, std::not_fn(isPlausibleCharge));
  std::ranges::sort(charges);
  charges.erase(std::ranges::unique(charges).begin(), charges.end());
  spectrum.charges = std::move(charges);
}

}  // namespace prefilter
