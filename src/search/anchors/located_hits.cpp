#include "search/anchors/located_hits.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <string_view>
#include <utility>

#include "base/parallel.h"

namespace prefilter {
namespace {

static_assert(kMaxTopHits <= 1U << 16);

/// Calls `visit(symbols, mass)` if the stretch at `position` yields the peptide.
template <typename Visit>
void visitIfYielded(const AnchorSpace& space, AnchoredPeptide peptide, Position position,
                    Visit visit) {
  bool is_found = false;
  forEachFormOf(space, position, peptide.length, {&kAllMasses, 1},
                [&](std::span<const Symbol> symbols, Mass mass) {
                  if (is_found || fingerprintOf(symbols) != hitOf(peptide.key).row) return;
                  is_found = true;
                  visit(symbols, mass);
                });
}

}  // namespace

struct LocatedHits::Scratch {
  std::vector<Symbol> symbols;
  /// By hit.
  std::vector<Occurrence> occurrences;
  std::vector<std::uint32_t> hit_of_row;
};

std::size_t LocatedHits::addCopies(const AnchorSpace& space, const StretchLocator& locator) {
  const auto stretchOf = [&](AnchoredPeptide peptide) {
    return std::string_view(&space.residues[peptide.position], peptide.length);
  };
  for (const AnchoredPeptide peptide : found_) __builtin_prefetch(stretchOf(peptide).data());
  for (const AnchoredPeptide peptide : found_) locator.prefetchList(stretchOf(peptide));
  for (const AnchoredPeptide peptide : found_) locator.prefetchEntries(stretchOf(peptide));
  const std::size_t before = copies_.size();
  for (std::size_t hit = 0; hit < found_.size(); ++hit) {
    const AnchoredPeptide peptide = found_[hit];
    locator.locate(stretchOf(peptide), [&](Position position) {
      if (position == peptide.position || !mayBePeptide(space, position, peptide.length)) return;
      visitIfYielded(space, peptide, position, [&](std::span<const Symbol>, Mass) {
        copies_.push_back({position & ((Position{1} << 48) - 1), hit & 0xFFFFU});
      });
    });
  }
  return copies_.size() - before;
}

Extent LocatedHits::extent() const {
  Extent extent{.rows = found_.size(), .positions = found_.size() + copies_.size()};
  for (const AnchoredPeptide peptide : found_) extent.symbols += peptide.length + 2U;
  return extent;
}

HitList LocatedHits::store(const AnchorSpace& space, Extent next, PeptideTable& table,
                           Scratch& scratch) {
  auto& [symbols, occurrences, hit_of_row] = scratch;
  for (const AnchoredPeptide peptide : found_)
    __builtin_prefetch(&space.residues[peptide.position]);
  symbols.resize(extent().symbols);
  occurrences.clear();
  for (Symbol* room = symbols.data(); const AnchoredPeptide peptide : found_) {
    visitIfYielded(space, peptide, peptide.position, [&](std::span<const Symbol> form, Mass mass) {
      occurrences.push_back(makeOccurrence(mass, {room, form.size()}, peptide.position));
      room = std::ranges::copy(form, room).out;
    });
  }
  hit_of_row.resize(found_.size());
  std::iota(hit_of_row.begin(), hit_of_row.end(), 0);
  std::ranges::sort(hit_of_row, [&](std::uint32_t a, std::uint32_t b) {
    const Occurrence& one = scratch.occurrences[a];
    const Occurrence& other = scratch.occurrences[b];
    return one.mass != other.mass ? one.mass < other.mass : comparePeptides(one, other) < 0;
  });

  const auto hitOfCopy = [](Copy copy) -> std::uint32_t { return copy.hit; };
  std::ranges::sort(copies_, {}, hitOfCopy);
  HitList hits(found_.size());
  for (const std::uint32_t hit : hit_of_row) {
    hits[hit] = {static_cast<std::uint32_t>(next.rows), hitOf(found_[hit].key).score};
    Position* const positions = &table.positions[next.positions];
    Occurrence occurrence = occurrences[hit];
    table.store(occurrence, /*opens_row=*/true, next);
    for (const Copy copy : std::ranges::equal_range(copies_, hit, {}, hitOfCopy)) {
      occurrence.position = copy.position;
      table.store(occurrence, /*opens_row=*/false, next);
    }
    std::sort(positions, table.positions.data() + next.positions);
  }
  return hits;
}

Candidates candidatesOf(std::span<LocatedHits> spectra, const AnchorSpace& space,
                        unsigned threads) {
  constexpr std::size_t kSpectraPerTask = 64;
  std::vector<Extent> extents(spectra.size());
  parallelForBlocks(spectra.size(), kSpectraPerTask, threads, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) extents[i] = spectra[i].extent();
  });
  const auto table = std::make_shared<PeptideTable>();
  table->layOut(extents);
  std::vector<HitList> lists(spectra.size());
  parallelForBlocks(spectra.size(), kSpectraPerTask, threads, [&](std::size_t i, std::size_t end) {
    LocatedHits::Scratch scratch;
    for (; i < end; ++i)
      lists[i] = std::exchange(spectra[i], {}).store(space, extents[i], *table, scratch);
  });
  return {std::move(lists), table};
}

}  // namespace prefilter
