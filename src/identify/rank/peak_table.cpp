#include "identify/rank/peak_table.h"

#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

namespace prefilter {
namespace {

constexpr double kNarrowestCell = 1.0 / 16;
constexpr double kLocalRankMz = 50;
// A single residue, an immonium ion or an internal fragment can explain a lighter peak.
constexpr double kLowMz = 500;
constexpr double kLowMzUnit = 300;
constexpr int kLowestChargeForDoubling = 3;

constexpr double kWaterDaltons = 18.010565;
constexpr double kAmmoniaDaltons = 17.026549;
constexpr double kCarbonMonoxideDaltons = 27.994915;

float& cueOf(PeakTable::Reading& reading, Cue cue) {
  return reading.cues[static_cast<std::size_t>(cue)];
}

float logOf(std::size_t count) {
  static const auto table = [] {
    std::array<float, 2 * PeakTable::kMostPeaks> logs{};
    for (std::size_t i = 1; i < logs.size(); ++i) logs[i] = std::log(static_cast<float>(i));
    return logs;
  }();
  return table[count];
}

/// Calls `visit(heavier, lighter)` for the peaks that lie `daltons` apart.
template <typename Visit>
void forEachLoss(std::span<const WeightedPeak> peaks, double daltons, Tolerance tolerance,
                 Visit visit) {
  for (std::size_t heavier = 0, first = 0; heavier < peaks.size(); ++heavier) {
    const double mz = peaks[heavier].mz - daltons;
    const double half_width = tolerance.daltonsAt(peaks[heavier].mz);
    while (peaks[first].mz < mz - half_width) ++first;
    for (std::size_t i = first; i < heavier && peaks[i].mz <= mz + half_width; ++i)
      visit(heavier, i);
  }
}

}  // namespace

PeakTable::PeakTable(Tolerance tolerance, const CueValues& weights)
    : tolerance_(tolerance),
      weights_(weights),
      cells_per_mz_(1 / std::max(kNarrowestCell, tolerance.daltonsAt(1000) / 2)) {}

void PeakTable::assign(const PreparedSpectrum& spectrum) {
  markCells(/*is_filled=*/false);
  readSinglyCharged(spectrum);
  addDoublyCharged(spectrum);
  for (Reading& reading : readings_) {
    for (const Terminus terminus : {kNTerminus, kCTerminus}) {
      for (std::size_t cue = 0; cue < kPeakCues; ++cue) {
        reading.worth[terminus] += weights_.at(static_cast<Cue>(cue), terminus) * reading.cues[cue];
      }
    }
  }
  markCells(/*is_filled=*/true);
}

void PeakTable::readSinglyCharged(const PreparedSpectrum& spectrum) {
  peaks_.clear();
  std::ranges::copy_if(spectrum.peaks, std::back_inserter(peaks_),
                       std::not_fn(&WeightedPeak::is_doubled));
  if (peaks_.size() > kMostPeaks) {
    std::ranges::stable_sort(peaks_, std::greater{}, &WeightedPeak::weight);
    peaks_.resize(kMostPeaks);
    std::ranges::stable_sort(peaks_, {}, &WeightedPeak::mz);
  }
  float highest = 0;
  std::array<float, kMostPeaks> intensities;
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    intensities[i] = std::min(peaks_[i].intensity, std::numeric_limits<float>::max());
    highest = std::max(highest, intensities[i]);
  }

