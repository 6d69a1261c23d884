#pragma once

#include "base/host_device.h"

namespace prefilter {

/// The first index from `first` to `last` for which `is_before` is false. The sum of two indices
/// must fit the type. Device code cannot call the searches of std::ranges.
template <typename Index, typename IsBefore>
PREFILTER_HOST_DEVICE Index partitionPoint(Index first, Index last, IsBefore is_before) {
  while (first < last) {
    const Index middle = (first + last) / 2;
    if (is_before(middle)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

}  // namespace prefilter
