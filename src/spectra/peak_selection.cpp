#include "spectra/peak_selection.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "spectra/deisotoping.h"

namespace prefilter {
namespace {

// Any sum of a spectrum's intensities stays finite.
constexpr float kHighestIntensity = 1e30F;

// Beyond this tolerance at m/z 1000, chance neighbours would pass for isotopes.
constexpr double kWidestDeisotopingDaltons = 0.1;
// The work grows with the square of the peaks in a dalton.
constexpr std::size_t kMostPeaksToDeisotope = 20'000;
constexpr int kHighestFragmentCharge = 4;
constexpr int kChargeIfUnknown = 3;
constexpr float kWeakestResolvedWeight = 0.4F;

// At low resolution most weak peaks are noise, and the strong ones bunch around the precursor.
constexpr float kWeakestUnresolvedWeight = 0.2F;
constexpr double kNeighbourhoodDaltons = 50;
constexpr std::size_t kPeaksPerNeighbourhood = 10;
constexpr std::size_t kMostPeaksToCompare = 3000;
constexpr float kDoublyChargedShare = 0.8F;

constexpr auto kStrongerFirst = [](const Peak& a, const Peak& b) {
  return a.intensity != b.intensity ? a.intensity > b.intensity : a.mz < b.mz;
};

void sortByMz(std::vector<Peak>& peaks) {
  const auto key = [](const Peak& peak) {
    return std::tuple(peak.mz, peak.intensity, peak.weight);
  };
  if (!std::ranges::is_sorted(peaks, {}, key)) std::ranges::sort(peaks, {}, key);
}

void keepFirst(std::vector<Peak>& peaks, std::size_t count) {
  peaks.resize(std::min(peaks.size(), count));
}

/// The peaks ascend by m/z, before and after.
void keepStrongest(std::vector<Peak>& peaks, std::size_t count) {
  if (peaks.size() <= count) return;
  std::ranges::sort(peaks, kStrongerFirst);
  keepFirst(peaks, count);
  sortByMz(peaks);
}

/// Orders the peaks by how many stronger ones lie near each, and drops those with too many.
void rankAmongNeighbours(std::vector<Peak>& peaks) {
  keepStrongest(peaks, kMostPeaksToCompare);
  std::vector<std::vector<Peak>> by_rank(kPeaksPerNeighbourhood);
  auto first = peaks.begin();
  auto last = peaks.begin();
  for (const Peak& peak : peaks) {
    while (first->mz < peak.mz - kNeighbourhoodDaltons) ++first;
    while (last != peaks.end() && last->mz <= peak.mz + kNeighbourhoodDaltons) ++last;
    const auto rank = static_cast<std::size_t>(
        std::count_if(first, last, [&](const Peak& other) { return kStrongerFirst(other, peak); }));
    if (rank < by_rank.size()) by_rank[rank].push_back(peak);
  }
  peaks.clear();
  for (std::vector<Peak>& equals : by_rank) {
    std::ranges::sort(equals, kStrongerFirst);
    peaks.insert(peaks.end(), equals.begin(), equals.end());
  }
}

void weighByRank(std::vector<Peak>& ranked, float weakest) {
  const auto last_rank = static_cast<float>(std::max<std::size_t>(ranked.size(), 2) - 1);
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    ranked[rank].weight = 1 - (1 - weakest) * static_cast<float>(rank) / last_rank;
  }
}

/// Lets each peak also stand for a doubly charged ion. That does what 2+ ions in the matrix would,
/// with half the matrix, and only for the spectra that can have them.
void addDoublyChargedReadings(std::vector<Peak>& peaks, double precursor_daltons) {
  for (std::size_t i = 0, count = peaks.size(); i < count; ++i) {
    const double mz = 2 * peaks[i].mz - kProtonDaltons;
    if (mz > 0 && mz < precursor_daltons) {
      peaks.push_back({mz, peaks[i].intensity, peaks[i].weight * kDoublyChargedShare, true});
    }
  }
}

}  // namespace

void cleanPeaks(std::vector<Peak>& peaks) {
  std::erase_if(peaks, [](const Peak& peak) {
    return !isPlausibleMz(peak.mz) || !std::isfinite(peak.intensity) || peak.intensity <= 0;
  });
  for (Peak& peak : peaks) peak.intensity = std::min(peak.intensity, kHighestIntensity);
  sortByMz(peaks);
}

void selectPeaks(Spectrum& spectrum, Tolerance tolerance, std::size_t max_peaks) {
  std::vector<Peak>& peaks = spectrum.peaks;
  const int charge = spectrum.charges.empty() ? kChargeIfUnknown : spectrum.charges.back();
  const double precursor_daltons = spectrum.hasPrecursor() && !spectrum.charges.empty()
                                       ? spectrum.precursor_mz * charge
                                       : std::numeric_limits<double>::infinity();
  if (tolerance.daltonsAt(1000) <= kWidestDeisotopingDaltons) {
    keepStrongest(peaks, std::max(max_peaks, kMostPeaksToDeisotope));
    deisotope(peaks, tolerance, std::min(charge, kHighestFragmentCharge), precursor_daltons);
    std::ranges::sort(peaks, kStrongerFirst);
    keepFirst(peaks, max_peaks);
    weighByRank(peaks, kWeakestResolvedWeight);
  } else {
    rankAmongNeighbours(peaks);
    keepFirst(peaks, max_peaks);
    weighByRank(peaks, kWeakestUnresolvedWeight);
    if (charge >= 3) addDoublyChargedReadings(peaks, precursor_daltons);
  }
  sortByMz(peaks);
}

}  // namespace prefilter
