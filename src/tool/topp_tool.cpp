#include "tool/topp_tool.h"

#include <OpenMS/APPLICATIONS/TOPPBase.h>
#include <OpenMS/CONCEPT/LogStream.h>
#include <OpenMS/CONCEPT/ProgressLogger.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <mutex>
#include <ostream>
#include <string>
#include <utility>

#include "base/text.h"
#include "base/version.h"
#include "command/command_line.h"
#include "read/openms/openms_internals.h"
#include "read/openms/openms_versions.h"
#include "search/console.h"
#include "tool/openms_parameters.h"

namespace prefilter {
namespace {

/// Speaks through a TOPP tool's log and progress display.
class ToppConsole final : public Console {
 public:
  using Log = Command::PrintLine;

  ToppConsole(OpenMS::ProgressLogger::LogType progress_type, Log log, Log log_problem)
      : log_(std::move(log)), log_problem_(std::move(log_problem)) {
    progress_.setLogType(progress_type);
  }

  void note(const std::string& message) override {
    const std::scoped_lock lock(mutex_);
    log_(message);
  }

  void warn(const std::string& message) override {
    const std::scoped_lock lock(mutex_);
    log_problem_(warningLine(message));
  }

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
  Log log_problem_;
  std::mutex mutex_;
  OpenMS::ProgressLogger progress_;
};

void redirect(OpenMS::Logger::LogStream& log, std::ostream& from, std::ostream& to) {
  log.remove(from);
  log.insert(to);
}

/// The part of a command line that TOPPBase acts on itself.
Words argumentsForTopp(const OptionValues& values) {
  // TOPPBase refuses a command line without options.
  Words arguments{"-threads", concat(values.integer("threads"))};
  for (const Option& option : values.list().options()) {
    if (!values.isGiven(option.name) || !isToppOption(option.name) || option.name == "threads")
      continue;
    if (option.name == "ini") continue;
    arguments.push_back('-' + option.name);
    if (!std::holds_alternative<bool>(option.default_value))
      arguments.push_back(wordsOf(values.value(option.name)).front());
  }
  return arguments;
}

class ToppTool final : public WithLog<OpenMS::TOPPBase> {
 public:
  explicit ToppTool(Command& command)
      : WithLog(command.name(), command.description(), /*official=*/false), command_(command) {
    verboseVersion_ = std::string(kVersion) + ", with OpenMS " + version_;
    version_ = std::string(kVersion);
  }

  /// Once the command has read its options.
  ExitCode act();

 private:
  void registerOptionsAndFlags_() override;
  ExitCodes main_(int argc, const char** argv) override;

  void registerFile(const Option& option);
  void logProblem(const std::string& line) const;

  Command& command_;
};

ExitCode ToppTool::act() {
  const OptionValues& values = command_.values();
  // All that TOPPBase then says is a problem.
  if (asksForDescription(values)) redirect(OpenMS::OpenMS_Log_info, std::cout, std::cerr);
  const Words for_topp = argumentsForTopp(values);
  std::vector<const char*> argv{command_.name().c_str()};
  for (const std::string& word : for_topp) argv.push_back(word.c_str());
  const ExitCodes code = main(static_cast<int>(argv.size()), argv.data());
  if (std::error_code ignored;
      code == EXECUTION_OK && std::filesystem::is_regular_file(values.text("write_ini"), ignored)) {
    storeGivenValues(values, values.text("write_ini"), getIniLocation_());
  }
  return static_cast<ExitCode>(code);
}

void ToppTool::registerOptionsAndFlags_() {
  OpenMS::Param parameters;
  for (const Option& option : command_.values().list().options()) {
    if (option.role != Option::Role::kValue) {
      registerFile(option);
    } else if (!isToppOption(option.name)) {
      addParameter(option, parameters);
    }
  }
  for (const auto& [name, description] : command_.values().list().sections())
    parameters.setSectionDescription(name, description);
  registerFullParam_(parameters);
}

void ToppTool::registerFile(const Option& option) {
  const bool is_input = option.role == Option::Role::kInputFile;
  const std::string& name = option.name;
  if (is_input && isList(option.default_value)) {
    registerInputFileList_(name, "<files>", {}, option.description, option.is_required,
                           option.is_advanced);
  } else if (is_input) {
    registerInputFile_(name, "<file>", "", option.description, option.is_required,
                       option.is_advanced);
  } else if (isList(option.default_value)) {
    registerOutputFileList_(name, "<files>", {}, option.description, option.is_required,
                            option.is_advanced);
  } else {
    registerOutputFile_(name, "<file>", "", option.description, option.is_required,
                        option.is_advanced);
  }
  if (!option.choices.empty())
    setValidFormats_(name, {option.choices.begin(), option.choices.end()},
                     /*force_OpenMS_format=*/false);
}

/// TOPPBase has one way to its log file, and that also prints.
void ToppTool::logProblem(const std::string& line) const {
  redirect(OpenMS::OpenMS_Log_info, std::cout, std::cerr);
  logLine(line);
  redirect(OpenMS::OpenMS_Log_info, std::cerr, std::cout);
}

OpenMS::TOPPBase::ExitCodes ToppTool::main_(int /*argc*/, const char** /*argv*/) {
  const auto problem = [this](const std::string& line) { logProblem(line); };
  ToppConsole console(
      log_type_, [this](const std::string& line) { logLine(line); }, problem);
  return static_cast<ExitCodes>(command_.execute(console, problem));
}

}  // namespace

int runAsToppTool(Command& command, const Words& arguments) {
  // TOPPBase would otherwise ask the OpenMS project's server for updates.
  setenv("OPENMS_DISABLE_UPDATE_CHECK", "ON", /*overwrite=*/1);
  startXmlPlatform();
  redirect(OpenMS::OpenMS_Log_warn, std::cout, std::cerr);
  return static_cast<int>(command.main(arguments, [&] { return ToppTool(command).act(); }));
}

}  // namespace prefilter
