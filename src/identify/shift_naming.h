#pragma once

#include <span>
#include <vector>

#include "identify/discovery.h"

namespace prefilter {

using Observations = std::vector<const ShiftDiscovery::Observation*>;

bool takesSiteOf(const Modification& a, const Modification& b);

/// Gives a shift the name and the sites that agree best with where the ions of `cluster` put it.
/// `confident` are all trusted hits, shifted or not. `accuracy` is that of `daltons`.
/// `declared` are the modifications that the hits were searched with.
FrequentShift nameShift(double daltons, double accuracy, const Observations& cluster,
                        const Observations& confident, std::span<const Modification> catalogue,
                        std::span<const Modification> declared);

}  // namespace prefilter
