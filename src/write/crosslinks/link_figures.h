// Inline SVG. The report's style sheet has the classes.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "write/results.h"

namespace prefilter {

/// The two peptides with their link and the bonds that ions show, above the spectrum.
std::string pairPlot(const AnnotatedPair& pair, const LinkablePeptides& peptides);

/// Some proteins around a circle, with a chord for each pair of residues that lies in them.
std::string linkCircle(std::span<const std::size_t> proteins,
                       std::span<const std::array<Position, 2>> links,
                       const ProteinDatabase& database);

}  // namespace prefilter
