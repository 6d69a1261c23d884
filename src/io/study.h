#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "identify/results/protein_inference.h"
#include "io/hit_writers.h"

namespace prefilter {

/// The targets at 1% FDR.
struct StudyCounts {
  std::size_t spectra = 0;
  std::size_t peptides = 0;
  std::size_t protein_groups = 0;
};

/// The peptides and proteins of all inputs together.
class Study {
 public:
  /// Leaves out the peptides above a q-value, which may be most.
  Study(const FinishedSearch& search, float highest_q_value);

  [[nodiscard]] std::size_t identifiedGroups() const;
  /// A peptide or group counts for the inputs in which it has a spectrum at 1% FDR.
  [[nodiscard]] std::vector<StudyCounts> countsByInput() const;

  void writePeptideTable(OutputFile& file) const;
  void writeProteinTable(OutputFile& file) const;

 private:
  [[nodiscard]] SpectraByInput spectraOf(const ProteinGroup& group) const;
  [[nodiscard]] float coverageOf(const ProteinGroup& group) const;
  [[nodiscard]] std::string accessions(std::span<const std::size_t> proteins) const;
  [[nodiscard]] std::string spectraHeader() const;
  void appendRate(std::string& row, float rate) const;
  void appendSpectra(std::string& row, const SpectraByInput& spectra) const;

  FinishedSearch search_;
  const ProteinDatabase& database_;
  std::vector<FoundPeptide> peptides_;
  std::vector<ProteinGroup> groups_;
};

}  // namespace prefilter
