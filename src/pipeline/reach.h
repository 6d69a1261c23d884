#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "candidates/census.h"
#include "spectra/precursor_windows.h"

namespace prefilter {

/// The part of the peptides that some spectra's precursors allow.
class Reach {
 public:
  Reach(const Census& census, std::span<const Spectrum* const> spectra,
        const PrecursorWindows& windows);

  [[nodiscard]] const std::vector<bool>& buckets() const { return buckets_; }
  /// Those of all reached buckets.
  [[nodiscard]] std::uint64_t forms() const { return forms_before_.back(); }
  /// The share of these forms that lies before a bucket.
  [[nodiscard]] double shareBefore(std::size_t bucket) const;
  /// About how many pairs of a spectrum and a form are to be scored.
  [[nodiscard]] double pairs() const { return pairs_; }

 private:
  std::vector<bool> buckets_ = std::vector<bool>(kBuckets);
  std::vector<std::uint64_t> forms_before_{0};
  double pairs_ = 0;
};

}  // namespace prefilter
