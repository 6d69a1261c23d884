// The outputs of a cross-link search. All throw CannotWrite.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crosslinks/link_error_rates.h"
#include "crosslinks/search.h"
#include "io/job.h"
#include "io/output_file.h"

namespace prefilter {

/// What they are written from.
struct FinishedCrosslinks {
  const Job& job;
  const CrosslinkOptions& options;
  const CrosslinkResults& results;
  unsigned threads = 1;
  const LinkablePeptides& peptides = *results.peptides;
  const ProteinDatabase& database = peptides.space().database;
  const FirstLinks& firsts = results.spectra.firstLinks();

  /// Writes what `format(spectrum, text)` appends for each spectrum of one input, or else of all.
  /// Every thread has its own copy of it.
  template <typename Format>
  void write(OutputFile& file, const Format& format,
             std::optional<std::size_t> input = std::nullopt) const {
    std::vector<Format> formats(threads, format);
    results.spectra.format([&](const LinkedSpectrum& spectrum, std::string& text,
                               unsigned worker) { formats[worker](spectrum, text); },
                           [&](std::string_view text) { file.write(text); }, input);
  }
};

std::string linkTableHeader();
/// The cross-links of all inputs.
void writeLinkTable(const FinishedCrosslinks& search, OutputFile& file);
/// The usual table of hits, for the spectra that one peptide explains best. A mono-link or a
/// loop-link is its shift.
void writeSingleTable(const FinishedCrosslinks& search, OutputFile& file);

inline constexpr std::string_view kXiHeader =
    "PSMID,run,scan,Rank,Score,Charge,ExpMz,Crosslinker,CrosslinkerModMass,"
    "PepSeq1,LinkPos1,Decoy1,Protein1,PepPos1,PepSeq2,LinkPos2,Decoy2,Protein2,PepPos2,"
    "title,precursor_number,inverse_mobility,drift_time,faims_voltage\n";
/// All first cross-links with their decoys.
void writeXiFdrTable(const FinishedCrosslinks& search, OutputFile& file);
/// The accepted cross-links.
void writeXiViewTable(const FinishedCrosslinks& search, OutputFile& file);

/// As OpenPepXL writes it, and so without linear peptides.
void writeLinkIdXml(const FinishedCrosslinks& search, std::size_t input, OutputFile& file);

/// `counts` are the lines of the log's summary.
std::string linkReportPage(const FinishedCrosslinks& search, const LabelledTexts& counts,
                           const LabelledSeconds& stage_seconds);

}  // namespace prefilter
