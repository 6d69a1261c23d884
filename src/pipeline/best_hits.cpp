#include "pipeline/best_hits.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace prefilter {
namespace {

constexpr std::size_t kSpectraPerTask = 512;

Extent extentOf(const Peptide& peptide) {
  return {1, peptide.symbols.size(), peptide.places.size()};
}

/// Returns where the next row begins.
Extent store(const Peptide& peptide, Extent start, PeptideTable& table) {
  const Extent end = start + extentOf(peptide);
  table.masses[start.rows] = peptide.mass;
  std::ranges::copy(peptide.symbols, &table.symbols[start.symbols]);
  std::ranges::copy(peptide.places, &table.places[start.places]);
  table.symbol_offsets[end.rows] = end.symbols;
  table.place_offsets[end.rows] = end.places;
  return end;
}

}  // namespace

void BestHits::merge(std::span<const HitList> piece_lists, const PeptideTable& piece,
                     std::size_t depth, unsigned threads) {
  const auto forEachKept = [&](std::size_t spectrum, auto visit) {
    std::span<const Hit> old = lists[spectrum];
    std::span<const Hit> fresh = piece_lists[spectrum];
    for (std::size_t left = std::min(depth, old.size() + fresh.size()); left > 0; --left) {
      const bool is_fresh = old.empty() || (!fresh.empty() && fresh[0].score > old[0].score);
      std::span<const Hit>& from = is_fresh ? fresh : old;
      visit(from[0].score, (is_fresh ? piece : peptides)[from[0].row]);
      from = from.subspan(1);
    }
  };

  std::vector<Extent> extents(lists.size());
  parallelForBlocks(lists.size(), kSpectraPerTask, threads,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) {
                        forEachKept(i, [&](auto, const Peptide& peptide) {
                          extents[i] = extents[i] + extentOf(peptide);
                        });
                      }
                    });

  PeptideTable kept;
  kept.layOut(extents);
  parallelForBlocks(
      lists.size(), kSpectraPerTask, threads, [&](std::size_t begin, std::size_t end) {
        HitList merged;
        for (std::size_t i = begin; i < end; ++i) {
          merged.clear();
          forEachKept(i,
                      [&, next = extents[i]](std::int32_t score, const Peptide& peptide) mutable {
                        merged.push_back({static_cast<std::uint32_t>(next.rows), score});
                        next = store(peptide, next, kept);
                      });
          lists[i] = merged;
        }
      });
  peptides = std::move(kept);
}

}  // namespace prefilter
