// The command `peptideprefilter`. It does for the shared command what TOPPBase does in the tool.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "command/command_line.h"
#include "command/prefilter_command.h"
#include "python/calls.h"
#include "python/installation.h"
#include "search/host_budget.h"
#include "search/program_bytes.h"
#include "write/output_file.h"

namespace prefilter {
namespace {

// Python with NumPy, Arrow and pyOpenMS.
constexpr std::uint64_t kInterpreterBytes = 96 * kMebibyte;

class TerminalConsole final : public Console {
 public:
  explicit TerminalConsole(const OptionValues& values)
      : shows_progress_(!values.flag("no_progress")) {
    if (const std::string path = values.text("log"); !path.empty()) log_.open(path, std::ios::app);
  }

  void note(const std::string& message) override { print(std::cout, message); }
  void warn(const std::string& message) override { printProblem(warningLine(message)); }
  void printProblem(const std::string& line) { print(std::cerr, line); }

  void beginTask(const std::string& label) override {
    show(concat("Progress of '", label, "':\n"));
  }
  void setFractionDone(double fraction) override {
    const auto percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
    if (is_terminal_ && percent_.exchange(percent) != percent) show(concat('\r', percent, " % "));
  }
  void noteProgress(const std::string& message) override {
    if (shows_progress_) note(concat(is_terminal_ ? "\r" : "", message));
  }
  void endTask() override { show(concat(is_terminal_ ? "\r" : "", "-- done --\n")); }

 private:
  void show(const std::string& progress) {
    const std::scoped_lock lock(mutex_);
    if (shows_progress_) std::cout << progress << std::flush;
  }

  void print(std::ostream& stream, const std::string& line) {
    const std::scoped_lock lock(mutex_);
    stream << line << '\n' << std::flush;
    if (log_.is_open()) log_ << Job().shownDate() << ' ' << line << '\n' << std::flush;
  }

  bool shows_progress_;
  bool is_terminal_ = isatty(STDOUT_FILENO) != 0;
  std::atomic<int> percent_ = -1;
  std::mutex mutex_;
  std::ofstream log_;
};

/// For -write_ini and -write_ctd.
void writeDescriptions(const Command& command) {
  const OptionValues& values = command.values();
  const auto write = [&](const char* format, const std::string& path) {
    const auto describe = [&] {
      const auto text = nb::cast<nb::bytes>(
          packageFunction("_ini", format)(command.name(), command.description(), values));
      return std::string(text.c_str(), text.size());
    };
    const std::string text = inPython<CannotWrite>(describe, path);
    if (path == "-") {
      std::cout << text;
      return;
    }
    OutputFile file(path);
    file.write(text);
    file.commit();
  };
  if (values.isGiven("write_ini")) write("as_ini", values.text("write_ini"));
  if (values.isGiven("write_ctd"))
    write("as_ctd", std::filesystem::path(values.text("write_ctd")) / (command.name() + ".ctd"));
}

ExitCode act(Command& command) {
  if (asksForDescription(command.values())) {
    writeDescriptions(command);
    return ExitCode::kSuccess;
  }
  const Stopwatch watch;
  TerminalConsole console(command.values());
  const ExitCode code =
      command.execute(console, [&](const std::string& line) { console.printProblem(line); });
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  console.note(concat(command.name(), " took ", withDecimals(watch.seconds(), 2),
                      " s (wall); Peak Memory Usage: ", used.ru_maxrss / 1024, " MB."));
  return code;
}

int runCommand(const std::vector<nb::bytes>& typed) {
  Words arguments(typed.size());
  std::ranges::transform(typed, arguments.begin(),
                         [](const nb::bytes& word) { return word.c_str(); });
  const nb::gil_scoped_release no_gil;
  programBytes() += kInterpreterBytes;
  PrefilterCommand command(pyOpenMsInstallation());
  const ExitCode code = command.main(arguments, [&] { return act(command); });
  std::cout.flush();
  return static_cast<int>(code);
}

}  // namespace

void bindCommand(nb::module_& module) { module.def("run_command", runCommand); }

}  // namespace prefilter
