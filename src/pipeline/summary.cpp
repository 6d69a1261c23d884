#include "pipeline/summary.h"

#include <algorithm>

#include "output/text.h"

namespace prefilter {
namespace {

void appendIfAny(std::string& text, std::uint64_t count, std::string_view what) {
  if (count > 0) append(text, "; ", count, ' ', what);
}

std::string spectraLine(const SpectrumCounts& counts) {
  std::string text = concat(counts.read(), " read, ", counts.searched, " searched, ",
                            counts.skipped(), " skipped");
  appendIfAny(text, counts.without_peaks, "had no peaks");
  appendIfAny(text, counts.without_precursor, "had no precursor");
  appendIfAny(text, counts.without_charge, "were searched without a stated charge");
  appendIfAny(text, counts.without_window, "were searched without a stated isolation window");
  appendIfAny(text, counts.with_wrong_length, "had arrays of another length than stated");
  appendIfAny(text, counts.centroided, "profile spectra were centroided");
  appendIfAny(text, counts.other_ms_levels, "more were not MS2");
  return text;
}

std::string peptidesLine(const Summary& summary) {
  std::string text = concat(summary.peptides, summary.shortlisted ? " shortlisted" : " distinct");
  if (summary.fragment_ions) append(text, ", with ", *summary.fragment_ions, " fragment ions");
  appendIfAny(text, summary.peptides_not_built,
              summary.shortlisted ? "more were ruled out as they were digested"
                                  : "more were beyond every precursor");
  appendIfAny(text, summary.losses.unknown_mass, "skipped for a residue of unknown mass");
  appendIfAny(text, summary.losses.capped, "capped at -modifications:max_forms_per_peptide");
  return text;
}

std::string reductionLine(const Reduction& reduction) {
  const double share = static_cast<double>(reduction.residues) /
                       static_cast<double>(std::max<std::uint64_t>(reduction.database_residues, 1));
  return concat(reduction.targets, " target and ", reduction.decoys, " decoy ",
                reduction.level == EntryLevel::kProtein ? "proteins" : "peptides", ", with ",
                withDecimals(100 * share, 2), "% of the database's residues");
}

std::string secondsLine(const Summary& summary) {
  std::string text;
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    append(text, kStageNames[stage], ' ', withDecimals(summary.stage_seconds[stage], 2), ", ");
  }
  return concat(text, "total ", withDecimals(summary.total_seconds, 2));
}

}  // namespace

SpectrumCounts& SpectrumCounts::operator+=(const SpectrumCounts& other) {
  searched += other.searched;
  without_peaks += other.without_peaks;
  without_precursor += other.without_precursor;
  other_ms_levels += other.other_ms_levels;
  centroided += other.centroided;
  without_charge += other.without_charge;
  without_window += other.without_window;
  with_wrong_length += other.with_wrong_length;
  by_collision += other.by_collision;
  by_electrons += other.by_electrons;
  return *this;
}

std::vector<std::pair<std::string, std::string>> countLines(const Summary& summary) {
  std::vector<std::pair<std::string, std::string>> lines{
      {"Spectra", spectraLine(summary.spectra)},
      {"Proteins",
       concat(summary.target_proteins, " targets, ", summary.decoy_proteins,
              summary.decoys_generated ? " generated decoys" : " decoys from the database")},
      {"Peptides", peptidesLine(summary)},
      {"Hits", concat(summary.hits, " for ", summary.spectra_with_hits, " spectra")},
  };
  if (summary.reduction) lines.emplace_back("Reduced", reductionLine(*summary.reduction));
  lines.emplace_back("Engine", concat(summary.engine.name, " (", summary.engine.reason, ")"));
  return lines;
}

std::vector<std::pair<std::string, std::string>> summaryLines(const Summary& summary) {
  auto lines = countLines(summary);
  lines.emplace_back("Seconds", secondsLine(summary));
  return lines;
}

}  // namespace prefilter
