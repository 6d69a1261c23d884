#include "pipeline/loaded_piece.h"

#include <algorithm>
#include <atomic>
#include <optional>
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

std::vector<std::size_t> LoadedPiece::spectraInReach(
    std::span<const Spectrum* const> spectra) const {
  if (peptides_.size() == 0) return {};
  const PrecursorWindows windows(options_.precursor);
  std::vector<std::pair<Mass, std::size_t>> by_mass;
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    std::optional<Mass> first;
    windows.forEachRange(*spectra[i], [&](MassRange range) {
      if (!first && range.low <= peptides_.masses.back() &&
          range.high >= peptides_.masses.front()) {
        first = range.low;
      }
    });
    if (first) by_mass.emplace_back(*first, i);
  }
  std::ranges::sort(by_mass);
  std::vector<std::size_t> order(by_mass.size());
  std::ranges::transform(by_mass, order.begin(), &std::pair<Mass, std::size_t>::second);
  return order;
}

std::vector<HitList> LoadedPiece::search(std::span<const Spectrum* const> spectra,
                                         const std::function<void(double)>& report) {
  const auto ionTypesOf = [&](std::size_t i) {
    return options_.fragment.ionTypesFor(spectra[i]->activation);
  };
  const std::vector<std::size_t> order = spectraInReach(spectra);
  std::atomic<std::size_t> begun = 0;
  const auto countBegun = [&] {
    const std::size_t count = ++begun;
    if (count % kSpectraPerReport == 0) {
      report(static_cast<double>(count) / static_cast<double>(order.size()));
    }
  };

  std::vector<HitList> lists(spectra.size());
  for (std::vector<std::size_t> rest = order; !rest.empty();) {
    const std::span<const IonType> ion_types = ionTypesOf(rest.front());
    std::vector<std::size_t> group;
    for (const std::size_t i : std::exchange(rest, {})) {
      (std::ranges::equal(ionTypesOf(i), ion_types) ? group : rest).push_back(i);
    }

    CandidateIndex& index = indexFor(ion_types);
    std::vector<HitList> found = clock_.time(Stage::kSearch, [&] {
      return index.search(group.size(), options_.depth(), [&](std::size_t i) -> const Spectrum& {
        countBegun();
        return *spectra[group[i]];
      });
    });
    for (std::size_t i = 0; i < group.size(); ++i) lists[group[i]] = std::move(found[i]);
  }
  report(1);
  return lists;
}

}  // namespace prefilter
