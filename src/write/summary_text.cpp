#include "write/summary_text.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <string_view>

#include "base/arithmetic.h"
#include "base/text.h"
#include "learn/link_findings.h"
#include "statistics/link_error_rates.h"
#include "write/next_search.h"

namespace prefilter {
namespace {

// Without e-values, the FDR counts one decoy more than there are.
constexpr std::size_t kFewestHitsForOnePercent = 100;
constexpr double kFarFalseShare = 2 * kUsualFdr;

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
  appendIfAny(text, counts.further_precursors, "further precursors were searched");
  appendIfAny(text, counts.corrected, "had their precursor corrected by the survey scans");
  appendIfAny(text, counts.negative, "had negative polarity");
  appendIfAny(text, counts.centroided, "profile spectra were centroided");
  appendIfAny(text, counts.other_ms_levels, "more were not MS2");
  return text;
}

std::string crossLinkLine(const FirstLinks& firsts, bool is_within_protein, double fdr) {
  const auto countOf = [&](LinkLevel level, double at) {
    return concat(countAccepted(firsts, {is_within_protein, level}, at),
                  level == LinkLevel::kSpectra ? " spectra" : " residue pairs");
  };
  std::string line = concat(countOf(LinkLevel::kSpectra, fdr), " and ",
                            countOf(LinkLevel::kResiduePairs, fdr), " at ", asPercent(fdr), " FDR");
  for (const LinkLevel level : {LinkLevel::kSpectra, LinkLevel::kResiduePairs}) {
    if (const std::optional<double> nearest = nearestFdr(firsts, {is_within_protein, level}, fdr))
      append(line, "; ", countOf(level, *nearest), " at ", asPercent(*nearest));
  }
  return line;
}

std::string proteinsLine(const SearchSpace& space) {
  const ProteinDatabase& database = space.database;
  std::string text =
      concat(database.size() - database.decoyCount(), " targets, ",
             database.decoyCount() - space.decoys.added,
             space.decoys.generated ? " generated decoys" : " decoys from the database");
  appendIfAny(text, space.decoys.added, "generated for the files without decoys");
  appendIfAny(text, database.contaminantCount(), "of the targets are contaminants");
  return text;
}

std::string peptidesLine(const SelectionReport& selection) {
  std::string text =
      concat(selection.peptides, selection.shortlisted ? " shortlisted" : " distinct");
  if (selection.fragment_ions) append(text, ", with ", *selection.fragment_ions, " fragment ions");
  const char* const left_out = selection.shortlisted ? "more were ruled out as they were digested"
                                                     : "more were beyond every precursor";
  appendIfAny(text, selection.peptides_not_built,
              selection.anchored ? "more were ruled out, most by their anchors" : left_out);
  appendIfAny(text, selection.losses.unknown_mass, "skipped for a residue of unknown mass");
  appendIfAny(text, selection.losses.capped, "capped at -modifications:max_forms_per_peptide");
  return text;
}

std::string reductionLine(const Reduction& reduction) {
  const double fraction = fractionOf(reduction.residues, reduction.database_residues);
  return concat(reduction.targets, " target and ", reduction.decoys, " decoy ",
                reduction.level == EntryLevel::kProtein ? "proteins" : "peptides", ", with ",
                withDecimals(100 * fraction, 2), "% of the database's residues");
}

}  // namespace

LabelledTexts databaseLines(const Finished& search) {
  const std::vector<std::string>& paths = search.job.database_paths;
  if (paths.size() < 2 || !search.summary.identified) return {};
  std::vector<DatabaseCounts> files = search.summary.identified->by_database;
  files.resize(paths.size());
  const bool is_pooled = !search.job.fdr.by_database;
  const auto falseShare = [](DatabaseCounts::Level level) {
    return std::min(fractionOf(level.decoys, level.targets), 1.0);
  };
  const auto isFar = [&](const DatabaseCounts& file) {
    return std::max(falseShare(file.spectra), falseShare(file.peptides)) > kFarFalseShare;
  };
  if (is_pooled && std::ranges::none_of(files, isFar)) return {};
  const auto inWords = [&](DatabaseCounts::Level level, std::string_view what) {
    if (!is_pooled || level.targets == 0) return concat(level.targets, what);
    return concat(level.targets, what, " (about ", withDecimals(100 * falseShare(level), 1),
                  "% false)");
  };
  LabelledTexts lines;
  for (std::size_t i = 0; i < files.size(); ++i) {
    lines.emplace_back(
        concat("File ", i + 1),
        concat(search.job.shownPath(paths[i]), " has ", inWords(files[i].spectra, " spectra"),
               " and ", inWords(files[i].peptides, " peptides"),
               is_pooled && isFar(files[i]) ? "; -fdr:by_database gives it its own FDR" : ""));
  }
  return lines;
}

