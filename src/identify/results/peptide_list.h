#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "identify/results/match_store.h"

namespace prefilter {

/// By input, the first hits at 1% FDR, or all if the search had no decoys. Holds no zeros.
using SpectraByInput = std::map<std::uint32_t, std::uint32_t>;

/// A modified peptide that is some spectrum's first hit.
struct FoundPeptide {
  /// Its first hit with the least peptide q-value, and then the highest score.
  const FirstHit* best = nullptr;
  /// In OpenMS's notation.
  std::string sequence;
  std::string_view residues;
  /// Both of the best hit.
  std::string proforma;
  std::string site_probabilities;
  std::vector<Evidence> evidence;
  SpectraByInput spectra;
};

/// The peptides of all inputs up to a peptide q-value, best first. They point into `summary`.
std::vector<FoundPeptide> listPeptides(const MatchStore& store, const Summary& summary,
                                       const Alphabet& alphabet, float highest_q_value);

}  // namespace prefilter
