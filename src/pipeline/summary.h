#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "candidates/census.h"
#include "pipeline/stage_clock.h"
#include "prefilter/search.h"
#include "reduction/reduced_fasta.h"

namespace prefilter {

/// Every MS2 spectrum is either searched, or skipped for one reason.
struct SpectrumCounts {
  std::size_t searched = 0;
  std::size_t without_peaks = 0;
  std::size_t without_precursor = 0;
  std::size_t other_ms_levels = 0;
  std::size_t centroided = 0;
  std::size_t without_charge = 0;
  std::size_t without_window = 0;
  std::size_t with_wrong_length = 0;
  /// Of those searched. EThcD counts as by electrons.
  std::size_t by_collision = 0;
  std::size_t by_electrons = 0;

  [[nodiscard]] std::size_t skipped() const { return without_peaks + without_precursor; }
  [[nodiscard]] std::size_t read() const { return searched + skipped(); }
  SpectrumCounts& operator+=(const SpectrumCounts& other);
};

struct Summary {
  SpectrumCounts spectra;
  std::size_t spectra_with_hits = 0;
  std::uint64_t hits = 0;
  std::size_t target_proteins = 0;
  std::size_t decoy_proteins = 0;
  bool decoys_generated = false;
  std::uint64_t peptides = 0;
  /// None if the ion types differ by spectrum.
  std::optional<std::uint64_t> fragment_ions;
  /// In no piece or shortlist that was built, and with equal ones not merged.
  std::uint64_t peptides_not_built = 0;
  bool shortlisted = false;
  DigestionLosses losses;
  std::optional<Reduction> reduction;
  EngineChoice engine;
  StageSeconds stage_seconds{};
  double total_seconds = 0;
};

/// A label and a text for each line of the summary but that of the times.
std::vector<std::pair<std::string, std::string>> countLines(const Summary& summary);

/// The same with the times.
std::vector<std::pair<std::string, std::string>> summaryLines(const Summary& summary);

}  // namespace prefilter
