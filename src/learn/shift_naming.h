#pragma once

#include <span>
#include <string>
#include <vector>

#include "learn/frequent_shifts.h"

namespace prefilter {

using Observations = std::vector<const ShiftDiscovery::Observation*>;

bool takesSiteOf(const Modification& a, const Modification& b);

/// The titles of the sites' modifications, each once, joined by ';'.
std::string titlesOf(std::span<const ShiftSite> sites);

/// What decides a name, beside the hits.
struct NamingContext {
  std::span<const Modification> catalogue;
  /// The modifications that the hits were searched with.
  std::span<const Modification> declared;
  Reporter reporter = Reporter::kNone;
};

/// Gives a shift the name and the sites that agree best with where the ions of `cluster` put it.
/// `confident` are all trusted hits, shifted or not. `accuracy` is that of `daltons`.
FrequentShift nameShift(double daltons, double accuracy, const Observations& cluster,
                        const Observations& confident, const NamingContext& context);

}  // namespace prefilter
