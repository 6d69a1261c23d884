#include "pipeline/search_space_loader.h"

#include "input/database_loader.h"
#include "openms/chemistry_loader.h"

namespace prefilter {

SearchSpace loadSearchSpace(const std::string& database_path, const SearchOptions& options,
                            const HostBudget& budget, const Warn& warn) {
  const Chemistry chemistry = loadChemistry(options.chemistry);
  SearchSpace space{chemistry, Alphabet(chemistry, warn), options.digestion, options.form_limits};
  space.database = loadDatabase(database_path, options.decoys, budget, warn);
  space.decoys = provideDecoys(space.database, options.decoys, chemistry.cleavage,
                               options.digestion.specificity, options.threads(), warn);
  return space;
}

}  // namespace prefilter
