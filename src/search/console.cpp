#include "search/console.h"

#include <algorithm>

#include "base/text.h"

namespace prefilter {
namespace {

// A run of hours is not to fill its log.
constexpr double kGrowthBetweenEstimates = 0.2;

}  // namespace

std::string timeLeft(double seconds, double fraction) {
  const double left = seconds * (1 - fraction) / fraction;
  if (left < 100) return concat("about ", withDecimals(left, 0), " s left");
  if (left < 100 * 60) return concat("about ", withDecimals(left / 60, 0), " min left");
  return concat("about ", withDecimals(left / 3600, 1), " h left");
}

Progress::Progress(Console& console) : console_(console) { console_.beginTask("searching"); }

void Progress::setFractionDone(double fraction) {
  const std::scoped_lock lock(mutex_);
  console_.setFractionDone(fraction);
  const double seconds = watch_.seconds();
  if (seconds < next_estimate_seconds_ || fraction <= 0 || fraction >= 1) return;
  next_estimate_seconds_ =
      seconds + std::max(kLeastSecondsBetweenEstimates, kGrowthBetweenEstimates * seconds);
  console_.noteProgress(
      concat(withDecimals(100 * fraction, 0), "% done, ", timeLeft(seconds, fraction)));
}

}  // namespace prefilter
