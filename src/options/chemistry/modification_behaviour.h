// What a modification does to digestion and to fragmentation, beside adding its mass.
#pragma once

#include <vector>

#include "options/chemistry/chemistry_catalogue.h"

namespace prefilter {

/// Whether it hides its residue from an enzyme. Only what proteins carry before they are digested
/// can, so labels and artefacts of later steps do not.
bool blocksCut(const UniModEntry& entry);

/// Whether collisions knock the whole of it off the fragments.
bool isLabile(const UniModEntry& entry);

/// The m/z of the ions that it gives where it has fallen off. None for most.
std::vector<double> diagnosticIonsOf(const UniModEntry& entry);

}  // namespace prefilter
