#pragma once

#include <string>
#include <vector>

#include "library/small_search.h"
#include "tool/chemistry_loader.h"

namespace prefilter::test {

inline std::vector<std::string> enzymeNames() {
  std::vector<std::string> names;
  for (const auto& [name, rule] : openMsCatalogue().enzymes) names.push_back(name);
  return names;
}

/// With OpenMS's enzymes and modifications.
struct OpenMsSearch : SmallSearch {
  OpenMsSearch(const std::vector<std::string>& proteins, const Settings& wanted)
      : SmallSearch(proteins, wanted, makeChemistry(wanted.chemistry, openMsCatalogue())) {}
};

}  // namespace prefilter::test
