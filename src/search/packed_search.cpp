#include "search/packed_search.h"

#include "search/engine_table.h"

namespace prefilter {

std::unique_ptr<BatchLoop> startPackedSearch(const PackedPeptides& peptides,
                                             const SearcherOptions& options) {
  const EngineEntry& entry = findEngine(chooseEngine(options).name);
  if (entry.make_from_peptides == nullptr) return nullptr;
  return std::make_unique<BatchLoop>(peptides.shape,
                                     entry.make_from_peptides(peptides, settingsOf(options)));
}

}  // namespace prefilter
