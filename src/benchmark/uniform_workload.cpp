#include "benchmark/uniform_workload.h"

#include <span>

#include "spectra/scoring.h"

namespace prefilter {
namespace {

constexpr Tolerance kTolerance{.value = UniformBins::kToleranceDaltons, .in_ppm = false};

}  // namespace

UniformWorkload::UniformWorkload() : row_offsets_(bins_.rows.offsets<std::uint64_t>()) {
  for (std::span bins(bins_.spectra.bins); !bins.empty();
       bins = bins.subspan(bins_.spectra.length)) {
    Spectrum& spectrum = spectra_.emplace_back();
    for (const std::uint32_t bin : bins.first(bins_.spectra.length)) {
      spectrum.peaks.push_back(
          {.mz = bin * kTolerance.value / Binning::kReach, .intensity = 1, .weight = 1});
    }
  }
}

std::vector<HitList> UniformWorkload::search(const SearcherOptions& options) const {
  const Scoring scoring({.type = ScoreType::kGaussian}, kTolerance);
  const auto makeQuery = [&](std::size_t i, Query& query) {
    scoring.setWeights(spectra_[i], query);
  };
  const FragmentMatrix matrix{row_offsets_, bins_.rows.bins, UniformBins::kBinCount};
  return Searcher(matrix, options).search(spectra_.size(), makeQuery, UniformBins::kTopHits);
}

}  // namespace prefilter
