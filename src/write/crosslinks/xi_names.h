#pragma once

#include <string>
#include <vector>

#include "search/crosslinks/linkable_peptides.h"

namespace prefilter {

enum class XiReader { kFdr, kView };

/// For each family of proteins a name that the reader tells from all others, at the family's
/// number. It is the UniProt number of "sp|P04050|RPB1_YEAST", if no other protein has that.
std::vector<std::string> xiProteinNames(const LinkablePeptides& peptides, XiReader reader);

}  // namespace prefilter
