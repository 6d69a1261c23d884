#pragma once

#include <cstdint>

#include "base/errors.h"
#include "base/text.h"
#include "identify/settings.h"

namespace prefilter {

/// Throws InvalidOption if a run may not write so many hits.
inline void requireRoomForHits(std::uint64_t hits, const Settings& settings) {
  if (const std::size_t most = settings.max_total_hits; most > 0 && hits > most) {
    throw InvalidOption(concat("the outputs would hold more than the limit of ", most,
                               " hits; lower -report:top_hits, or raise -report:max_total_hits"));
  }
}

}  // namespace prefilter
