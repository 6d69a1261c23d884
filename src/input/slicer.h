#pragma once

#include <cstddef>
#include <string>

#include "input/input_file.h"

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

}  // namespace prefilter
