#pragma once

#include "candidates/search_space.h"

namespace prefilter {

/// Whether the second half of the proteins has exactly the forms of the first, with the residues of
/// each reversed. Generated decoys do where there is no enzyme, unless a modification tells one
/// terminus from another of its kind, or the limit may leave forms out. Walking the targets is then
/// enough.
bool decoysMirrorTargets(const SearchSpace& space);

}  // namespace prefilter
