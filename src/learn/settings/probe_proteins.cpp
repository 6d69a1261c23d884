#include "learn/settings/probe_proteins.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/parallel.h"
#include "peptides/mass_histogram.h"

namespace prefilter {
namespace {

// Some thousand proteins give a count to within a few percent.
constexpr double kResiduesToCount = 4e6;

}  // namespace

ProbeProteins::ProbeProteins(const SearchSpace& whole, std::span<const ProbeHit> hits,
                             double residues, unsigned threads)
    : space{whole.chemistry, whole.alphabet, whole.digestion, whole.modification_limits} {
  const ProteinDatabase& all = whole.database;
  std::vector<std::uint64_t> hashes(all.size());
  parallelForBlocks(all.size(), 1024, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) hashes[i] = compositionHashOf(all.sequence(i));
  });
  for (const ProbeHit& hit : hits) with_hits.insert(hit.protein);
  weight_of_rest = std::max(1.0, static_cast<double>(all.residues().size()) / residues);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (std::ldexp(hashes[i], -64) * weight_of_rest <= 1 || with_hits.contains(hashes[i]))
      space.database.add(all.protein(i), all.sequence(i));
  }
}

Probe ProbeProteins::weighed(Probe probe) const {
  for (ProbeHit& hit : probe.sure)
    hit.weight = with_hits.contains(hit.protein) ? 1 : weight_of_rest;
  return probe;
}

PeptideEstimator::PeptideEstimator(const SearchSpace& whole, unsigned threads)
    : part_(whole, {}, kResiduesToCount, threads), threads_(threads) {}

double PeptideEstimator::count(const SearchSpace& space) {
  const auto countAll = [&](const SearchSpace& some) {
    return static_cast<double>(countPeptides(some, threads_).count({}).peptides);
  };
  SearchSpace& part = part_.space;
  const auto sampled = static_cast<double>(part.database.residues().size());
  // Of a few long entries, as of a translated genome, the part may have none.
  if (sampled < kResiduesToCount / 2) return countAll(space);
  part.chemistry = space.chemistry;
  part.alphabet = space.alphabet;
  part.digestion = space.digestion;
  part.modification_limits = space.modification_limits;
  return countAll(part) * static_cast<double>(space.database.residues().size()) / sampled;
}

}  // namespace prefilter
