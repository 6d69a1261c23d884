// From an enzyme's regular expression to the table of its cuts.
#pragma once

#include <string>

#include "options/chemistry/chemistry_catalogue.h"

namespace prefilter {

CleavageRule cleavageOf(const std::string& rule, const FindCuts& find_cuts);

/// Throws InvalidOption for a rule that the table would not follow exactly.
CleavageRule cleavageOfUsersRule(const std::string& rule, const FindCuts& find_cuts);

}  // namespace prefilter
