#pragma once

#include <OpenMS/APPLICATIONS/TOPPBase.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "options/option_values.h"
#include "read/mzml/openms_versions.h"
#include "search/console.h"
#include "search/settings.h"

namespace prefilter {

/// What the project's TOPP tools share: the search's options, the checks of their files, no
/// network, and exit codes. Errors and warnings go to stderr, and all else to stdout.
class ToppTool : public WithLog<OpenMS::TOPPBase> {
 public:
  ToppTool(const std::string& name, const std::string& description);

  /// Reads and checks the options, and then leaves the log and the descriptions to TOPPBase.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): TOPPBase has no hook that early
  ExitCodes main(int argc, const char** argv);

 protected:
  /// Adds the tool's own options. Those of the search follow them.
  virtual void addOptions(OptionList& list) const = 0;
  virtual void run(const Settings& settings, Console& console) = 0;

  /// Adds -in and -database. Their readers go by a file's content, whatever it is named.
  static void addInputs(OptionList& list, bool required);

  /// For run(). The presets are applied, and the files are checked.
  [[nodiscard]] const OptionValues& values() const { return values_; }
  /// Each with its value, but for files and TOPPBase's own.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> optionTexts() const;

 private:
  void registerOptionsAndFlags_() final;
  ExitCodes main_(int argc, const char** argv) final;

  void registerFile(const Option& option);
  ExitCodes runCommand(const Words& arguments);
  ExitCodes showHelp(const Words& arguments, const OptionList& list) const;
  void checkFiles() const;
  void logProblem(const std::string& line) const;

  std::string name_;
  std::string description_;
  OptionValues values_{{}};
  /// Those that came before the log could be opened.
  std::vector<std::string> early_warnings_;
};

}  // namespace prefilter
