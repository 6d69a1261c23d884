#pragma once

#include <cstddef>

#include "candidates/search_space.h"

namespace prefilter {

/// Whether the second half of the proteins has exactly the forms of the first, with the residues of
/// each reversed. Generated decoys do where there is no enzyme, unless a modification tells one
/// terminus from another of its kind, or the limit may leave forms out.
bool decoysMirrorTargets(const SearchSpace& space);

/// How many proteins, from the first on, need to be walked: all, or the targets if mirrored.
std::size_t proteinsToWalk(const SearchSpace& space);

}  // namespace prefilter
