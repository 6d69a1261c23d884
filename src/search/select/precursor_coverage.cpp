#include "search/select/precursor_coverage.h"

#include <algorithm>

namespace prefilter {
namespace {

// Peptides, and so precursors, crowd into a band of about this width in each bucket.
constexpr double kBandDaltons = 0.3;

}  // namespace

PrecursorCoverage::PrecursorCoverage(const MassHistogram& histogram,
                                     std::span<const PreparedSpectrum> spectra,
                                     const PrecursorWindows& windows) {
  // For each bucket, how the number of windows changes at it, and the bands that they cover.
  std::vector<std::int64_t> more_windows(kBuckets + 1);
  std::vector<double> more_bands(kBuckets + 1);
  for (const PreparedSpectrum& spectrum : spectra) {
    windows.forEachRange(spectrum, [&](MassRange range) {
      const std::size_t begin = bucketOf(range.low);
      const std::size_t end = bucketOf(range.high) + 1;
      const double daltons = toDaltons(range.high) - toDaltons(range.low);
      const double bands = std::min(1.0, daltons / kBandDaltons / static_cast<double>(end - begin));
      ++more_windows[begin];
      --more_windows[end];
      more_bands[begin] += bands;
      more_bands[end] -= bands;
    });
  }
  std::int64_t open_windows = 0;
  double bands = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    open_windows += more_windows[bucket];
    bands += more_bands[bucket];
    buckets_[bucket] = open_windows > 0;
    const std::uint64_t occurrences = buckets_[bucket] ? histogram.by_bucket[bucket].peptides : 0;
    occurrences_before_.push_back(occurrences_before_.back() + occurrences);
    pairs_ += bands * static_cast<double>(occurrences);
  }
}

double PrecursorCoverage::fractionBefore(std::size_t bucket) const {
  return static_cast<double>(occurrences_before_[bucket]) /
         std::max(1.0, static_cast<double>(occurrences()));
}

}  // namespace prefilter
