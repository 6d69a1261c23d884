// The label channels of a search: in each, a peptide has a label on every site or on none.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "peptides/chemistry/chemistry.h"

namespace prefilter {

struct LabelChannel {
  /// On every site that they fit, like fixed modifications.
  std::vector<const Modification*> labels;
  std::vector<const Modification*> variable;
};

/// The declared channels. Where there are none, those that variable labels imply, so that a wholly
/// labelled peptide needs no variable modification; the last then has no label. They point into
/// `modifications`.
std::vector<LabelChannel> labelChannelsOf(std::span<const Modification> modifications,
                                          std::size_t declared_channels);

/// A title without its isotopes: "Dimethyl" for "Dimethyl:2H(4)".
std::string_view reagentOf(const Modification& modification);

/// Whether they differ only as one mass does that is given with more or fewer digits.
bool weighTheSame(Mass one, Mass other);

}  // namespace prefilter
