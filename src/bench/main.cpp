// Times an engine alone, with the making of queries and all transfers. share/benchmark calls it.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "bench/cue_table.h"
#include "bench/peptide_sorts.h"
#include "bench/uniform_bins.h"
#include "options/job.h"
#include "read/fasta/databases.h"
#include "read/openms/openms_libraries.h"
#include "read/spectrum_files.h"
#include "search/select/selector.h"
#include "tool/chemistry_loader.h"
#include "tool/openms_installation.h"
#include "tool/topp_tool.h"

namespace prefilter {
namespace {

constexpr std::size_t kWarmUpSpectra = 1024;

/// Random rows and peaks, scored as CandidateVectorSearch's Gaussian functions score them.
class UniformWorkload {
 public:
  UniformWorkload() {
    for (std::span bins(bins_.spectra.bins); !bins.empty();
         bins = bins.subspan(bins_.spectra.length)) {
      PreparedSpectrum& spectrum = spectra_.emplace_back();
      for (const std::uint32_t bin : bins.first(bins_.spectra.length)) {
        spectrum.peaks.push_back({bin * kTolerance.value / Binning::kToleranceBins, 1});
      }
    }
  }

  [[nodiscard]] std::size_t spectrumCount() const { return spectra_.size(); }

  /// With the building of the index.
  [[nodiscard]] std::vector<HitList> search(const SearcherOptions& options) const {
    const Scoring scoring({.type = ScoreType::kGaussian}, {kTolerance});
    const auto makeQuery = [&](std::size_t i, Query& query) {
      scoring.setWeights(spectra_[i], query);
    };
    const FragmentMatrix matrix{row_offsets_, bins_.rows.bins, UniformBins::kBinCount};
    return Searcher(matrix, options).search(spectra_.size(), makeQuery, UniformBins::kTopHits);
  }

 private:
  static constexpr Tolerance kTolerance{.value = UniformBins::kToleranceDaltons, .in_ppm = false};

  UniformBins bins_;
  std::vector<std::uint64_t> row_offsets_ = bins_.rows.offsets<std::uint64_t>();
  std::vector<PreparedSpectrum> spectra_;
};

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

class Benchmark final : public Command {
 public:
  Benchmark()
      : Command("PeptidePrefilterBenchmark",
                "Times an engine of PeptidePrefilter, without reading and writing files.",
                openMsInstallation()) {}

 private:
  void addOptions(OptionList& list) const override {
    addInputs(list, /*required=*/false);
    list.addFlag("uniform", "Search random rows and peaks in place of -in and -database");
    list.addFlag("sorts", "Time the ways to sort the peptides of -database in place of a search");
    list.addOutput("cues", {}, "Write the cues of each match here in place of timing a search");
    list.add("spectra", 100'000, "Repeat the spectra up to this number").atLeast(1);
    list.add("repeats", 3, "Timed searches; the median counts").atLeast(1);
  }

  void run(const Settings& settings, Console& console) override {
    const SearchMethod method(settings);
    const ChosenEngine engine(method.settings.searcher);
    console.note(concat("engine: ", engine.choice().name, " (", engine.choice().reason, ")"));
    const auto loadSpace = [&] {
      return loadSearchSpace(values().paths("database"), method, openMsCatalogue(),
                             console.warner());
    };
    StageClock clock;
    const std::vector<std::string> paths = values().paths("in");
    SpectrumStore spectra(paths.size(), spectrumFiles(paths, {openMsLibraries(), method.threads()}),
                          clock);
    if (values().flag("uniform")) {
      const UniformWorkload workload;
      measure(workload.spectrumCount(), console,
              [&] { return workload.search(settings.searcher); });
    } else if (values().flag("sorts")) {
      if (values().paths("database").empty()) throw InvalidOption("-sorts needs -database");
      timePeptideSorts(loadSpace(), method.threads(), engine, values().integer("repeats"), console);
    } else if (const std::string path = values().text("cues"); !path.empty()) {
      writeCueTable(path, spectra, loadSpace(), method, console);
    } else {
      spectra.prefetch(method, {});
      const Batch batch = spectra.take();
      spectra.rethrowFailure();
      if (batch.spectra.empty() || values().paths("database").empty()) {
        throw InvalidOption("give -uniform, or -database and -in with MS2 spectra");
      }
      runOnFiles(batch, loadSpace(), method, engine, console);
    }
  }

  void runOnFiles(const Batch& batch, const SearchSpace& space, const SearchMethod& method,
                  const ChosenEngine& engine, Console& console) {
    StageClock clock;
    SearchMethod of_all_rows = method;
    of_all_rows.settings.anchors = AnchorUse::kNever;
    Selector selector(space, of_all_rows, engine, clock);
    if (selector.plannedPartitions() != 1) throw InvalidOption("the peptides must fit the memory");
    PeptideIndex& index = selector.wholeIndex();
    const RowWindows windows = index.windowsOf(batch.spectra);
    const std::vector<IonType>& ion_types = method.settings.fragment.ion_types;
    Searcher& searcher = index.searcherFor(ion_types);
    const auto count = static_cast<std::size_t>(values().integer("spectra"));
    const auto makeQuery = [&](std::size_t i, Query& query) {
      const std::size_t spectrum = i % batch.spectra.size();
      query.ranges.assign(windows.of(spectrum).begin(), windows.of(spectrum).end());
      method.scoring.setWeights(batch.spectra[spectrum], query);
    };
    const auto search = [&](std::size_t queries) {
      return searcher.search(queries, makeQuery, method.settings.top_hits);
    };
    const auto secondsOfWarmUp = [&] {
      const Stopwatch watch;
      search(std::min(count, kWarmUpSpectra));
      return watch.seconds();
    };
    // Engines build their index as queries need it, which is what a first search takes longer by.
    const double first = secondsOfWarmUp();
    const double index_seconds =
        clock.seconds(Stage::kIndex) + std::max(0.0, first - secondsOfWarmUp());
    const PeptideCount rows{index.peptides().size().rows, index.peptides().size().symbols};
    console.note(concat("rows: ", rows.peptides, "\nions: ", rows.bonds() * ion_types.size(),
                        "\nindex seconds: ", withDecimals(index_seconds, 3)));

    measure(count, console, [&] { return search(count); });
  }

  template <typename Search>
  void measure(std::size_t spectra, Console& console, Search search) {
    std::vector<double> seconds;
    std::vector<HitList> hits;
    for (int repeat = 0; repeat < values().integer("repeats"); ++repeat) {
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

// NOLINTNEXTLINE(bugprone-exception-escape): the command reports failures as exit codes
int main(int argc, const char** argv) {
  prefilter::Benchmark benchmark;
  return runAsToppTool(benchmark, {argv + 1, argv + argc});
}
