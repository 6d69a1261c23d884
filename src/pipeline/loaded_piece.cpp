#include "pipeline/loaded_piece.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "candidates/peptide_table_builder.h"
#include "pipeline/peptide_sorter.h"

namespace prefilter {
namespace {

constexpr std::size_t kSpectraPerReport = 128;

}  // namespace

LoadedPiece::LoadedPiece(FormList forms, const SearchSpace& space, const SearchOptions& options,
                         StageClock& clock)
    : space_(space), options_(options), clock_(clock), peptides_(clock.time(Stage::kDigestion, [&] {
        return buildPeptideTable(std::move(forms), options.threads(),
                                 makePeptideSorter(options.peptide_sort, options.searcher).get());
      })) {}

CandidateIndex& LoadedPiece::indexFor(std::span<const IonType> ion_types) {
  if (index_ && std::ranges::equal(index_->ionTypes(), ion_types)) return *index_;
  return index_.emplace(space_, peptides_, ion_types, options_, clock_);
}

std::vector<HitList> LoadedPiece::search(std::span<const Spectrum* const> spectra,
                                         const std::function<void(double)>& report) {
  const auto ionTypesOf = [&](std::size_t i) {
    return options_.fragment.ionTypesFor(spectra[i]->activation);
  };
  std::atomic<std::size_t> begun = 0;
  const auto countBegun = [&] {
    const std::size_t count = ++begun;
    if (count % kSpectraPerReport == 0 || count == spectra.size()) {
      report(static_cast<double>(count) / static_cast<double>(spectra.size()));
    }
  };

  std::vector<std::size_t> order(spectra.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<HitList> lists(spectra.size());
  for (std::span<std::size_t> rest = order; !rest.empty();) {
    const std::span<const IonType> ion_types = ionTypesOf(rest.front());
    const auto others = std::ranges::partition(
        rest, [&](std::size_t i) { return std::ranges::equal(ionTypesOf(i), ion_types); });
    const std::span<const std::size_t> group = rest.first(rest.size() - others.size());
    rest = rest.subspan(group.size());

    CandidateIndex& index = indexFor(ion_types);
    std::vector<HitList> found = clock_.time(Stage::kSearch, [&] {
      return index.search(group.size(), options_.depth(), [&](std::size_t i) -> const Spectrum& {
        countBegun();
        return *spectra[group[i]];
      });
    });
    for (std::size_t i = 0; i < group.size(); ++i) lists[group[i]] = std::move(found[i]);
  }
  return lists;
}

}  // namespace prefilter
