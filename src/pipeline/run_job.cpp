#include "pipeline/run_job.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <utility>

#include "memory/host_budget.h"
#include "output/text.h"
#include "pipeline/file_warnings.h"
#include "pipeline/outputs.h"
#include "pipeline/piecewise_search.h"
#include "pipeline/progress.h"
#include "pipeline/search_space_loader.h"
#include "pipeline/spectrum_source.h"

namespace prefilter {
namespace {

// While the peptides stay in memory, short rounds let reading, searching and writing overlap.
constexpr std::size_t kMostSpectraPerShortRound = 16'384;
constexpr std::size_t kMostHitsPerShortRound = 2'000'000;

Job withThreads(Job job, unsigned threads) {
  job.options.searcher.threads = threads;
  return job;
}

class Run {
 public:
  Run(const Job& job, Console& console)
      : budget_(HostBudget::of(job.options)),
        job_(withThreads(job, budget_.threads())),
        options_(job_.options),
        console_(console),
        scoring_(options_.score, options_.fragment.tolerance),
        windows_(options_.precursor),
        source_(job.spectra_paths, scoring_, windows_, options_.threads()) {}

  Summary run() {
    checkOutputs(job_);
    auto engine =
        alongside(Stage::kEngineStart, [this] { return chooseEngine(options_.searcher); });
    auto first_round = readAhead(shortRound());
    const SearchSpace space = clock_.time(Stage::kDatabase, [&] {
      return loadSearchSpace(job_.database_path, options_, budget_, console_.warner());
    });
    PiecewiseSearch search(space, options_, budget_, std::move(engine), clock_);
    announcePlan(search);
    search.prepare();

    Outputs outputs(job_, space, console_.warner());
    searchRounds(first_round.get(), search, outputs);
    countCandidates(space, search);
    clock_.time(Stage::kWriting, [&] { outputs.commit(summary_); });

    summary_.stage_seconds = clock_.stageSeconds();
    summary_.total_seconds = clock_.totalSeconds();
    outputs.writeReport(summary_);
    return summary_;
  }

 private:
  /// Starts a stage on a thread of its own. With one thread allowed, it runs when it is awaited.
  template <typename Work>
  std::future<std::invoke_result_t<Work>> alongside(Stage stage, Work work) {
    return std::async(options_.threads() > 1 ? std::launch::async : std::launch::deferred,
                      [this, stage, work = std::move(work)]() mutable {
                        return clock_.time(stage, std::move(work));
                      });
  }

  [[nodiscard]] SpectrumLimit shortRound() const {
    SpectrumLimit limit = budget_.round();
    limit.spectra = std::min(
        {limit.spectra, kMostSpectraPerShortRound, kMostHitsPerShortRound / options_.depth()});
    return limit;
  }

  std::future<Round> readAhead(SpectrumLimit limit, Round round = {}) {
    return alongside(Stage::kReading, [this, limit, round = std::move(round)]() mutable {
      source_.fill(round, limit);
      return std::move(round);
    });
  }

  /// While one round is searched, the next is read and the last is written.
  void searchRounds(Round round, PiecewiseSearch& search, Outputs& outputs) {
    // Pieces are built again for each round, so then rounds are as long as memory allows.
    const SpectrumLimit limit = search.plannedPieces() > 1 ? budget_.round() : shortRound();
    round = readAhead(limit, std::move(round)).get();

    Progress progress(console_);
    std::future<void> writing;
    for (double share_before = 0; !round.parts.empty();) {
      auto next_round = readAhead(limit);
      BestHits hits =
          search.search(round.spectra(), round.share_after - share_before, [&](double share) {
            progress.setShareDone(std::lerp(share_before, round.share_after, share));
          });
      share_before = round.share_after;
      if (writing.valid()) writing.get();
      writing = alongside(Stage::kWriting, [&, round = std::move(round), hits = std::move(hits)] {
        write(round, hits, outputs);
      });
      // Work that is only deferred would be lost if the next file is bad.
      if (options_.threads() == 1) writing.get();
      round = next_round.get();
    }
    if (writing.valid()) writing.get();
    progress.finish();
  }

  void write(const Round& round, const BestHits& hits, Outputs& outputs) {
    std::span<const HitList> lists = hits.lists;
    for (const FilePart& part : round.parts) {
      countResults(part, lists.first(part.spectra.size()));
      outputs.add(part, lists.first(part.spectra.size()), hits.peptides);
      lists = lists.subspan(part.spectra.size());
    }
  }

  void announcePlan(const PiecewiseSearch& search) {
    const std::uint64_t forms = search.census().count({}).forms;
    const std::size_t pieces = search.plannedPieces();
    console_.note(concat("Plan:     up to ", forms, " peptides in ", pieces,
                         pieces == 1 ? " piece" : " pieces", ", within ",
                         budget_.bytes() / kMebibyte, " MiB, on ", options_.threads(),
                         options_.threads() == 1 ? " thread" : " threads"));
    if (forms == 0) {
      console_.warn("the database yields no peptides; check -enzyme and the -peptide options");
    }
  }

  void countCandidates(const SearchSpace& space, const PiecewiseSearch& search) {
    summary_.decoy_proteins = space.database.decoyCount();
    summary_.target_proteins = space.database.size() - summary_.decoy_proteins;
    summary_.decoys_generated = space.decoys.generated;
    const BuiltCandidates& built = search.built();
    const std::uint64_t forms = search.census().count({}).forms;
    summary_.peptides = built.peptides().forms;
    if (!options_.fragment.by_activation) {
      summary_.fragment_ions = built.peptides().bonds() * options_.fragment.ion_types.size();
    }
    summary_.peptides_not_built = forms - std::min(forms, built.places());
    summary_.shortlisted = built.hasShortlists();
    summary_.losses = search.census().losses;
    summary_.engine = search.engine();
  }

  void countResults(const FilePart& part, std::span<const HitList> lists) {
    std::uint64_t hits = 0;
    for (const HitList& list : lists) {
      hits += std::min(list.size(), options_.top_hits);
      summary_.spectra_with_hits += list.empty() ? 0 : 1;
    }
    summary_.hits += hits;
    if (const std::size_t most = options_.max_total_hits;
        most > 0 && summary_.hits > most && job_.listsHits()) {
      throw InvalidOption(concat("the outputs would hold more than the limit of ", most,
                                 " hits; lower -report:top_hits, or raise -report:max_total_hits"));
    }
    summary_.spectra += part.counts;
    file_warnings_.add(part, hits);
  }

  HostBudget budget_;
  Job job_;
  const SearchOptions& options_;
  Console& console_;
  StageClock clock_;
  Scoring scoring_;
  PrecursorWindows windows_;
  SpectrumSource source_;
  Summary summary_;
  FileWarnings file_warnings_{job_, console_.warner()};
};

}  // namespace

Summary runJob(const Job& job, Console& console) { return Run(job, console).run(); }

}  // namespace prefilter
