#pragma once

#include "io/chemistry_loader.h"
#include "library/small_search.h"

namespace prefilter::test {

/// With OpenMS's enzymes and modifications.
struct OpenMsSearch : SmallSearch {
  OpenMsSearch(const std::vector<std::string>& proteins, const Settings& wanted)
      : SmallSearch(proteins, wanted, loadChemistry(wanted.chemistry)) {}
};

}  // namespace prefilter::test
