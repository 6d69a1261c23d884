#include "tool/search_tool.h"

#include <OpenMS/CONCEPT/ProgressLogger.h>
#include <OpenMS/SYSTEM/File.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <mutex>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "base/version.h"
#include "identify/console.h"
#include "io/openms_internals.h"
#include "tool/ini_check.h"
#include "tool/parameters.h"

namespace prefilter {
namespace {

/// Speaks through a TOPP tool's log and progress display.
class ToppConsole final : public Console {
 public:
  using Log = std::function<void(const std::string&)>;

  ToppConsole(OpenMS::ProgressLogger::LogType progress_type, Log log) : log_(std::move(log)) {
    progress_.setLogType(progress_type);
  }

  void note(const std::string& message) override {
    const std::scoped_lock lock(mutex_);
    log_(message);
  }

  void warn(const std::string& message) override { note("Warning: " + message + "."); }

  void beginTask(const std::string& label) override {
    const std::scoped_lock lock(mutex_);
    progress_.startProgress(0, kSteps, label);
  }

  void setFractionDone(double fraction) override {
    const std::scoped_lock lock(mutex_);
    progress_.setProgress(static_cast<OpenMS::SignedSize>(std::clamp(fraction, 0.0, 1.0) * kSteps));
  }

  void noteProgress(const std::string& message) override {
    if (progress_.getLogType() != OpenMS::ProgressLogger::NONE) note("\r" + message);
  }

  void endTask() override {
    const std::scoped_lock lock(mutex_);
    progress_.endProgress();
  }

 private:
  static constexpr int kSteps = 10'000;

  Log log_;
  std::mutex mutex_;
  OpenMS::ProgressLogger progress_;
};

}  // namespace

SearchTool::SearchTool(const std::string& name, const std::string& description)
    : WithLog(name, description, /*official=*/false) {
  verboseVersion_ = std::string(kVersion) + ", with OpenMS " + version_;
  version_ = std::string(kVersion);
  // TOPPBase would otherwise ask the OpenMS project's server for updates.
  setenv("OPENMS_DISABLE_UPDATE_CHECK", "ON", /*overwrite=*/1);
  startXmlPlatform();
}

OpenMS::TOPPBase::ExitCodes SearchTool::main(int argc, const char** argv) {
  try {
    for (int i = 2; i < argc; ++i) {
      // TOPPBase has its own exit codes for a file that is missing or unreadable.
      if (std::string_view(argv[i - 1]) == "-ini" && OpenMS::File::readable(argv[i])) {
        checkIniFile(argv[i]);
      }
    }
  } catch (const CorruptInput& error) {
    std::cerr << "Error: " << error.what() << ".\n";
    return INPUT_FILE_CORRUPT;
  }
  return TOPPBase::main(argc, argv);
}

void SearchTool::registerInputs(bool required) {
  registerInputFileList_("in", "<files>", {}, "Spectra, plain or gzipped", required);
  setValidFormats_("in", {"mzML", "mgf"});
  registerInputFile_("database", "<file>", "", "Proteins, with or without decoys", required);
  setValidFormats_("database", {"fasta"});
}

void SearchTool::registerSearchOptions() { registerFullParam_(searchParameters()); }

// TOPPBase's getters would refuse "proteins.txt", and fail on "proteins.faa" if its first line is
// blank. They are left to report an option that is missing.
std::vector<std::string> SearchTool::spectraPaths() const {
  const ParameterStrings list = getParam_().getValue("in");
  if (list.empty()) return paths("in");
  for (const auto& path : list) inputFileReadable_(path, "in");
  return {list.begin(), list.end()};
}

std::string SearchTool::databasePath() const {
  std::string path = getParam_().getValue("database").toString();
  if (path.empty()) return getStringOption_("database");
  inputFileReadable_(path, "database");
  return path;
}

std::vector<std::string> SearchTool::paths(const std::string& option) const {
  const OpenMS::StringList list = getStringList_(option);
  return {list.begin(), list.end()};
}

OpenMS::TOPPBase::ExitCodes SearchTool::main_(int /*argc*/, const char** /*argv*/) {
  const auto fail = [this](ExitCodes code, const std::string& cause) {
    logLine("Error: " + cause + ".");
    return code;
  };
  try {
    ToppConsole console(log_type_, [this](const std::string& line) { logLine(line); });
    run(readSettings(getParam_()), console);
    return EXECUTION_OK;
  } catch (const InvalidOption& error) {
    return fail(ILLEGAL_PARAMETERS, error.what());
  } catch (const CorruptInput& error) {
    return fail(INPUT_FILE_CORRUPT, error.what());
  } catch (const CannotWrite& error) {
    return fail(CANNOT_WRITE_OUTPUT_FILE, error.what());
  } catch (const EngineError& error) {
    return fail(EXTERNAL_PROGRAM_ERROR, error.what());
  } catch (const OpenMS::Exception::BaseException&) {
    throw;  // TOPPBase knows the exit codes of these.
  } catch (const std::bad_alloc&) {
    return fail(UNKNOWN_ERROR, "out of memory");
  } catch (const std::exception& error) {
    return fail(INTERNAL_ERROR, error.what());
  }
}

}  // namespace prefilter
