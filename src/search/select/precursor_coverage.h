#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "peptides/mass_histogram.h"
#include "spectra/precursor_windows.h"

namespace prefilter {

/// The part of the peptides that some spectra's precursors allow.
class PrecursorCoverage {
 public:
  PrecursorCoverage(const MassHistogram& histogram, std::span<const PreparedSpectrum> spectra,
                    const PrecursorWindows& windows);

  /// For each bucket, whether a window touches it.
  [[nodiscard]] const std::vector<bool>& buckets() const { return buckets_; }
  /// Those of all such buckets.
  [[nodiscard]] std::uint64_t occurrences() const { return occurrences_before_.back(); }
  /// The fraction of these occurrences that lies before a bucket.
  [[nodiscard]] double fractionBefore(std::size_t bucket) const;
  /// About how many pairs of a spectrum and an occurrence are to be scored.
  [[nodiscard]] double pairs() const { return pairs_; }

 private:
  std::vector<bool> buckets_ = std::vector<bool>(kBuckets);
  std::vector<std::uint64_t> occurrences_before_{0};
  double pairs_ = 0;
};

}  // namespace prefilter