  readings_.assign(peaks_.size(), {});
  for (std::size_t i = 0, first = 0, end = 0; i < peaks_.size(); ++i) {
    const double mz = peaks_[i].mz;
    while (peaks_[first].mz < mz - kLocalRankMz) ++first;
    while (end < peaks_.size() && peaks_[end].mz < mz + kLocalRankMz) ++end;
    const auto strongerIn = [&](std::size_t from, std::size_t to) {
      unsigned count = 0;
      for (std::size_t other = from; other < to; ++other)
        count += intensities[other] > intensities[i] ? 1 : 0;
      return count;
    };
    Reading& reading = readings_[i];
    reading.mz = mz;
    reading.inverse_tolerance = static_cast<float>(1 / tolerance_.daltonsAt(mz));
    reading.peak = static_cast<std::uint16_t>(i);
    cueOf(reading, Cue::kMatch) = 1;
    // Both ranks count from that of a middling peak.
    cueOf(reading, Cue::kIntensityRank) = logOf(30) - logOf(strongerIn(0, peaks_.size()) + 3);
    cueOf(reading, Cue::kLocalRank) = logOf(3) - logOf(strongerIn(first, end) + 1);
    cueOf(reading, Cue::kRelativeIntensity) = std::sqrt(intensities[i] / highest);
    cueOf(reading, Cue::kLowMz) = static_cast<float>(std::max(0.0, kLowMz - mz) / kLowMzUnit);
  }

  const auto markLoss = [&](std::size_t heavier, std::size_t lighter) {
    if (intensities[heavier] > intensities[lighter]) cueOf(readings_[lighter], Cue::kIsLoss) = 1;
  };
  forEachLoss(peaks_, kWaterDaltons, tolerance_, markLoss);
  forEachLoss(peaks_, kAmmoniaDaltons, tolerance_, [&](std::size_t heavier, std::size_t lighter) {
    cueOf(readings_[heavier], Cue::kLosesAmmonia) = 1;
    markLoss(heavier, lighter);
  });
  forEachLoss(peaks_, kCarbonMonoxideDaltons, tolerance_, [&](std::size_t heavier, std::size_t) {
    cueOf(readings_[heavier], Cue::kLosesCarbonMonoxide) = 1;
  });
}

/// A peak without isotopes has not shown its charge.
void PeakTable::addDoublyCharged(const PreparedSpectrum& spectrum) {
  const int charge = spectrum.charges.empty() ? kLowestChargeForDoubling : spectrum.charges.back();
  if (charge < kLowestChargeForDoubling) return;
  const double precursor_daltons = spectrum.hasPrecursor() ? spectrum.precursor_mz * charge : 1e9;
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    Reading reading = readings_[i];
    reading.mz = 2 * reading.mz - kProtonDaltons;
    if (peaks_[i].has_isotopes || reading.mz < kLowMz || reading.mz > precursor_daltons) continue;
    reading.inverse_tolerance /= 2;
    cueOf(reading, Cue::kDoublyCharged) = 1;
    cueOf(reading, Cue::kLongDoublyCharged) = reading.mz > precursor_daltons / 2 ? 1 : 0;
    readings_.push_back(reading);
  }
  std::ranges::inplace_merge(readings_, readings_.begin() + std::ssize(peaks_), {}, &Reading::mz);
}

void PeakTable::markCells(bool is_filled) {
  for (std::size_t i = readings_.size(); i-- > 0;) {
    const Reading& reading = readings_[i];
    const double half_width = 1.0001 / reading.inverse_tolerance;
    std::fill(first_in_cell_.begin() + cellOf(std::max(0.0, reading.mz - half_width)),
              first_in_cell_.begin() + cellOf(reading.mz + half_width) + 1,
              is_filled ? static_cast<std::uint16_t>(i) : kNone);
  }
}

PeakTable::Found PeakTable::find(double mz, Terminus terminus) const {
  const float error_weight = weights_.at(Cue::kSquaredError, kNTerminus);
  const double last_mz = mz + 2.1 * tolerance_.daltonsAt(mz);
  Found best;
  float most = std::numeric_limits<float>::lowest();
  for (std::size_t i = first_in_cell_[cellOf(mz)];
       i < readings_.size() && readings_[i].mz <= last_mz; ++i) {
    const Reading& reading = readings_[i];
    const float error = static_cast<float>(reading.mz - mz) * reading.inverse_tolerance;
    const float worth = reading.worth[terminus] + error_weight * error * error;
    if (std::abs(error) > 1 || worth <= most) continue;
    most = worth;
    best = {&reading, error};
  }
  return best;
}

}  // namespace prefilter
