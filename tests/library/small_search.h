#pragma once

#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "peptides/occurrences.h"
#include "peptides/peptide_description.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"
#include "search/settings.h"

namespace prefilter::test {

/// Trypsin, no modifications and no decoys.
Settings plainSettings();

/// No I, so that no two peptides differ in I and L alone.
inline constexpr std::string_view kUsualResidues = "ACDEFGHKKLMNPPQRRSTVWY";

std::vector<std::string> randomProteins(std::size_t count, std::uint32_t seed,
                                        std::string_view residues = kUsualResidues);

/// Trypsin and a few modifications from a table, for tests that run without OpenMS.
Chemistry smallChemistry(const ChemistryOptions& options = {});

struct Described : PeptideDescription {
  Spelling spelling;
};

/// The candidates of a few proteins, named P0, P1 and so on.
struct SmallSearch {
  SmallSearch(const std::vector<std::string>& proteins, const Settings& wanted)
      : SmallSearch(proteins, wanted, smallChemistry(wanted.chemistry)) {}
  SmallSearch(const std::vector<std::string>& proteins, Settings wanted,
              const Chemistry& chemistry);

  [[nodiscard]] Described describe(std::size_t row) const;
  /// In OpenMS's notation.
  [[nodiscard]] std::set<std::string> sequences() const;
  /// Throws if there is no such candidate.
  [[nodiscard]] Described find(const std::string& sequence) const;

  /// All ions of a row, among noise.
  [[nodiscard]] Spectrum spectrumOf(std::size_t row, Activation activation,
                                    std::mt19937& random) const;

  Settings settings;
  std::vector<std::string> warnings;
  SearchSpace space;
  DigestionLosses losses;
  PeptideTable peptides;
};

}  // namespace prefilter::test
