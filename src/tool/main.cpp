#include <OpenMS/APPLICATIONS/ToolHandler.h>

#include <QTemporaryDir>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "base/version.h"
#include "io/job.h"
#include "tool/parameters.h"
#include "tool/search_tool.h"

namespace prefilter {
namespace {

/// Puts a tool on OpenMS's list of tools for this process, unless an installation did. OpenMS
/// describes only listed tools to workflow systems. It reads the list once, in TOPPBase::main.
class ToolRegistration {
 public:
  explicit ToolRegistration(std::string_view name);

  /// Whether OpenMS needs the list for this option, such as -write_ctd.
  static bool isNeededFor(std::string_view option) {
    return option.starts_with("-write_") && option != "-write_ini";
  }

 private:
  QTemporaryDir folder_;
};

ToolRegistration::ToolRegistration(std::string_view name) {
  const std::string file = concat('/', name, ".ttd");
  // OpenMS aborts if a tool is listed twice.
  unsetenv("OPENMS_TTD_INTERNAL_PATH");
  if (std::filesystem::exists(OpenMS::ToolHandler::getInternalToolsPath().c_str() + file)) return;

  if (!folder_.isValid()) throw CannotWrite("TMPDIR", folder_.errorString().toStdString());
  const std::string folder = folder_.path().toStdString();
  std::ofstream(folder + file) << R"(<ttd><tool status="internal"><name>)" << name
                               << "</name><category>Identification</category><type/></tool></ttd>";
  setenv("OPENMS_TTD_INTERNAL_PATH", folder.c_str(), /*overwrite=*/1);
}

/// OpenMS would round a number, or give it more digits than the user did.
std::string textOf(const ParameterValue& value) {
  if (value.valueType() == ParameterValue::DOUBLE_VALUE) return concat(static_cast<double>(value));
  if (value.valueType() != ParameterValue::DOUBLE_LIST) return value.toString();
  const std::vector<double> numbers = value;
  std::string list = "[";
  appendJoined(list, numbers, ", ", [](double number) { return number; });
  return list + "]";
}

class PeptidePrefilter final : public SearchTool {
 public:
  PeptidePrefilter()
      : SearchTool(
            std::string(kToolName),
            "Finds the best candidate peptides for each MS2 spectrum, on a GPU or the CPU.") {}

 protected:
  void registerOptionsAndFlags_() override {
    registerInputs(/*required=*/true);
    registerOutputFileList_("out", "<files>", {}, "Ranked candidates: one file for each of -in",
                            false);
    setValidFormats_("out", {"idXML"});
    registerOutput("out_tsv", "tsv", "One table of the candidates of all inputs");
    registerOutput("out_peptides", "tsv", "One table of the peptides of all inputs, with q-values");
    registerOutput("out_proteins", "tsv",
                   "One table of the protein groups of all inputs, with q-values");
    registerOutput("out_pin", "pin", "The candidates of all inputs, for Percolator or mokapot");
    registerOutput("out_report", "html", "A page that sums up the run and checks its settings");
    registerOutput(
        "out_modifications", "tsv",
        "A table of the frequent mass shifts, from an open search or from -modifications:discover");
    registerOutput("out_fasta", "fasta",
                   "The reduced database for all inputs. The next engine must use the decoys in "
                   "it, and make none of its own");
    registerFullParam_(reductionParameters());
    registerSearchOptions();
  }

  void run(const Settings& settings, Console& console) override {
    const Job job{.spectra_paths = spectraPaths(),
                  .database_paths = {databasePath()},
                  .idxml_paths = paths("out"),
                  .tsv_path = getStringOption_("out_tsv"),
                  .pin_path = getStringOption_("out_pin"),
                  .fasta_path = getStringOption_("out_fasta"),
                  .report_path = getStringOption_("out_report"),
                  .modifications_path = getStringOption_("out_modifications"),
                  .peptides_path = getStringOption_("out_peptides"),
                  .proteins_path = getStringOption_("out_proteins"),
                  .settings = settings,
                  .reduction = readReductionOptions(getParam_()),
                  .options = optionTexts(),
                  .test_mode = test_mode_};
    if (job.idxml_paths.empty() && job.outputFiles().empty()) {
      throw OpenMS::Exception::RequiredParameterNotGiven(__FILE__, __LINE__, __func__, "out");
    }
    if (!job.modifications_path.empty() && !settings.discovers &&
        !settings.precursor.allowsAnyShift()) {
      console.warn(
          "-out_modifications stays empty without -modifications:discover or -precursor:mode open");
    }
    for (const auto& [label, text] : runJob(job, console)) {
      console.note(concat(OpenMS::String(label + ":").fillRight(' ', 10), text));
    }
  }

 private:
  void registerOutput(const char* option, const char* format, const char* description) {
    registerOutputFile_(option, "<file>", "", description, false);
    setValidFormats_(option, {format});
  }

  [[nodiscard]] LabelledTexts optionTexts() const {
    LabelledTexts list;
    for (const OpenMS::Param& group : {searchParameters(), reductionParameters()}) {
      for (auto option = group.begin(); option != group.end(); ++option) {
        const std::string name = option.getName();
        list.emplace_back(concat('-', name), textOf(getParam_().getValue(name)));
      }
    }
    return list;
  }
};

int runTool(int argc, const char** argv) {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  if (arguments == std::vector<std::string_view>{"--version"}) {
    std::cout << kToolName << ' ' << kVersion << '\n';
    return OpenMS::TOPPBase::EXECUTION_OK;
  }
  std::optional<ToolRegistration> registration;
  try {
    if (std::ranges::any_of(arguments, ToolRegistration::isNeededFor)) {
      registration.emplace(kToolName);
    }
  } catch (const CannotWrite& error) {
    std::cerr << "Error: " << error.what() << ".\n";
    return OpenMS::TOPPBase::CANNOT_WRITE_OUTPUT_FILE;
  }
  return PeptidePrefilter().main(argc, argv);
}

}  // namespace
}  // namespace prefilter

// NOLINTNEXTLINE(bugprone-exception-escape): TOPPBase::main reports failures as exit codes
int main(int argc, const char** argv) { return prefilter::runTool(argc, argv); }