LabelledTexts acceptedLinkLines(const FirstLinks& firsts, double fdr) {
  std::map<LinkKind, std::size_t> counts;
  for (const FirstLink& first : firsts) {
    // Peptides that only stick together have no error rate.
    const bool is_likely =
        isSingle(first.kind) ? first.hit.q_value <= static_cast<float>(fdr) : first.hit.score > 0;
    if (is_likely && first.decoys == 0) ++counts[first.kind];
  }
  LabelledTexts lines{
      {"Within", crossLinkLine(firsts, /*is_within_protein=*/true, fdr)},
      {"Between", crossLinkLine(firsts, /*is_within_protein=*/false, fdr)},
      {"Contacts", concat(countAccepted(firsts, {false, LinkLevel::kProteinPairs}, fdr),
                          " pairs of proteins at ", asPercent(fdr), " FDR")},
      {"Single", concat(counts[LinkKind::kLinear], " linear, ", counts[LinkKind::kMonoLink],
                        " mono-linked and ", counts[LinkKind::kLoopLink],
                        " loop-linked spectra at ", asPercent(fdr), " FDR")}};
  if (const std::size_t unlinked = counts[LinkKind::kNonCovalent]; unlinked > 0) {
    lines.emplace_back(
        "Unlinked", concat(unlinked, " spectra look like two peptides that only stick together"));
  }
  return lines;
}

LabelledTexts summaryLines(const Finished& search, const FoundProteins* proteins,
                           const std::optional<Reduction>& reduction) {
  const Summary& summary = search.summary;
  LabelledTexts lines{
      {"Spectra", spectraLine(summary.spectra)},
      {"Proteins", proteinsLine(search.space)},
      {"Peptides", peptidesLine(summary.selection)},
      {"Hits", concat(summary.hits, " for ", summary.spectra_with_hits - summary.spectra.coisolated,
                      " spectra")},
  };
  if (const std::optional<IdentifiedCounts>& passed = summary.identified) {
    std::string text = concat(passed->spectra, " spectra and ", passed->peptides, " peptides");
    if (proteins != nullptr)
      append(text, ", and ", proteins->identifiedGroups(), " protein groups");
    appendIfAny(text, passed->shifted_spectra, "of the spectra have a mass shift");
    appendIfAny(text, passed->coisolated_spectra, "of the spectra are of a co-isolated peptide");
    appendIfAny(text, passed->further_hits, "further hits are of co-isolated peptides");
    if (passed->spectra == 0 && !search.settings.score.isCalibrated() &&
        summary.spectra_with_hits < kFewestHitsForOnePercent) {
      append(text, "; with this -score:type it takes ", kFewestHitsForOnePercent,
             " hits to show 1%");
    }
    lines.emplace_back("1% FDR", text);
    std::ranges::move(databaseLines(search), std::back_inserter(lines));
  }
  if (reduction) {
    lines.emplace_back("Reduced", reductionLine(*reduction));
    lines.emplace_back("Next", nextSearchLine(search.job, *reduction));
  }
  lines.emplace_back(
      "Engine", concat(summary.selection.engine.name, " (", summary.selection.engine.reason, ")"));
  return lines;
}

LabelledSeconds secondsSoFar(const StageClock& clock) {
  LabelledSeconds seconds;
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    seconds.emplace_back(kStageNames[stage], clock.seconds(static_cast<Stage>(stage)));
  }
  seconds.emplace_back("total", clock.totalSeconds());
  return seconds;
}

std::string secondsLine(const LabelledSeconds& seconds) {
  return joined(seconds, ", ", [](const auto& stage) {
    return concat(stage.first, ' ', withDecimals(stage.second, 2));
  });
}

}  // namespace prefilter
