#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "command/command_line.h"
#include "command/prefilter_command.h"
#include "learn/settings/probe.h"
#include "options/next/next_parameters.h"
#include "options/settings_reader.h"
#include "pipeline/pipeline.h"
#include "python/arrow_table.h"
#include "python/bindings.h"
#include "python/installation.h"
#include "python/python_console.h"
#include "python/spectra.h"
#include "read/fasta/databases.h"
#include "write/tables/hit_table.h"
#include "write/tables/link_table.h"
#include "write/tables/protein_tables.h"
#include "write/tables/shift_table.h"

namespace prefilter {
namespace {

struct Outcome {
  /// The hits, and then the peptides and the protein groups if they were asked for.
  std::vector<ArrowTable> tables;
  std::string engine;
  /// As -out_modifications has them.
  std::string shifts{};
  std::vector<std::string> warnings{};
  /// The options that repeat the search without learning, or empty.
  std::string learned{};
  /// With what was learned, if that changed any.
  std::optional<OptionValues> values{};
  std::vector<std::string> feature_names{};
};

ArrowTable tableOf(const FinishedSearch& search) {
  const HitTable columns(search.settings, search.space, search.job.spectra_paths);
  ArrowTable table(columns, search.isFiltered() ? 0 : search.summary.hits);
  const auto encode = [&](const SpectrumMatches& result, std::string& bytes) {
    for (std::size_t i = 0; i < result.matches.size(); ++i)
      columns.forEachCell(result, i, ArrowTable::encoder(bytes));
  };
  for (std::size_t input = 0; input < search.matches.finishedInputs(); ++input) {
    search.formatReported(input, encode, [&](std::string_view rows) { table.addRows(rows); });
  }
  return table;
}

ArrowTable tableOf(const FinishedCrosslinks& search) {
  LinkTable columns(search.peptides, search.job.spectra_paths);
  ArrowTable table(columns, search.firsts.size());
  const auto encode = [columns](const LinkedSpectrum& row, std::string& bytes) mutable {
    for (std::size_t i = 0; i < row.matches.size(); ++i) {
      if (row.matches[i].isCrossLink()) columns.forEachCell(row, i, ArrowTable::encoder(bytes));
    }
  };
  for (std::size_t input = 0; input < search.matches.finishedInputs(); ++input) {
    search.formatReported(input, encode, [&](std::string_view rows) { table.addRows(rows); });
  }
  return table;
}

ArrowTable tableOf(const FoundTable& found) {
  ArrowTable table(found, 0);
  found.for_each_row([&](std::span<const FoundTable::Value> row) {
    std::string bytes;
    for (const FoundTable::Value& cell : row)
      std::visit([&](const auto& value) { ArrowTable::encoder(bytes)("", value); }, cell);
    table.addRows(bytes);
  });
  return table;
}

const FoundProteins* proteinsFoundBy(const FinishedSearch& search) { return search.proteins; }
const FoundProteins* proteinsFoundBy(const FinishedCrosslinks& /*search*/) { return nullptr; }

std::vector<ArrowTable> tablesOf(const auto& search, bool with_proteins) {
  std::vector<ArrowTable> tables{tableOf(search)};
  if (!with_proteins) return tables;
  const FoundProteins none;
  const FoundProteins* const found = proteinsFoundBy(search);
  for (const auto table : {peptideTable, proteinTable})
    tables.push_back(tableOf(table(search, found != nullptr ? *found : none)));
  return tables;
}

/// The working folder may change between a Database and its searches.
void makeInputsAbsolute(OptionValues& values) {
  for (const std::string_view option : {std::string_view("database"), kNextParametersOption}) {
    Words paths = values.paths(option);
    for (std::string& path : paths) path = std::filesystem::absolute(path);
    if (!paths.empty()) values.set(option, paths);
  }
}

/// Proteins under one set of options, and the index of their peptides if that is to be kept.
/// Python has its searches take turns.
class Database {
 public:
  using ShowProgress = PythonConsole::ShowProgress;

  Database(const std::vector<std::filesystem::path>& paths, bool are_users_files,
           OptionValues values, bool keeps_index, const ShowProgress& show_progress) {
    const nb::gil_scoped_release no_gil;
    PythonConsole console(show_progress);
    if (are_users_files) values.set("database", Words(paths.begin(), paths.end()));
    makeInputsAbsolute(values);
    job_ = jobOf(values, readSettings(values, pyOpenMsCatalogue(), console.warner()), console);
    if (!are_users_files) job_.database_paths = {"sequences"};
    addNextEngine(job_, console.warner());
    // Discovery changes the peptides with each run, and pairing indexes them in its own way.
    keeps_index_ = keeps_index && !job_.settings.discovers && !job_.crosslinks;
    needs_copies_ = keeps_index && !keeps_index_;
    if (keeps_index_ && !values.isGiven("peptide:shortlist"))
      job_.settings.shortlist = ShortlistUse::kNever;
    const SearchMethod method(job_.settings);
    space_ = std::make_shared<SearchSpace>(loadSearchSpace({paths.begin(), paths.end()}, method,
                                                           pyOpenMsCatalogue(), console.warner()));
    if (keeps_index_) index_ = buildIndex(method, console);
    warnings_ = console.warnings();
  }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] std::size_t proteinCount() const { return space_->database.size(); }

