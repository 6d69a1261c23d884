#include "candidates/form_list.h"

#include <algorithm>

#include "candidates/peptide_walker.h"
#include "core/parallel.h"

namespace prefilter {
namespace {

// A cache line of each.
constexpr std::size_t kSymbolsAhead = 64;
constexpr std::size_t kFormsAhead = 3;

/// `next` says, for each of the piece's buckets, where the share's next form and symbols go.
void listShare(const SearchSpace& space, const Census::Share& share, Piece piece,
               std::vector<FormCount>& next, FormList& list) {
  const MassRange shift = space.alphabet.variableShift();
  const auto most_modified = static_cast<Mass>(space.form_limits.max_variable_modifications);
  PeptideWalker walker(space);
  const auto mayReachPiece = [&](const Occurrence& peptide) {
    const auto most = std::min<Mass>(peptide.variable_sites, most_modified);
    return bucketOf(peptide.mass + most * shift.high) >= piece.begin &&
           bucketOf(peptide.mass + most * shift.low) < piece.end;
  };
  walker.walk(
      share.first_protein, share.end_protein, mayReachPiece, [&](const Occurrence& peptide) {
        walker.forEachForm(peptide, [&](std::span<const Symbol> symbols, Mass mass) {
          const std::size_t bucket = bucketOf(mass);
          if (bucket < piece.begin || bucket >= piece.end) return;
          FormCount& position = next[bucket - piece.begin];
          Symbol* const stored = &list.symbols[position.symbols];
          // There are more buckets than streams of writes that the processor can follow.
          __builtin_prefetch(stored + kSymbolsAhead, 1);
          __builtin_prefetch(&list.forms[position.forms] + kFormsAhead, 1);
          std::ranges::copy(symbols, stored);
          list.forms[position.forms] = makeForm(mass, {stored, symbols.size()}, peptide.place);
          position += {1, symbols.size()};
        });
      });
}

}  // namespace

FormList listForms(const SearchSpace& space, const Census& census, Piece piece, unsigned threads) {
  FormList list;
  std::vector<std::vector<FormCount>> next(census.shares.size());
  FormCount total;
  for (std::size_t bucket = piece.begin; bucket < piece.end; ++bucket) {
    list.bucket_starts.push_back(total.forms);
    for (std::size_t share = 0; share < next.size(); ++share) {
      next[share].push_back(total);
      total += census.shares[share].by_bucket[bucket];
    }
  }
  list.bucket_starts.push_back(total.forms);

  list.forms.resize(total.forms);
  list.symbols.resize(total.symbols);
  parallelFor(next.size(), threads, [&](std::size_t share, unsigned) {
    listShare(space, census.shares[share], piece, next[share], list);
  });
  return list;
}

}  // namespace prefilter
