#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>

#include "learn/settings/probe.h"

namespace prefilter {

/// A part of a database, in which a probe is cheap: the proteins that have hits, and a random
/// fraction of the rest. A protein and its decoy are taken together.
struct ProbeProteins {
  /// With at most about `residues` beside those of the proteins of `hits`.
  ProbeProteins(const SearchSpace& whole, std::span<const ProbeHit> hits, double residues,
                unsigned threads);

  /// For a probe of `space`.
  [[nodiscard]] Probe weighed(Probe probe) const;

  SearchSpace space;
  std::unordered_set<std::uint64_t> with_hits;
  double weight_of_rest = 1;
};

/// Counts the peptides of a large database by a random part of it, for choices that try many
/// spaces.
class PeptideEstimator {
 public:
  PeptideEstimator(const SearchSpace& whole, unsigned threads);

  /// `space` has the same proteins, and any chemistry and digestion.
  [[nodiscard]] double count(const SearchSpace& space);

 private:
  ProbeProteins part_;
  unsigned threads_;
};

}  // namespace prefilter