  Outcome search(const SpectraInputs& inputs, const NamedWords& outputs, bool with_proteins,
                 const std::filesystem::path& scratch_folder, const ShowProgress& show_progress) {
    const nb::gil_scoped_release no_gil;
    PythonConsole console(show_progress);
    Job job = jobFor(inputs, outputs, console);
    job.scratch_folder = scratch_folder;
    // A search that is interrupted, or that a fork leaves behind, may have the index half built,
    // and so takes it along.
    std::unique_ptr<Pass> index = std::move(index_);
    if (keeps_index_ && !index) index = buildIndex(SearchMethod(job.settings), console);
    const auto space = [this](const SearchMethod&) {
      return needs_copies_ ? std::make_shared<SearchSpace>(*space_) : space_;
    };
    std::optional<Outcome> outcome;
    const auto take = [&](const auto& search) {
      if (!outputs.empty())
        writeOutputs(search, console.warner(), clock_, pyOpenMsInstallation().idParquetWriter());
      outcome = {tablesOf(search, with_proteins), search.summary.selection.engine.name,
                 shiftTable(search.summary.shifts), console.warnings()};
      for (const std::string_view name : FeatureSet(search.settings).names())
        outcome->feature_names.emplace_back(name);
      const std::optional<LearnedOptions>& learned = search.summary.learned;
      if (learned) outcome->learned = learned->repeatingOptions();
      if (learned && !learned->changes.empty()) outcome->values = *job.values + learned->changes;
    };
    runPipeline(job,
                {loadedSpectra(inputs, job), space, pyOpenMsCatalogue(), take, take, index.get(),
                 keeps_index_ || needs_copies_},
                console, clock_);
    index_ = std::move(index);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a pipeline that returns has written
    return std::move(outcome).value();
  }

 private:
  [[nodiscard]] Job jobFor(const SpectraInputs& inputs, const NamedWords& outputs,
                           Console& console) const {
    const Words spectra(inputs.names.begin(), inputs.names.end());
    if (outputs.empty()) {
      Job job = job_;
      job.spectra_paths = spectra;
      return job;
    }
    OptionValues values = *job_.values;
    values.set("in", Words(inputs.files.begin(), inputs.files.end()));
    for (const auto& [name, words] : outputs) values.set(name, words);
    const std::vector<NamedFile> files = ownFiles(values);
    checkForClashes(files, console.warner());
    for (const NamedFile& file : files) {
      if (file.is_output) checkOutput(file);
    }
    Job job = jobOf(values, job_.settings, console);
    // Spectra and sequences in memory have names, but are no files.
    job.spectra_paths = spectra;
    job.database_paths = job_.database_paths;
    addNextEngine(job, [](const std::string&) {});
    checkOutputs(job, pyOpenMsInstallation().idParquetWriter());
    return job;
  }

  std::unique_ptr<Pass> buildIndex(const SearchMethod& method, Console& console) {
    auto pass = std::make_unique<Pass>(*space_, method, ChosenEngine(method.settings.searcher),
                                       Pass::Purpose::kRanking, console, clock_);
    if (pass->selector().plannedPartitions() > 1)
      console.warn(
          "the peptides do not fit the memory at once, so each search indexes those that it needs "
          "again");
    // One that is not small is built by its first search.
    pass->selector().select({}, 1, [](double) {});
    return pass;
  }

  Job job_;
  bool keeps_index_ = false;
  /// A search without a kept index may change the space, which the next must not see.
  bool needs_copies_ = false;
  std::shared_ptr<SearchSpace> space_;
  StageClock clock_;
  std::unique_ptr<Pass> index_;
  std::vector<std::string> warnings_;
};

}  // namespace

void bindDatabase(nb::module_& module) {
  nb::class_<SpectraInputs>(module, "SpectraInputs")
      .def(nb::init<decltype(SpectraInputs::names), decltype(SpectraInputs::files),
                    decltype(SpectraInputs::load)>());
  nb::class_<Outcome>(module, "Outcome")
      .def("record_batches",
           [](const Outcome& outcome) {
             nb::list batches;
             for (const ArrowTable& table : outcome.tables) batches.append(table.recordBatch());
             return batches;
           })
      .def_ro("engine", &Outcome::engine)
      .def_ro("shifts", &Outcome::shifts)
      .def_ro("warnings", &Outcome::warnings)
      .def_ro("learned", &Outcome::learned)
      .def_ro("values", &Outcome::values)
      .def_ro("feature_names", &Outcome::feature_names);
  module.def("calibrated_mzs", [](std::vector<double> mzs, std::string_view text, double seconds) {
    const Calibration calibration = calibrationOf(text, "fragment:calibration");
    for (double& mz : mzs) mz /= 1 + 1e-6 * calibration.ppmAt(mz, seconds);
    return mzs;
  });
  nb::class_<Database>(module, "Database")
      .def(nb::init<const std::vector<std::filesystem::path>&, bool, OptionValues, bool,
                    const Database::ShowProgress&>())
      .def_prop_ro("warnings", &Database::warnings)
      .def_prop_ro("protein_count", &Database::proteinCount)
      .def("search", &Database::search);
}

}  // namespace prefilter
