// The round numbers along an axis.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "base/text.h"

namespace prefilter {

inline std::string pixels(double value) { return withDecimals(value, 1); }

/// 1, 2 or 5 times a power of ten.
inline double tickDistance(double range) {
  constexpr double kMostTicks = 7;
  const double power = std::pow(10, std::floor(std::log10(range / kMostTicks)));
  for (const double factor : {1, 2, 5}) {
    if (range <= kMostTicks * factor * power) return factor * power;
  }
  return 10 * power;
}

/// Calls `visit(fraction, label)` for each round number from `low` to `high`.
template <typename Visit>
void forEachTick(double low, double high, double distance, Visit visit) {
  const int decimals = std::max(0, static_cast<int>(-std::floor(std::log10(distance) + 1e-9)));
  for (auto tick = std::llround(std::ceil(low / distance));; ++tick) {
    const double value = static_cast<double>(tick) * distance;
    if (value > high + distance * 1e-6) return;
    visit((value - low) / (high - low), withDecimals(value, decimals));
  }
}

}  // namespace prefilter
