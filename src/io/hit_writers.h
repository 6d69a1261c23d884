// The outputs that list matches. All throw CannotWrite.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "identify/results/match_store.h"
#include "identify/settings.h"
#include "identify/summary.h"
#include "io/job.h"
#include "io/output_file.h"

namespace prefilter {

/// What outputs are written from.
struct FinishedSearch {
  const Job& job;
  /// With the discovered modifications.
  const Settings& settings;
  const SearchSpace& space;
  const MatchStore& store;
  const Summary& summary;

  /// Writes what `format(result, text)` appends for each of an input's spectra. It is called from
  /// several threads at once.
  template <typename Format>
  void writeSpectra(std::size_t input, OutputFile& file, Format format) const {
    store.format(input, summary, format, [&](std::string_view text) { file.write(text); });
  }

  /// By protein, whether a hit of the input names it. Of those with one accession, only the first
  /// is named.
  [[nodiscard]] std::vector<bool> namedProteins(std::size_t input) const;
};

/// The first of the spectrum's scans, if its file states one as a number. Else its position in
/// the file, from 1, or in the file that a native ID such as index=7 counts in.
int scanNumberOf(const SpectrumHeader& spectrum);

/// The m/z of the peptide with a shift, at the match's charge or else at one.
double calculatedMz(const Match& match, double shift);

enum class HitFileFormat { kIdXml, kMzIdentMl, kMzTab, kPepXml };

HitFileFormat hitFormatOf(std::string_view path);

/// The hits of one input, in the format that the path names, or else as idXML. OpenMS's own writers
/// need every hit in memory as an object, are slower than the search, and lose the ranks.
void writeHits(const FinishedSearch& search, std::size_t input, const std::string& path);

void writeIdXml(const FinishedSearch& search, std::size_t input, OutputFile& file);
void writeMzIdentMl(const FinishedSearch& search, std::size_t input, OutputFile& file);
void writeMzTab(const FinishedSearch& search, std::size_t input, OutputFile& file);
void writePepXml(const FinishedSearch& search, std::size_t input, OutputFile& file);

/// One table of the hits of all inputs.
void writeHitTable(const FinishedSearch& search, OutputFile& file);
/// The hits of all inputs with their features, as Percolator and mokapot read them.
void writePin(const FinishedSearch& search, OutputFile& file);

}  // namespace prefilter
