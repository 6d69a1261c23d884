// pepXML gives a site one mass, however many modifications lie on it. Readers find out what that
// mass means by looking it up among those that the header declares.
#pragma once

#include <string>

#include "peptides/search_space.h"
#include "search/rank/ranking.h"

namespace prefilter {

/// The header's elements: one for each mass that a residue or a terminus of a hit can have.
std::string declaredModifications(const SearchSpace& space);

/// The shift is left out: pepXML has it as the hit's mass difference.
void appendModificationInfo(std::string& xml, const Match& match, const SearchSpace& space);

}  // namespace prefilter
