#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "benchmark/uniform_bins.h"
#include "prefilter/search.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// CandidateVectorSearch's own benchmark, with its Gaussian score.
class UniformWorkload {
 public:
  UniformWorkload();

  [[nodiscard]] std::size_t spectrumCount() const { return spectra_.size(); }

  /// The whole call, from the CSR matrix on: the engine builds its index each time.
  [[nodiscard]] std::vector<HitList> search(const SearcherOptions& options) const;

 private:
  UniformBins bins_;
  std::vector<std::uint64_t> row_offsets_;
  std::vector<Spectrum> spectra_;
};

}  // namespace prefilter
