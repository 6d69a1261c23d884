#include "identify/select/peptide_index.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "peptides/fragments.h"

namespace prefilter {
namespace {

constexpr std::size_t kSpectraPerReport = 128;

}  // namespace

std::unique_ptr<StringSorter> makePeptideSorter(PeptideSort sort, const ChosenEngine& engine) {
  if (sort == PeptideSort::kCpu) return nullptr;
  return engine.makeStringSorter(sort == PeptideSort::kThrust ? StringSortMethod::kThrust
                                                              : StringSortMethod::kMergeSort);
}

PeptideIndex::PeptideIndex(OccurrenceList occurrences, const SearchSpace& space,
                           const SearchMethod& method, const ChosenEngine& engine,
                           StageClock& clock, std::size_t most_indexes)
    : space_(space),
      method_(method),
      clock_(clock),
      searcher_options_(method.settings.searcher),
      most_indexes_(most_indexes),
      peptides_(clock.time(Stage::kDigestion, [&] {
        return std::make_shared<PeptideTable>(
            buildPeptideTable(std::move(occurrences), method.threads(),
                              makePeptideSorter(method.settings.peptide_sort, engine).get()));
      })) {
  // Falling back is the caller's job, since the CPU needs other partitions.
  searcher_options_.engine = engine.choice().name;
  if (most_indexes > 1) searcher_options_.gpu_memory_bytes = engine.gpuBudget() / most_indexes;
}

Searcher& PeptideIndex::searcherFor(std::span<const IonType> ion_types) {
  const std::vector<IonType> key(ion_types.begin(), ion_types.end());
  if (const auto found = searchers_.find(key); found != searchers_.end()) return found->second;
  if (searchers_.size() == most_indexes_) searchers_.erase(searchers_.begin());

  const Settings& settings = method_.settings;
  const FragmentIons ions(space_.chemistry, space_.alphabet);
  PeptideMatrix matrix =
      peptideMatrix(*peptides_, rowRule(ions, settings.fragment.tolerance, ion_types));
  if (settings.score.normalized) matrix.normalizer = Scoring::kNormalizer;
  Searcher searcher =
      clock_.time(Stage::kIndex, [&] { return searcherOf(matrix, searcher_options_); });
  return searchers_.emplace(key, std::move(searcher)).first->second;
}

void PeptideIndex::makeQuery(const PreparedSpectrum& spectrum, Query& query) const {
  query.ranges.clear();
  method_.windows.forEachRange(spectrum, [&](MassRange masses) {
    const RowRange rows = peptides_->rowsWithin(masses);
    if (rows.begin < rows.end) query.ranges.push_back(rows);
  });
  if (!query.ranges.empty()) method_.scoring.setWeights(spectrum, query);
}

std::vector<std::size_t> PeptideIndex::coveredSpectra(
    std::span<const PreparedSpectrum> spectra) const {
  if (peptides_->size() == 0) return {};
  std::vector<std::pair<Mass, std::size_t>> by_mass;
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    std::optional<Mass> first;
    method_.windows.forEachRange(spectra[i], [&](MassRange range) {
      if (!first && range.low <= peptides_->masses.back() &&
          range.high >= peptides_->masses.front()) {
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

std::vector<HitList> PeptideIndex::search(std::span<const PreparedSpectrum> spectra,
                                          const ReportProgress& report) {
  const auto ionTypesOf = [&](std::size_t i) {
    return method_.settings.fragment.ionTypesFor(spectra[i].activation);
  };
  const std::vector<std::size_t> order = coveredSpectra(spectra);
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

    Searcher& searcher = searcherFor(ion_types);
    const auto queryOf = [&](std::size_t i, Query& query) {
      countBegun();
      makeQuery(spectra[group[i]], query);
    };
    std::vector<HitList> found = clock_.time(Stage::kSearch, [&] {
      return searcher.search(group.size(), queryOf, method_.settings.depth());
    });
    for (std::size_t i = 0; i < group.size(); ++i) lists[group[i]] = std::move(found[i]);
  }
  report(1);
  return lists;
}

}  // namespace prefilter
