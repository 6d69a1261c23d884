#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "engine/matrix.h"
#include "kernels/shared/index_layout.h"

namespace prefilter {

/// Judges by a sample of the rows: any choice gives the same hits.
CommonBins findCommonBins(
    std::uint32_t row_count,
    const std::function<std::span<const std::uint32_t>(std::uint32_t row)>& bins_of);
CommonBins findCommonBins(const CheckedMatrix& matrix);

PartialSumScorer makeScorer(const CommonBins& common, std::span<const Term> terms,
                            std::uint32_t cost_per_bin);

}  // namespace prefilter
