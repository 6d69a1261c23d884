#include "pipeline/candidate_index.h"

#include "candidates/packing.h"
#include "search/packed_search.h"

namespace prefilter {

CandidateIndex::CandidateIndex(const SearchSpace& space, const PeptideTable& peptides,
                               std::span<const IonType> ion_types, const SearchOptions& options,
                               StageClock& clock)
    : scoring_(options.score, options.fragment.tolerance),
      windows_(options.precursor),
      peptides_(peptides),
      ion_types_(ion_types),
      packed_(packPeptides(peptides, rowRule(FragmentIons(space.chemistry, space.alphabet),
                                             options.fragment.tolerance, ion_types))) {
  // A normalised score needs the rows' lengths on the host.
  if (!options.score.normalized) {
    packed_search_ =
        clock.time(Stage::kIndex, [&] { return startPackedSearch(packed_, options.searcher); });
    if (packed_search_) return;
  }
  clock.time(Stage::kFragments, [&] {
    fragments_ = buildFragmentTable(packed_, options.threads());
    if (options.score.normalized) fragments_.scaleByInverseLength(Scoring::kNormalizer);
  });
  clock.time(Stage::kIndex, [&] { searcher_.emplace(fragments_.matrix(), options.searcher); });
}

std::vector<HitList> CandidateIndex::search(
    std::size_t count, std::size_t depth,
    const std::function<const Spectrum&(std::size_t)>& spectrum) {
  const auto makeQuery = [&](std::size_t index, Query& query) {
    const Spectrum& source = spectrum(index);
    query.ranges.clear();
    windows_.forEachRange(source, [&](MassRange masses) {
      const RowRange rows = peptides_.rowsWithin(masses);
      if (rows.begin < rows.end) query.ranges.push_back(rows);
    });
    if (!query.ranges.empty()) scoring_.setWeights(source, query);
  };
  return searcher_ ? searcher_->search(count, makeQuery, depth)
                   : packed_search_->run(count, makeQuery, depth);
}

}  // namespace prefilter
