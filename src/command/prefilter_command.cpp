#include "command/prefilter_command.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "base/version.h"
#include "command/command_line.h"
#include "options/crosslink_options.h"
#include "options/next/next_parameters.h"
#include "options/search_options.h"
#include "options/settings_reader.h"
#include "pipeline/pipeline.h"
#include "read/fasta/databases.h"
#include "write/outputs.h"

namespace prefilter {
namespace {

constexpr std::size_t kLabelWidth = 9;

/// Each with its value, but for files and those that every TOPP tool has.
LabelledTexts optionTexts(const OptionValues& values) {
  LabelledTexts texts;
  for (const Option& option : values.list().options()) {
    if (option.role != Option::Role::kValue || isToppOption(option.name)) continue;
    texts.emplace_back('-' + option.name, textOf(values.value(option.name)));
  }
  return texts;
}

}  // namespace

void addOutputs(OptionList& list) {
  list.addOutput("out", {"idXML"},
                 "Ranked candidates: one file for each of -in. A name that ends in .mzid, .mzTab "
                 "or .pepXML gives that format, and with the Python package .idparquet")
      .severalFiles()
      .orFormats({"mzid", "mzIdentML", "mzTab", "pepXML", "idparquet"});
  list.addOutput("out_tsv", {"tsv"}, "One table of the candidates of all inputs");
  list.addOutput("out_peptides", {"tsv"}, "One table of the peptides of all inputs, with q-values");
  list.addOutput("out_proteins", {"tsv"},
                 "One table of the protein groups of all inputs, with q-values");
  list.addOutput("out_pin", {"pin"}, "The candidates of all inputs, for Percolator or mokapot");
  list.addOutput("out_report", {"html"}, "A page that sums up the run and checks its settings");
  list.addOutput(
      "out_modifications", {"tsv"},
      "A table of the frequent mass shifts, from an open search or from -modifications:discover");
  list.addOutput("out_fasta", {"fasta"},
                 "The reduced database for all inputs. The next engine must use the decoys in "
                 "it, and make none of its own");
  list.addOutput("out_crosslinks", {"tsv"}, "One table of the cross-links of all inputs");
  list.addOutput("out_xifdr", {"csv"}, "All first cross-links with their decoys, for xiFDR");
  list.addOutput("out_xiview", {"csv"}, "The accepted cross-links, for xiVIEW");
  list.addOutput("out_settings", {"ini"},
                 "What was learned, as an INI file for the other runs of a cohort");
  addReductionOptions(list);
}

Job jobOf(const OptionValues& values, const Settings& settings, Console& console) {
  Job job;
  job.spectra_paths = values.paths("in");
  job.database_paths = values.paths("database");
  job.hit_paths = values.paths("out");
  for (const auto& [option, path] : kOutputPaths) job.*path = values.text(option);
  job.settings = settings;
  job.crosslinks = readCrosslinkOptions(values);
  job.fdr = readFdrChoices(values);
  job.reduction = readReductionOptions(values);
  job.values = std::make_shared<OptionValues>(values);
  job.options = optionTexts(values);
  job.test_mode = values.flag("test");
  if (!job.modifications_path.empty() && !settings.discovers &&
      !settings.precursor.allowsAnyShift()) {
    console.warn(
        "-out_modifications stays empty without -modifications:discover or -precursor:mode open");
  }
  if (const std::string changed = changedByLinker(values); !changed.empty())
    console.note("Linker:   sets " + changed + " (-crosslink:keep_options prevents it)");
  return job;
}

void followNextEngine(Job& job, Console& console) {
  addNextEngine(job, console.warner());
  if (!job.next_engine) return;
  Changes taken;
  for (const auto& [name, words] : job.next_search) {
    if (job.values->holds(name, words) && !job.values->hasDefault(name)) taken[name] = words;
  }
  console.note(concat("Taken:    from ", job.next_engine->name(), "'s parameters,",
                      taken.empty() ? " nothing but defaults" : typed(taken)));
}

PrefilterCommand::PrefilterCommand(const Installation& installation)
    : Command(std::string(kToolName),
              "Finds the best candidate peptides for each MS2 spectrum, on a GPU or the CPU.",
              installation) {}

void PrefilterCommand::addOptions(OptionList& list) const {
  addInputs(list, /*required=*/true);
  addOutputs(list);
}

void PrefilterCommand::run(const Settings& settings, Console& console) {
  Job job = jobOf(values(), settings, console);
  if (job.outputFiles().empty())
    throw MissingOption("the option 'out', or another output, is required");
  followNextEngine(job, console);
  for (const auto& [label, text] : runJob(job, installation(), console)) {
    console.note(concat(label, ':',
                        std::string(kLabelWidth - std::min(kLabelWidth, label.size()), ' '), text));
  }
}

LabelledTexts runJob(const Job& job, const Installation& installation, Console& console) {
  StageClock clock;
  checkOutputs(job, installation.idParquetWriter());
  const ChemistryCatalogue& catalogue = installation.catalogue();
  const auto loadSpace = [&](const SearchMethod& method) {
    return std::make_shared<SearchSpace>(
        loadSearchSpace(job.database_paths, method, catalogue, console.warner()));
  };
  LabelledTexts lines;
  const auto write = [&](const auto& search) {
    lines = writeOutputs(search, console.warner(), clock, installation.idParquetWriter());
  };
  runPipeline(job,
              {installation.openSpectra(job, console.warner()), loadSpace, catalogue, write, write},
              console, clock);
  return lines;
}

}  // namespace prefilter
