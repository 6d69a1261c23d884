#pragma once

#include <string>

#include "candidates/search_space.h"
#include "memory/host_budget.h"
#include "options/search_options.h"

namespace prefilter {

/// Reads the database and provides its decoys.
SearchSpace loadSearchSpace(const std::string& database_path, const SearchOptions& options,
                            const HostBudget& budget, const Warn& warn);

}  // namespace prefilter
