#include "candidates/census.h"

#include <utility>

#include "candidates/mirror.h"
#include "candidates/peptide_walker.h"
#include "core/parallel.h"

namespace prefilter {
namespace {

constexpr std::size_t kSharesPerThread = 4;

/// Runs of the first `proteins`, with about as many residues each.
std::vector<Census::Share> divide(const ProteinDatabase& database, std::size_t proteins,
                                  std::size_t wanted) {
  const Place origin = database.startOf(0);
  const Place residues = database.startOf(proteins) - origin;
  std::vector<Census::Share> shares;
  for (std::size_t share = 1, first = 0; first < proteins; ++share) {
    const std::size_t end = database.proteinAt(origin + residues * share / wanted);
    if (end > first) shares.push_back({first, end, {}, {}});
    first = end;
  }
  return shares;
}

void count(const SearchSpace& space, Census::Share& share) {
  share.by_bucket.resize(kBuckets);
  PeptideWalker walker(space);
  DigestionLosses losses;
  const auto countForm = [by_bucket = share.by_bucket.data()](Mass mass, std::size_t symbols) {
    by_bucket[bucketOf(mass)] += {1, symbols};
  };
  // Most peptides have one form, and need no visit.
  const auto countOrWant = [countForm](const Occurrence& peptide) {
    if (peptide.variable_sites > 0) return true;
    countForm(peptide.mass, peptide.residues.size() + 2);
    return false;
  };
  const auto countForms = [&](const Occurrence& peptide) {
    const bool is_whole = walker.forEachForm(
        peptide,
        [&](std::span<const Symbol> symbols, Mass mass) { countForm(mass, symbols.size()); });
    losses.capped += is_whole ? 0 : 1;
  };
  losses.unknown_mass =
      walker.walk(share.first_protein, share.end_protein, countOrWant, countForms);
  share.losses = losses;
}

}  // namespace

FormCount Census::count(Piece piece) const {
  FormCount total;
  for (std::size_t bucket = piece.begin; bucket < piece.end; ++bucket) total += by_bucket[bucket];
  return total;
}

Census takeCensus(const SearchSpace& space, unsigned threads) {
  const std::size_t images = decoysMirrorTargets(space) ? 2 : 1;
  const std::size_t walked = proteinsToWalk(space);
  Census census{divide(space.database, walked, kSharesPerThread * threads / images),
                std::vector<FormCount>(kBuckets),
                {}};
  const std::size_t counted = census.shares.size();
  parallelFor(counted, threads, [&](std::size_t i, unsigned) { count(space, census.shares[i]); });
  for (std::size_t i = 0; i < counted * (images - 1); ++i) {
    Census::Share decoys = census.shares[i];
    decoys.first_protein += walked;
    decoys.end_protein += walked;
    census.shares.push_back(std::move(decoys));
  }
  for (const Census::Share& share : census.shares) {
    for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
      census.by_bucket[bucket] += share.by_bucket[bucket];
    }
    census.losses.unknown_mass += share.losses.unknown_mass;
    census.losses.capped += share.losses.capped;
  }
  return census;
}

}  // namespace prefilter
