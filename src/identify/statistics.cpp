#include "identify/statistics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace prefilter {
namespace {

// The commonest step in a ladder of fragment ions.
constexpr double kLeucineDaltons = 113.08406;
constexpr double kRoughDaltons = 0.3;
constexpr double kExactDaltons = 0.01;
constexpr std::uint64_t kFewestSpacings = 100;
// Spacings that scatter over the rough window would put a thirtieth into the exact one.
constexpr double kMostExactAtLowResolution = 0.15;
constexpr double kLeastExactAtHighResolution = 0.3;

}  // namespace

void assignQValues(std::vector<FirstHit>& hits) {
  std::ranges::sort(hits, std::greater{}, &FirstHit::score);
  auto decoys = static_cast<std::size_t>(std::ranges::count(hits, true, &FirstHit::is_decoy));
  float least = 1;
  for (std::size_t accepted = hits.size(); accepted > 0; --accepted) {
    FirstHit& hit = hits[accepted - 1];
    const bool is_last_of_its_score = accepted == hits.size() || hits[accepted].score != hit.score;
    if (is_last_of_its_score && decoys < accepted) {
      least = std::min(least, static_cast<float>(decoys) / static_cast<float>(accepted - decoys));
    }
    hit.q_value = least;
    decoys -= hit.is_decoy ? 1 : 0;
  }
}

std::vector<FirstHit> identifiedAt(float fdr, std::span<const FirstHit> hits) {
  std::vector<FirstHit> identified;
  std::ranges::copy_if(hits, std::back_inserter(identified),
                       [&](const FirstHit& hit) { return !hit.is_decoy && hit.q_value <= fdr; });
  return identified;
}

void RunStatistics::add(std::size_t number, const PreparedSpectrum& spectrum,
                        std::span<const Match> matches) {
  std::uint64_t rough = 0;
  std::uint64_t exact = 0;
  for (const WeightedPeak& peak : spectrum.peaks) {
    const double step = peak.mz + kLeucineDaltons;
    for (auto other =
             std::ranges::lower_bound(spectrum.peaks, step - kRoughDaltons, {}, &WeightedPeak::mz);
         other != spectrum.peaks.end() && other->mz <= step + kRoughDaltons; ++other) {
      ++rough;
      exact += std::abs(other->mz - step) <= kExactDaltons ? 1 : 0;
    }
  }

  const std::scoped_lock lock(mutex_);
  rough_spacings_ += rough;
  exact_spacings_ += exact;
  if (matches.empty() || number % stride_ != 0) return;
  const Match& best = matches.front();
  FirstHit& hit = first_hits_.emplace_back();
  hit.spectrum_number = number;
  hit.score = static_cast<float>(best.score);
  hit.shift = static_cast<float>(best.shift);
  if (best.precursor.within_tolerance) hit.error_ppm = static_cast<float>(best.precursor.error_ppm);
  hit.is_decoy = best.spelling.is_decoy;
  while (first_hits_.size() > most_hits_) {
    stride_ *= 2;
    std::erase_if(first_hits_,
                  [&](const FirstHit& kept) { return kept.spectrum_number % stride_ != 0; });
  }
}

std::vector<FirstHit> RunStatistics::firstHits() const {
  std::vector<FirstHit> hits = first_hits_;
  assignQValues(hits);
  return hits;
}

Resolution RunStatistics::fragmentResolution() const {
  if (rough_spacings_ < kFewestSpacings) return Resolution::kUnknown;
  const double exact = static_cast<double>(exact_spacings_) / static_cast<double>(rough_spacings_);
  if (exact <= kMostExactAtLowResolution) return Resolution::kLow;
  return exact >= kLeastExactAtHighResolution ? Resolution::kHigh : Resolution::kUnknown;
}

}  // namespace prefilter
