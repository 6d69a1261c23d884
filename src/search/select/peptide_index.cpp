#include "search/select/peptide_index.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "peptides/chemistry/fragments.h"

namespace prefilter {
namespace {

constexpr std::size_t kSpectraPerReport = 128;
constexpr std::size_t kSpectraPerWindowTask = 512;

/// The numbers of the spectra that have rows, by mass. Neighbours then meet in a few parts of the
/// matrix, with enough work in each to fill a GPU.
std::vector<std::size_t> coveredSpectra(const RowWindows& windows) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i + 1 < windows.starts.size(); ++i) {
    if (!windows.of(i).empty()) order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return windows.of(i).front().begin; });
  return order;
}

}  // namespace

Searcher& PeptideIndex::searcherFor(std::span<const IonType> ion_types) {
  const std::vector<IonType> key(ion_types.begin(), ion_types.end());
  if (const auto found = searchers_.find(key); found != searchers_.end()) return found->second;
  if (searchers_.size() == most_indexes_) searchers_.erase(searchers_.begin());

  const Settings& settings = method_.settings;
  const FragmentIons ions(space_.chemistry, space_.alphabet);
  PeptideMatrix matrix = peptides_->matrix(rowRule(ions, settings.fragment.tolerance, ion_types));
  if (settings.score.normalized) matrix.normalizer = Scoring::kNormalizer;
  Searcher searcher =
      clock_.time(Stage::kIndex, [&] { return searcherOf(matrix, searcher_options_); });
  return searchers_.emplace(key, std::move(searcher)).first->second;
}

RowWindows PeptideIndex::windowsOf(std::span<const PreparedSpectrum> spectra) const {
  std::vector<std::vector<Mass>> by_task(divideRoundingUp(spectra.size(), kSpectraPerWindowTask));
  std::vector<std::size_t> edge_counts(spectra.size());
  const auto listEdges = [&](std::size_t first, std::size_t end) {
    std::vector<Mass> own;
    for (std::size_t i = first; i < end; ++i) {
      method_.windows.forEachRange(spectra[i], [&](MassRange masses) {
        own.push_back(masses.low);
        own.push_back(std::min(masses.high, kAllMasses.high - 1) + 1);
        edge_counts[i] += 2;
      });
    }
    by_task[first / kSpectraPerWindowTask] = std::move(own);
  };
  parallelForBlocks(spectra.size(), kSpectraPerWindowTask, method_.threads(), listEdges);
  std::vector<Mass> edges;
  for (const std::vector<Mass>& own : by_task) edges.insert(edges.end(), own.begin(), own.end());
  const std::vector<Extent> starts = peptides_->startsOf(edges);
  RowWindows windows;
  for (std::size_t edge = 0; const std::size_t count : edge_counts) {
    for (const std::size_t end = edge + count; edge < end; edge += 2) {
      const RowRange rows{static_cast<std::uint32_t>(starts[edge].rows),
                          static_cast<std::uint32_t>(starts[edge + 1].rows)};
      if (rows.begin < rows.end) windows.ranges.push_back(rows);
    }
    windows.starts.push_back(windows.ranges.size());
  }
  return windows;
}

Candidates PeptideIndex::search(std::span<const PreparedSpectrum> spectra,
                                const ReportProgress& report) {
  const auto ionTypesOf = [&](std::size_t i) {
    return method_.settings.fragment.ionTypesFor(spectra[i].activation);
  };
  const RowWindows windows = clock_.time(Stage::kSearch, [&] { return windowsOf(spectra); });
  const std::vector<std::size_t> order = coveredSpectra(windows);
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
      query.ranges.assign(windows.of(group[i]).begin(), windows.of(group[i]).end());
      method_.scoring.setWeights(spectra[group[i]], query);
    };
    std::vector<HitList> found = clock_.time(Stage::kSearch, [&] {
      return searcher.search(group.size(), queryOf, method_.settings.depth());
    });
    for (std::size_t i = 0; i < group.size(); ++i) lists[group[i]] = std::move(found[i]);
  }
  report(1);
  auto peptides = clock_.time(Stage::kSearch, [&] { return peptides_->fetch(lists); });
  return {std::move(lists), std::move(peptides)};
}

}  // namespace prefilter
