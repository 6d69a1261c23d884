#include "common/binning.h"

#include <cmath>

namespace prefilter {
namespace {

// More than the interpolation of log2 is off by.
constexpr double kEdgeMargin = 2e-7;

}  // namespace

Binning::Binning(Tolerance tolerance)
    : logarithmic_(tolerance.in_ppm),
      bins_per_unit_(kReach /
                     (logarithmic_ ? std::log2(1 + tolerance.daltonsAt(1)) : tolerance.value)) {
  for (std::size_t step = 0; step < log2_.size(); ++step) {
    log2_[step] = std::log2(1 + static_cast<double>(step) / (1U << kTableBits));
  }
}

double Binning::mzAt(double bins) const {
  return logarithmic_ ? kLowestMz * std::exp2(bins / bins_per_unit_) : bins / bins_per_unit_;
}

double Binning::lowEdge(std::uint32_t bin) const { return mzAt(bin - 0.5) * (1 - kEdgeMargin); }

double Binning::highEdge(std::uint32_t bin) const { return mzAt(bin + 0.5) * (1 + kEdgeMargin); }

}  // namespace prefilter
