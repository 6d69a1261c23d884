// Target-decoy competition among the first hits of a run.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

namespace prefilter {

inline constexpr float kUsualFdr = 0.01F;

/// What a run keeps of a spectrum's first hit until it ends.
struct FirstHit {
  /// A hash of the modified sequence.
  std::uint64_t peptide = 0;
  float score = 0;
  /// As in Match.
  float shift = 0;
  /// Within a closed window, or so near it that a calibration error explains it.
  std::optional<float> error_ppm{};
  bool is_decoy = false;
  bool is_shifted = false;
  /// Such a hit counts as shifted.
  bool is_coisolated = false;

  /// The least FDR of any score threshold that accepts the hit.
  float q_value = 1;
  /// The posterior error probability: the FDR among the hits of about this score.
  float pep = 1;
  /// The q-value of the peptide, where each competes with its best hit.
  float peptide_q_value = 1;

  /// Equal for the hits that count as one peptide. Shifted hits count apart: joining the two lists
  /// would merge their right peptides but not their wrong ones, and so raise the FDR.
  [[nodiscard]] std::uint64_t peptideKey() const { return is_shifted ? ~peptide : peptide; }
  [[nodiscard]] bool isIdentified() const { return !is_decoy && q_value <= kUsualFdr; }
};

/// In the order of the spectra that have a hit. Unlike a vector, it never stands twice to grow.
using FirstHits = std::deque<FirstHit>;

/// The targets at 1% FDR.
struct IdentifiedCounts {
  std::size_t spectra = 0;
  /// Of those, the ones with a mass shift, and those of a co-isolated peptide.
  std::size_t shifted_spectra = 0;
  std::size_t coisolated_spectra = 0;
  std::size_t peptides = 0;
};

/// Sets each hit's three error rates, with the FDR as (decoys + 1) / targets. Shifted hits compete
/// only with each other: in one pool, the false hits would gather among them.
IdentifiedCounts estimateErrorRates(FirstHits& hits);

/// Lower is better. Unlike the score, it ranks shifted and unshifted hits together.
inline std::pair<float, float> doubtOf(const FirstHit& hit) {
  return {hit.peptide_q_value, -hit.score};
}

/// Sets `q_value` for protein groups, each of which one peptide's best hit stands for. They compete
/// in one list, in the order of doubtOf(), and none passes unless that peptide does.
void estimateGroupQValues(std::vector<FirstHit*> groups);

/// A score that every hit at 1% FDR reaches, of spectra or of peptides, among the shifted or the
/// unshifted hits. It allows a few more decoys, so the plain hits of a run that is too small to
/// show 1% reach it too. It stays the same if targets and decoys swap their labels.
float leastPlausibleScore(const FirstHits& hits, bool is_shifted);

}  // namespace prefilter
