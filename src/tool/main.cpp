#include <algorithm>
#include <iostream>
#include <optional>

#include "common/version.h"
#include "options/parameters.h"
#include "output/text.h"
#include "pipeline/run_job.h"
#include "tool/search_tool.h"
#include "tool/tool_registration.h"

namespace prefilter {
namespace {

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
    registerOutput("out_pin", "pin", "The candidates of all inputs, for Percolator or mokapot");
    registerOutput("out_report", "html", "A page that sums up the run and checks its settings");
    registerOutput("out_fasta", "fasta",
                   "The reduced database for all inputs. The next engine must use the decoys in "
                   "it, and make none of its own");
    registerFullParam_(selectionParameters());
    registerSearchOptions();
  }

  void run(const SearchOptions& options, Console& console) override {
    const Job job{.spectra_paths = spectraPaths(),
                  .database_path = databasePath(),
                  .idxml_paths = paths("out"),
                  .tsv_path = getStringOption_("out_tsv"),
                  .pin_path = getStringOption_("out_pin"),
                  .fasta_path = getStringOption_("out_fasta"),
                  .report_path = getStringOption_("out_report"),
                  .options = options,
                  .selection = readSelectionOptions(getParam_()),
                  .settings = settings(),
                  .test_mode = test_mode_};
    if (!job.hasOutputs()) {
      throw OpenMS::Exception::RequiredParameterNotGiven(__FILE__, __LINE__, __func__, "out");
    }
    for (const auto& [label, text] : summaryLines(runJob(job, console))) {
      console.note(concat(OpenMS::String(label + ":").fillRight(' ', 10), text));
    }
  }

 private:
  void registerOutput(const char* option, const char* format, const char* description) {
    registerOutputFile_(option, "<file>", "", description, false);
    setValidFormats_(option, {format});
  }

  [[nodiscard]] std::vector<std::pair<std::string, std::string>> settings() const {
    std::vector<std::pair<std::string, std::string>> list;
    for (const OpenMS::Param& group : {searchParameters(), selectionParameters()}) {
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
    if (std::ranges::any_of(arguments, ToolRegistration::isNeededFor))
      registration.emplace(kToolName);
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
