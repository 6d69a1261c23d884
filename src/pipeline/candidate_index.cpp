#include "pipeline/candidate_index.h"

#include <utility>

#include "candidates/packing.h"
#include "candidates/peptide_table_builder.h"
#include "input/database_loader.h"
#include "openms/chemistry_loader.h"
#include "pipeline/peptide_sorter.h"
#include "search/packed_search.h"

namespace prefilter {
namespace {

PeptideTable digest(const SearchSpace& space, const Census& census, Piece piece,
                    const SearchOptions& options) {
  const auto digestWith = [&](StringSorter* sorter) {
    return buildPeptideTable(listForms(space, census, piece, options.threads()), options.threads(),
                             sorter);
  };
  try {
    return digestWith(makePeptideSorter(options.peptide_sort, options.searcher).get());
  } catch (const EngineError&) {
    // Another job may have taken the GPU's memory. If that lasts, starting the engine reports it.
    return digestWith(nullptr);
  }
}

}  // namespace

SearchSpace loadSearchSpace(const std::string& database_path, const SearchOptions& options,
                            const HostBudget& budget, const Warn& warn) {
  const Chemistry chemistry = loadChemistry(options.chemistry);
  SearchSpace space{chemistry, Alphabet(chemistry, warn), options.digestion, options.form_limits};
  space.database = loadDatabase(database_path, options.decoys, budget, warn);
  space.decoys = provideDecoys(space.database, options.decoys, chemistry.cleavage,
                               options.digestion.specificity, options.threads(), warn);
  return space;
}

CandidateIndex::CandidateIndex(const SearchSpace& space, const Census& census, Piece piece,
                               const SearchOptions& options, StageClock& clock)
    : scoring_(options.score, options.fragment.tolerance),
      windows_(options.precursor),
      peptides_(
          clock.time(Stage::kDigestion, [&] { return digest(space, census, piece, options); })),
      packed_(packPeptides(peptides_, FragmentIons(space.chemistry, space.alphabet),
                           options.fragment)) {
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
