// Times an engine alone, with the making of queries and all transfers. share/benchmark calls it.
#include <algorithm>
#include <vector>

#include "benchmark/peptide_sorts.h"
#include "benchmark/uniform_workload.h"
#include "output/text.h"
#include "pipeline/loaded_piece.h"
#include "pipeline/search_space_loader.h"
#include "pipeline/spectrum_source.h"
#include "tool/search_tool.h"

namespace prefilter {
namespace {

constexpr std::size_t kWarmUpSpectra = 1024;

/// Equal for equal hits, so that runs on different engines can be compared at a glance.
std::uint64_t checksum(const std::vector<HitList>& lists) {
  constexpr std::uint64_t kMultiplier = 1'099'511'628'211;
  std::uint64_t sum = 0;
  for (const HitList& hits : lists) {
    sum = sum * kMultiplier + hits.size();
    for (const Hit& hit : hits) {
      sum = (sum * kMultiplier + hit.row) * kMultiplier + static_cast<std::uint32_t>(hit.score);
    }
  }
  return sum;
}

class Benchmark final : public SearchTool {
 public:
  Benchmark()
      : SearchTool("PeptidePrefilterBenchmark",
                   "Times an engine of PeptidePrefilter, without reading and writing files.") {}

 private:
  void registerOptionsAndFlags_() override {
    registerInputs(/*required=*/false);
    registerFlag_("uniform", "Search random rows and peaks in place of -in and -database");
    registerFlag_("sorts", "Time the ways to sort the peptides of -database in place of a search");
    registerIntOption_("spectra", "<number>", 100'000, "Repeat the spectra up to this number",
                       false);
    setMinInt_("spectra", 1);
    registerIntOption_("repeats", "<number>", 3, "Timed searches; the median counts", false);
    setMinInt_("repeats", 1);
    registerSearchOptions();
  }

  void run(const SearchOptions& options, Console& console) override {
    const EngineChoice engine = chooseEngine(options.searcher);
    console.note(concat("engine: ", engine.name, " (", engine.reason, ")"));
    if (getFlag_("uniform")) {
      const UniformWorkload workload;
      measure(workload.spectrumCount(), console, [&] { return workload.search(options.searcher); });
    } else if (getFlag_("sorts")) {
      if (databasePath().empty()) throw InvalidOption("-sorts needs -database");
      timePeptideSorts(
          loadSearchSpace(databasePath(), options, HostBudget::of(options), console.warner()),
          options, getIntOption_("repeats"), console);
    } else {
      runOnFiles(options, console);
    }
  }

  void runOnFiles(const SearchOptions& options, Console& console) {
    const std::vector<Spectrum> spectra = readSpectra(options);
    if (spectra.empty() || databasePath().empty()) {
      throw InvalidOption("give -uniform, or -database and -in with MS2 spectra");
    }
    const SearchSpace space =
        loadSearchSpace(databasePath(), options, HostBudget::of(options), console.warner());
    StageClock clock;
    LoadedPiece piece(listForms(space, takeCensus(space, options.threads()), {}, options.threads()),
                      space, options, clock);
    CandidateIndex& index = piece.indexFor(options.fragment.ion_types);
    const auto count = static_cast<std::size_t>(getIntOption_("spectra"));
    const auto search = [&](std::size_t queries) {
      return index.search(queries, options.top_hits, [&](std::size_t i) -> const Spectrum& {
        return spectra[i % spectra.size()];
      });
    };
    const auto secondsOfWarmUp = [&] {
      const Stopwatch watch;
      search(std::min(count, kWarmUpSpectra));
      return watch.seconds();
    };
    // Engines build their index as queries need it, which is what a first search takes longer by.
    const double first = secondsOfWarmUp();
    const double index_seconds = clock.stageSeconds()[static_cast<std::size_t>(Stage::kIndex)] +
                                 std::max(0.0, first - secondsOfWarmUp());
    console.note(concat("rows: ", piece.peptides().size(), "\nions: ", index.ionCount(),
                        "\nindex seconds: ", withDecimals(index_seconds, 3)));

    measure(count, console, [&] { return search(count); });
  }

  [[nodiscard]] std::vector<Spectrum> readSpectra(const SearchOptions& options) const {
    const Scoring scoring(options.score, options.fragment.tolerance);
    const PrecursorWindows windows(options.precursor);
    SpectrumSource source(spectraPaths(), scoring, windows, options.threads());
    std::vector<Spectrum> spectra;
    for (Round round; source.fill(round, {}), !round.parts.empty(); round = {}) {
      for (const Spectrum* const spectrum : round.spectra()) spectra.push_back(*spectrum);
    }
    return spectra;
  }

  template <typename Search>
  void measure(std::size_t spectra, Console& console, Search search) {
    std::vector<double> seconds;
    std::vector<HitList> hits;
    for (int repeat = 0; repeat < getIntOption_("repeats"); ++repeat) {
      hits.clear();
      const Stopwatch watch;
      hits = search();
      seconds.push_back(watch.seconds());
    }
    std::string all_seconds;
    appendJoined(all_seconds, seconds, " ", [](double lap) { return withDecimals(lap, 3); });
    std::ranges::sort(seconds);
    const double median = seconds[seconds.size() / 2];
    console.note(concat("spectra: ", spectra, "\nseconds: ", all_seconds, "\nspectra per second: ",
                        withDecimals(static_cast<double>(spectra) / median, 0),
                        "\nchecksum: ", checksum(hits)));
  }
};

}  // namespace
}  // namespace prefilter

// NOLINTNEXTLINE(bugprone-exception-escape): TOPPBase::main reports failures as exit codes
int main(int argc, const char** argv) { return prefilter::Benchmark().main(argc, argv); }
