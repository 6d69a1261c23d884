#include "pipeline/peptide_analysis.h"

#include <exception>
#include <optional>
#include <vector>

#include "learn/findings.h"
#include "pipeline/further_selection.h"
#include "search/rank/ranking.h"
#include "statistics/error_rates.h"
#include "write/exchange/hit_writers.h"

namespace prefilter {
namespace {

TableLayout layoutFor(const Job& job, const Settings& settings) {
  using enum TableLayout::Peaks;
  const bool has_report = !job.report_path.empty();
  const TableLayout::Peaks for_report = has_report ? kOfSome : kOfNone;
  const std::size_t for_proteins = listsProteinGroups(job) || has_report ? 1 : 0;
  return {job.listsHits() ? settings.top_hits : for_proteins,
          settings.reports_fragments ? kOfAll : for_report, settings.threads()};
}

class PeptideAnalysis final : public Analysis {
 public:
  PeptideAnalysis(Run& run, const SearchMethod& method, TableLayout layout,
                  std::span<const FrequentShift> discovered)
      : Analysis(run, method), matches_(run.spool, layout, run.space) {
    summary_.shifts.assign(discovered.begin(), discovered.end());
  }

  Exploration explore(std::span<const Modification> names) {
    shifts_.emplace(run_.space, method_, names);
    rankAll(Pass::Lists::kStated, [](const std::string&) {});
    estimateErrorRates();
    return {frequentShifts(), signs_};
  }

  void search() override {
    const Settings& settings = method_.settings;
    if (settings.precursor.allowsShifts() && !settings.discovers) {
      names_ = namesForShifts(run_.front_end.catalogue);
      shifts_.emplace(run_.space, method_, names_);
    }
    if (selectsFurther(run_.job)) requireRoomToSelect(run_, method_);
    if (!run_.job.fasta_path.empty()) {
      reducer_.emplace(run_.space, run_.job.reduction, settings.top_hits, run_.spool,
                       chancePartOfOwnSearch(run_.job));
      if (!hasDecoys()) {
        run_.console.warn(
            "the reduced database will have no decoys, and decoys that are made from it afterwards "
            "would understate the FDR; leave out -decoys:mode off");
      }
    }
    rankAll(Pass::Lists::kAll, run_.console.warner());
  }

  void estimateErrorRates() override {
    if (hasDecoys())
      summary_.identified = prefilter::estimateErrorRates(matches_.firstHits(), fdrOptions());
  }

  void checkSettings() override {
    summary_.shifts = frequentShifts();
    report(warningsAbout(
        {matches_.firstHits(), summary_.shifts, summary_.spectra.searched, hasDecoys(), signs_},
        method_.settings, run_.space.chemistry));
  }

  void inferProteins() override {
    const Job& job = run_.job;
    if (!listsProteinGroups(job) && job.report_path.empty()) return;
    // The report counts only what passes, on which the other peptides have no bearing.
    proteins_ =
        findProteins(matches_, run_.space, listsProteinGroups(job) ? 1 : kUsualFdr, fdrOptions());
  }

  void reduceDatabase() override {
    if (!reducer_) return;
    const ScoreOptions& score = method_.settings.score;
    reducer_->keepScoresFrom(leastScoresToKeep(matches_.firstHits(), hasDecoys(), score),
                             score.isCalibrated());
    if (!selectsFurther(run_.job)) return;
    try {
      selectFurther(run_,
                    {method_.settings, std::move(explained_), summary_.shifts, signs_.reporter},
                    *reducer_);
    } catch (const InvalidOption&) {
      refusal_ = std::current_exception();
      reducer_.reset();
    }
  }

  void write() const override {
    run_.front_end.write_hits({finished(), matches_, proteins_ ? &*proteins_ : nullptr});
    if (refusal_) std::rethrow_exception(refusal_);
  }

 private:
  [[nodiscard]] FdrOptions fdrOptions() const {
    return {.has_e_values = method_.settings.score.isCalibrated(),
            .by_database = run_.job.fdr.by_database};
  }

  void rankAll(Pass::Lists wanted, const Warn& warn) {
    std::optional<Pass> own;
    Pass& pass = run_.kept_pass != nullptr
                     ? *run_.kept_pass
                     : own.emplace(run_.space, method_, run_.engine.get(), Pass::Purpose::kRanking,
                                   run_.console, run_.clock);
    fill(matches_, pass, wanted, warn, [&](const SelectedPart& part) {
      std::vector<MatchList> lists = rankCandidates(part, run_.space, method_);
      // These read more than the table keeps: the lower candidates, and every spectrum's peaks.
      if (reducer_) reducer_->add(part.lists, part.peptides, lists);
      if (reducer_) explained_.add(part, lists, method_.settings.score.isCalibrated());
      if (shifts_) shifts_->add(part.spectra, lists, matches_.firstHits().size());
      return lists;
    });
  }

  [[nodiscard]] std::vector<FrequentShift> frequentShifts() const {
    return shifts_ ? shifts_->frequentShifts(matches_.firstHits(), signs_.reporter)
                   : summary_.shifts;
  }

  PeptideMatches matches_;
  std::vector<Modification> names_;
  std::optional<ShiftDiscovery> shifts_;
  std::optional<FoundProteins> proteins_;
  ExplainedSpectra explained_;
  /// One that no plan of a further selection has foreseen waits, so that the other outputs are not
  /// lost.
  std::exception_ptr refusal_;
};

}  // namespace

std::unique_ptr<Analysis> analysePeptides(Run& run, const SearchMethod& method,
                                          std::span<const FrequentShift> discovered) {
  return std::make_unique<PeptideAnalysis>(run, method, layoutFor(run.job, method.settings),
                                           discovered);
}

Exploration explore(Run& run, const SearchMethod& method, std::span<const Modification> names) {
  return PeptideAnalysis(run, method, {.threads = method.threads()}, {}).explore(names);
}

}  // namespace prefilter
