#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "crosslinks/link_table.h"
#include "crosslinks/search.h"
#include "identify/results/hit_table.h"
#include "identify/results/search.h"
#include "identify/select/selector.h"
#include "io/chemistry_loader.h"
#include "io/databases.h"
#include "io/file_warnings.h"
#include "io/job.h"
#include "io/shift_table.h"
#include "options/crosslink_options.h"
#include "options/settings_reader.h"
#include "python/arrow_table.h"
#include "python/bindings.h"
#include "python/python_console.h"
#include "python/spectra.h"

namespace prefilter {
namespace {

struct Outcome {
  ArrowTable table;
  std::string engine;
  /// As -out_modifications has them.
  std::string shifts{};
  std::vector<std::string> warnings{};
};

/// What FileWarnings needs to know.
Job jobFor(const std::vector<std::string>& names, const SearchMethod& method) {
  Job job;
  job.spectra_paths = names;
  job.settings = method.settings;
  return job;
}

/// Takes the results of one search, and makes their table.
class HitCollector {
 public:
  HitCollector(const SearchMethod& method, const SearchSpace& space,
               const std::vector<std::string>& names, const std::filesystem::path& scratch_folder,
               const Warn& warn)
      : job_(jobFor(names, method)),
        table_(method.settings, space, names),
        store_(scratch_folder / "hits", space, method.threads(), method.settings.top_hits,
               method.settings.reports_fragments ? MatchStore::Peaks::kOfAll
                                                 : MatchStore::Peaks::kOfNone),
        warnings_(job_, warn),
        warn_(warn) {}

  [[nodiscard]] Run::Write writer() {
    return [this](const Results& results) {
      warnings_.add(results);
      store_.add(results);
    };
  }

  [[nodiscard]] Outcome finish(const Summary& summary) const {
    for (const std::string& warning : summary.warnings) warn_(warning);
    Outcome outcome{ArrowTable(table_, summary.hits), summary.selection.engine.name,
                    shiftTable(summary.shifts)};
    const auto encode = [&](const SpectrumMatches& result, std::string& bytes) {
      for (std::size_t i = 0; i < result.matches.size(); ++i)
        table_.forEachCell(result, i, ArrowTable::encoder(bytes));
    };
    for (std::size_t input = 0; input < store_.finishedInputs(); ++input) {
      store_.format(input, summary, encode,
                    [&](std::string_view rows) { outcome.table.addRows(rows); });
    }
    return outcome;
  }

 private:
  Job job_;
  HitTable table_;
  MatchStore store_;
  FileWarnings warnings_;
  Warn warn_;
};

/// Proteins under one set of options, and the index of their peptides if that is to be kept.
/// Python has its searches take turns.
class Database {
 public:
  using ShowProgress = PythonConsole::ShowProgress;

  Database(const std::vector<std::filesystem::path>& paths, const OptionValues& values,
           bool keeps_index, const ShowProgress& show_progress) {
    const nb::gil_scoped_release no_gil;
    PythonConsole console(show_progress);
    Settings settings = readSettings(values, openMsCatalogue(), console.warner());
    crosslinks_ = readCrosslinkOptions(values);
    // Discovery changes the peptides with each run, and pairing indexes them in its own way.
    keeps_index_ = keeps_index && !settings.discovers && !crosslinks_;
    if (keeps_index_ && !values.isGiven("peptide:shortlist"))
      settings.shortlist = ShortlistUse::kNever;
    method_ = std::make_unique<SearchMethod>(std::move(settings));
    space_ = std::make_unique<SearchSpace>(
        loadSearchSpace({paths.begin(), paths.end()}, *method_, console.warner()));
    if (keeps_index_) selector_ = buildIndex(console);
    warnings_ = console.warnings();
  }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] std::size_t proteinCount() const { return space_->database.size(); }

  [[nodiscard]] std::vector<std::string> featureNames() const {
    const auto names = FeatureSet(method_->settings).names();
    return {names.begin(), names.end()};
  }

  Outcome search(const SpectraInputs& inputs, const std::filesystem::path& scratch_folder,
                 const ShowProgress& show_progress) {
    const nb::gil_scoped_release no_gil;
    PythonConsole console(show_progress);
    Outcome outcome = [&] {
      if (crosslinks_) return searchPairs(inputs, *crosslinks_, scratch_folder, console);
      return keeps_index_ ? searchIndex(inputs, scratch_folder, console)
                          : searchOnce(inputs, scratch_folder, console);
    }();
    outcome.warnings = console.warnings();
    return outcome;
  }

