#include "search/score/peak_table.h"

#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "engine/cpu/vector_clones.h"

namespace prefilter {
namespace {

constexpr double kNarrowestCell = 1.0 / 16;
constexpr double kLocalRankMz = 50;
// A single residue, an immonium ion or an internal fragment can explain a lighter peak.
constexpr double kLowMz = 500;
constexpr double kLowMzUnit = 300;
constexpr int kLowestChargeForDoubling = 3;

float logOf(std::size_t count) {
  static const auto table = [] {
    std::array<float, 2 * kMostReadPeaks> logs{};
    for (std::size_t i = 1; i < logs.size(); ++i) logs[i] = std::log(static_cast<float>(i));
    return logs;
  }();
  return table[count];
}

/// Counts the stronger peaks of each, in the whole spectrum and among its neighbours.
struct StrongerPeaks {
  static constexpr std::size_t kLanes = 32;
  template <typename T>
  using ByPeak = std::array<T, kMostReadPeaks>;
  static_assert(kMostReadPeaks % kLanes == 0);

  ByPeak<float> intensities{};
  ByPeak<std::int32_t> first_neighbours{};
  ByPeak<std::int32_t> neighbours_ends{};
  ByPeak<std::int32_t> in_all;
  ByPeak<std::int32_t> nearby;

  PREFILTER_VECTOR_CLONES void count(std::size_t peaks) {
    for (std::size_t first = 0; first < peaks; first += kLanes) {
      std::array<std::int32_t, kLanes> all{};
      std::array<std::int32_t, kLanes> near{};
      for (std::int32_t other = 0; other < static_cast<std::int32_t>(peaks); ++other) {
        const float intensity = intensities[other];
        for (std::size_t i = 0; i < kLanes; ++i) {
          const std::int32_t is_stronger = intensity > intensities[first + i] ? 1 : 0;
          all[i] += is_stronger;
          near[i] += is_stronger & (other >= first_neighbours[first + i] ? 1 : 0) &
                     (other < neighbours_ends[first + i] ? 1 : 0);
        }
      }
      std::ranges::copy(all, &in_all[first]);
      std::ranges::copy(near, &nearby[first]);
    }
  }
};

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
  read(spectrum);
  markCells(/*is_filled=*/true);
}

void PeakTable::read(const PreparedSpectrum& spectrum) {
  readSinglyCharged(spectrum);
  addDoublyCharged(spectrum);
  for (CuedReading& reading : cued_) {
    for (const Terminus terminus : {kNTerminus, kCTerminus}) {
      for (std::size_t cue = 0; cue < reading.cues.size(); ++cue) {
        reading.worth[terminus] += weights_.at(static_cast<Cue>(cue), terminus) * reading.cues[cue];
      }
    }
  }
  readings_.assign(cued_.begin(), cued_.end());
}

void PeakTable::readSinglyCharged(const PreparedSpectrum& spectrum) {
  peaks_.clear();
  std::ranges::copy_if(spectrum.peaks, std::back_inserter(peaks_),
                       std::not_fn(&WeightedPeak::is_doubled));
  if (peaks_.size() > kMostReadPeaks) {
    std::ranges::stable_sort(peaks_, std::greater{}, &WeightedPeak::weight);
    peaks_.resize(kMostReadPeaks);
    std::ranges::stable_sort(peaks_, {}, &WeightedPeak::mz);
  }
  float highest = 0;
  StrongerPeaks stronger;
  auto& intensities = stronger.intensities;
  for (std::size_t i = 0, first = 0, end = 0; i < peaks_.size(); ++i) {
    intensities[i] = std::min(peaks_[i].intensity, std::numeric_limits<float>::max());
    highest = std::max(highest, intensities[i]);
    while (peaks_[first].mz < peaks_[i].mz - kLocalRankMz) ++first;
    while (end < peaks_.size() && peaks_[end].mz < peaks_[i].mz + kLocalRankMz) ++end;
    stronger.first_neighbours[i] = static_cast<std::int32_t>(first);
    stronger.neighbours_ends[i] = static_cast<std::int32_t>(end);
  }
  stronger.count(peaks_.size());

  cued_.assign(peaks_.size(), {});
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    const double mz = peaks_[i].mz;
    CuedReading& reading = cued_[i];
    reading.mz = mz;
    reading.inverse_tolerance = static_cast<float>(1 / tolerance_.daltonsAt(mz));
    reading.peak = static_cast<std::uint16_t>(i);
    reading.cue(Cue::kMatch) = 1;
    // Both ranks count from that of a middling peak.
    reading.cue(Cue::kIntensityRank) = logOf(30) - logOf(stronger.in_all[i] + 3);
    reading.cue(Cue::kLocalRank) = logOf(3) - logOf(stronger.nearby[i] + 1);
    reading.cue(Cue::kRelativeIntensity) = std::sqrt(intensities[i] / highest);
    reading.cue(Cue::kLowMz) = static_cast<float>(std::max(0.0, kLowMz - mz) / kLowMzUnit);
  }

  const auto markLoss = [&](std::size_t heavier, std::size_t lighter) {
    if (intensities[heavier] > intensities[lighter]) cued_[lighter].cue(Cue::kIsLoss) = 1;
  };
  forEachLoss(peaks_, kWaterDaltons, tolerance_, markLoss);
  forEachLoss(peaks_, kAmmoniaDaltons, tolerance_, [&](std::size_t heavier, std::size_t lighter) {
    cued_[heavier].cue(Cue::kLosesAmmonia) = 1;
    markLoss(heavier, lighter);
  });
  forEachLoss(peaks_, kCarbonMonoxideDaltons, tolerance_, [&](std::size_t heavier, std::size_t) {
    cued_[heavier].cue(Cue::kLosesCarbonMonoxide) = 1;
  });
}

/// A peak without isotopes has not shown its charge.
void PeakTable::addDoublyCharged(const PreparedSpectrum& spectrum) {
  const int charge = spectrum.charges.empty() ? kLowestChargeForDoubling : spectrum.charges.back();
  if (charge < kLowestChargeForDoubling) return;
  const double precursor_daltons = spectrum.hasPrecursor() ? spectrum.precursor_mz * charge : 1e9;
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    CuedReading reading = cued_[i];
    reading.mz = 2 * reading.mz - kProtonDaltons;
    if (peaks_[i].has_isotopes || reading.mz < kLowMz || reading.mz > precursor_daltons) continue;
    reading.inverse_tolerance /= 2;
    reading.cue(Cue::kDoublyCharged) = 1;
    reading.cue(Cue::kLongDoublyCharged) = reading.mz > precursor_daltons / 2 ? 1 : 0;
    cued_.push_back(reading);
  }
  std::ranges::inplace_merge(cued_, cued_.begin() + std::ssize(peaks_), {}, &CuedReading::mz);
}

void PeakTable::markCells(bool is_filled) {
  for (std::size_t i = readings_.size(); i-- > 0;) {
    const PeakReading& reading = readings_[i];
    const double half_width = 1.0001 / reading.inverse_tolerance;
    std::fill(first_in_cell_.begin() + cellOf(std::max(0.0, reading.mz - half_width)),
              first_in_cell_.begin() + cellOf(reading.mz + half_width) + 1,
              is_filled ? static_cast<std::uint16_t>(i) : kNone);
  }
}

}  // namespace prefilter
