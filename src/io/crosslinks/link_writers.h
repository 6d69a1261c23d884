// The outputs of a cross-link search. All throw CannotWrite.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parallel.h"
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

  [[nodiscard]] bool isWithinFdr(float q_value) const {
    return q_value <= static_cast<float>(options.fdr);
  }
  /// Whether the spectrum's first match is a cross-link of two targets within the FDR.
  [[nodiscard]] bool isAccepted(const LinkedSpectrum& spectrum) const {
    return isWithinFdr(spectrum.rates.q_value) && isAcceptable(spectrum.matches.front());
  }
  /// The same for its pair of residues.
  [[nodiscard]] bool isAcceptedLink(const LinkedSpectrum& spectrum) const {
    return isWithinFdr(spectrum.link_q_value) && isAcceptable(spectrum.matches.front());
  }
  [[nodiscard]] bool isAcceptable(const LinkMatch& match) const {
    return match.isPair() && match.score > 0 && decoysIn(match, peptides) == 0;
  }

  /// Writes what `format(spectrum, text)` appends for each. Every thread has its own copy of it.
  template <typename Format>
  void write(std::span<const LinkedSpectrum> spectra, OutputFile& file,
             const Format& format) const {
    constexpr std::size_t kSpectraPerBlock = 256;
    std::vector<Format> formats(threads, format);
    std::vector<std::string> texts(threads);
    const auto formatBlock = [&](std::size_t block, unsigned worker) {
      const auto rest = spectra.subspan(block * kSpectraPerBlock);
      texts[worker].clear();
      for (const LinkedSpectrum& spectrum : rest.first(std::min(rest.size(), kSpectraPerBlock))) {
        formats[worker](spectrum, texts[worker]);
      }
    };
    parallelThenInOrder((spectra.size() + kSpectraPerBlock - 1) / kSpectraPerBlock, threads,
                        formatBlock,
                        [&](std::size_t, unsigned worker) { file.write(texts[worker]); });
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
std::string linkReportPage(const FinishedCrosslinks& search, std::span<const std::string> warnings,
                           const LabelledTexts& counts, const LabelledSeconds& stage_seconds);

}  // namespace prefilter
