// A spectrum's columns of the anchors' matrix, for the host and for the GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "kernels/shared/anchor_rule.h"

namespace prefilter {

/// Where a spectrum has an ion: a peak, a peak's complement, or the whole peptide.
struct IonPoint {
  /// That of a peak of weight 1.
  static constexpr std::uint32_t kFullWeight = 100;
  static constexpr std::uint32_t kHighestWeight = 150;
  static constexpr std::uint16_t kAllSeries = (1U << RowRule::kMostSeries) - 1;

  /// Neutral.
  Mass mass = 0;
  std::uint32_t tolerance = 0;
  std::uint16_t weight = 0;
  /// A bit for each of the RowRule's series that it may be of.
  std::uint16_t series = kAllSeries;
};

/// Neighbouring columns that lie in one list of the index.
struct alignas(8) ColumnRun {
  static constexpr std::uint32_t kHighestWeight = 22;

  std::uint32_t first = 0;
  std::uint16_t count = 0;
  std::uint16_t weight = 0;
};

/// A spectrum keeps the runs of its most promising pairs. The others would make most of the
/// matches, and find hardly a peptide more.
inline constexpr std::uint32_t kMostColumnRuns = 1024;
inline constexpr std::uint32_t kPairPriorities = 256;

/// The least priority at which at most kMostColumnRuns are left, from the runs that each has.
PREFILTER_HOST_DEVICE inline std::uint32_t leastPriority(
    const std::array<std::uint32_t, kPairPriorities>& runs) {
  std::uint32_t priority = kPairPriorities;
  for (std::uint32_t kept = 0; priority > 0 && kept + runs[priority - 1] <= kMostColumnRuns;) {
    kept += runs[--priority];
  }
  return priority;
}

/// Finds the points that lie a step apart.
struct IonPairs {
  const AnchorRule& rule;
  std::span<const IonSeries> series;
  /// Ascending.
  std::span<const IonPoint> points;
  /// At least that of each point.
  Mass widest_tolerance;

  /// Calls `visit(run, priority)` for the pairs whose lighter ion is this point.
  template <typename Visit>
  PREFILTER_HOST_DEVICE void forEachRunFrom(std::size_t point, Visit visit) const {
    std::uint32_t first_step = 0;
    for (const IonPoint heavy : points.subspan(point + 1)) {
      while (first_step < rule.step_count && isTooShort(first_step, points[point], heavy))
        ++first_step;
      if (first_step == rule.step_count) return;
      forEachRunBetween(points[point], heavy, first_step, visit);
    }
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE bool isTooShort(std::uint32_t step, IonPoint light,
                                                      IonPoint heavy) const {
    return rule.steps[step].high + widest_tolerance < heavy.mass - light.mass;
  }

  /// The same for one pair. The steps before `first_step` are too short.
  template <typename Visit>
  PREFILTER_HOST_DEVICE void forEachRunBetween(IonPoint light, IonPoint heavy,
                                               std::uint32_t first_step, Visit visit) const {
    const Mass distance = heavy.mass - light.mass;
    const Mass tolerance = std::max(light.tolerance, heavy.tolerance);
    for (std::uint32_t step = first_step;
         step < rule.step_count && rule.steps[step].low - tolerance <= distance; ++step) {
      const Mass error =
          std::max({rule.steps[step].low - distance, distance - rule.steps[step].high, Mass{0}});
      if (error > tolerance) continue;
      forEachRunOf(light, light.series & heavy.series, step,
                   priorityOf(light.weight + heavy.weight, error, tolerance), visit);
    }
  }

 private:
  /// Two weak peaks count for far less than two strong ones, and a poor fit costs up to half a
  /// peak.
  PREFILTER_HOST_DEVICE static std::uint32_t priorityOf(std::int32_t weights, Mass error,
                                                        Mass tolerance) {
    constexpr std::int32_t kHalfPeak = IonPoint::kFullWeight / 2;
    const auto eighths = static_cast<std::int32_t>(8 * error / (tolerance + 1));
    return std::max(0, weights - kHalfPeak - kHalfPeak * eighths * eighths / 64);
  }
  static_assert(2 * IonPoint::kHighestWeight - IonPoint::kFullWeight / 2 < kPairPriorities);

  template <typename Visit>
  PREFILTER_HOST_DEVICE void forEachRunOf(IonPoint ion, std::uint32_t series_bits,
                                          std::uint32_t step, std::uint32_t priority,
                                          Visit visit) const {
    constexpr std::uint32_t kLastOfList = (1U << AnchorRule::kBinBits) - 1;
    constexpr std::uint32_t kPrioritiesPerWeight = 12;
    static_assert(1 + kPairPriorities / kPrioritiesPerWeight == ColumnRun::kHighestWeight);
    const auto weight = static_cast<std::uint16_t>(1 + priority / kPrioritiesPerWeight);
    for (std::size_t i = 0; i < series.size(); ++i) {
      if ((series_bits >> i & 1) == 0) continue;
      const Mass mass = ion.mass - series[i].offset;
      const std::uint32_t last = rule.binOf(mass + ion.tolerance);
      for (std::uint32_t bin = rule.binOf(mass - ion.tolerance); bin <= last;) {
        const std::uint32_t end = std::min(bin | kLastOfList, last) + 1;
        visit(ColumnRun{rule.columnOf(series[i].holds_n_terminus, bin, step),
                        static_cast<std::uint16_t>(end - bin), weight},
              priority);
        bin = end;
      }
    }
  }
};

}  // namespace prefilter