 private:
  std::unique_ptr<Selector> buildIndex(Console& console) {
    auto engine = std::async(std::launch::deferred,
                             [this] { return ChosenEngine(method_->settings.searcher); });
    auto selector = std::make_unique<Selector>(*space_, *method_, std::move(engine), clock_);
    if (selector->occurrences() == 0)
      console.warn("the database yields no peptides; check the enzyme and the peptide options");
    if (selector->plannedPartitions() > 1)
      console.warn(
          "the peptides do not fit the memory at once, so each search indexes those that it needs "
          "again");
    selector->buildIfSmall();
    // One that is not small is built by its first search.
    selector->select({}, 1, [](double) {});
    return selector;
  }

  Outcome searchIndex(const SpectraInputs& inputs, const std::string& scratch_folder,
                      Console& console) {
    // A search that is interrupted, or that a fork leaves behind, may have the index half built,
    // and so takes it along.
    std::unique_ptr<Selector> selector = selector_ ? std::move(selector_) : buildIndex(console);
    LoadedSpectra spectra(inputs, *method_);
    HitCollector hits(*method_, *space_, inputs.names, scratch_folder, console.warner());
    Summarizer summarizer(*space_, *method_, {});
    Run(*method_, spectra, console, clock_, *selector).identify(*space_, summarizer, hits.writer());
    selector_ = std::move(selector);
    return hits.finish(summarizer.finish());
  }

  Outcome searchOnce(const SpectraInputs& inputs, const std::string& scratch_folder,
                     Console& console) {
    const auto openSpectra = [&](const SearchMethod& method) {
      return std::make_unique<LoadedSpectra>(inputs, method);
    };
    Search search(method_->settings,
                  {openSpectra, [this](const SearchMethod&) { return *space_; }, loadCatalogue},
                  console, clock_);
    HitCollector hits(search.method(), search.space(), inputs.names, scratch_folder,
                      console.warner());
    search.run({}, hits.writer());
    return hits.finish(search.finish());
  }

  Outcome searchPairs(const SpectraInputs& inputs, const CrosslinkOptions& options,
                      const std::filesystem::path& scratch_folder, Console& console) {
    LoadedSpectra spectra(inputs, *method_);
    const CrosslinkResults results = searchCrosslinks(spectra, *space_, *method_, options,
                                                      scratch_folder / "hits", console, clock_);
    const Job job = jobFor(inputs.names, *method_);
    FileWarnings warnings(job, console.warner());
    for (std::size_t file = 0; file < results.counts.size(); ++file) {
      warnings.add(
          {{.file = file, .is_first = true, .is_last = true, .counts = results.counts[file]},
           0,
           {}});
    }

    LinkTable table(*results.peptides, inputs.names);
    Outcome outcome{ArrowTable(table, results.spectra.size()), results.selection.engine.name,
                    shiftTable({})};
    results.spectra.forEach([&](const LinkedSpectrum& spectrum) {
      std::string rows;
      for (std::size_t i = 0; i < spectrum.matches.size(); ++i) {
        if (spectrum.matches[i].isCrossLink())
          table.forEachCell(spectrum, i, ArrowTable::encoder(rows));
      }
      outcome.table.addRows(rows);
    });
    return outcome;
  }

  std::optional<CrosslinkOptions> crosslinks_;
  bool keeps_index_ = false;
  std::unique_ptr<const SearchMethod> method_;
  std::unique_ptr<const SearchSpace> space_;
  StageClock clock_;
  std::unique_ptr<Selector> selector_;
  std::vector<std::string> warnings_;
};

}  // namespace

void bindDatabase(nb::module_& module) {
  nb::class_<SpectraInputs>(module, "SpectraInputs")
      .def(nb::init<std::vector<std::string>, decltype(SpectraInputs::load)>());
  nb::class_<Outcome>(module, "Outcome")
      .def("record_batch", [](const Outcome& outcome) { return outcome.table.recordBatch(); })
      .def_ro("engine", &Outcome::engine)
      .def_ro("shifts", &Outcome::shifts)
      .def_ro("warnings", &Outcome::warnings);
  nb::class_<Database>(module, "Database")
      .def(nb::init<const std::vector<std::filesystem::path>&, const OptionValues&, bool,
                    const Database::ShowProgress&>())
      .def_prop_ro("warnings", &Database::warnings)
      .def_prop_ro("protein_count", &Database::proteinCount)
      .def_prop_ro("feature_names", &Database::featureNames)
      .def("search", &Database::search);
}

}  // namespace prefilter
