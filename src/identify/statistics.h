#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "identify/rank/ranker.h"

namespace prefilter {

/// What the report keeps of a spectrum's first hit.
struct FirstHit {
  std::size_t spectrum_number = 0;
  float score = 0;
  float q_value = 1;
  /// As in Match.
  float shift = 0;
  /// Only within a closed window.
  std::optional<float> error_ppm;
  bool is_decoy = false;
};

inline constexpr float kUsualFdr = 0.01F;

/// Sorts the hits best first, and gives each the least decoys / targets of any score threshold
/// that accepts it.
void assignQValues(std::vector<FirstHit>& hits);

/// The targets with a q-value of at most `fdr`.
std::vector<FirstHit> identifiedAt(float fdr, std::span<const FirstHit> hits);

enum class Resolution { kUnknown, kLow, kHigh };

/// Gathers what the report shows. The order of the spectra changes nothing.
class RunStatistics {
 public:
  /// Past `most_hits` it keeps those of every second spectrum, then every fourth, and so on.
  explicit RunStatistics(std::size_t most_hits = 400'000) : most_hits_(most_hits) {}

  /// Called from several threads at once.
  void add(std::size_t number, const PreparedSpectrum& spectrum, std::span<const Match> matches);

  /// Best first, with their q-values.
  [[nodiscard]] std::vector<FirstHit> firstHits() const;

  /// One in so many spectra is among them.
  [[nodiscard]] std::size_t stride() const { return stride_; }

  /// Judged from the peaks alone, so that it holds when wrong settings identify nothing.
  [[nodiscard]] Resolution fragmentResolution() const;

 private:
  std::size_t most_hits_;
  std::mutex mutex_;
  std::size_t stride_ = 1;
  std::vector<FirstHit> first_hits_;
  /// Pairs of peaks that lie roughly one leucine apart, and those of them that do so exactly.
  std::uint64_t rough_spacings_ = 0;
  std::uint64_t exact_spacings_ = 0;
};

}  // namespace prefilter
