#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "command/installation.h"
#include "options/option_values.h"
#include "search/console.h"
#include "search/settings.h"

namespace prefilter {

/// With the numbers that all TOPP tools use.
enum class ExitCode {
  kSuccess = 0,
  kMissingInput = 1,
  kUnreadableInput = 2,
  kCorruptInput = 3,
  kEmptyInput = 4,
  kCannotWrite = 5,
  kInvalidOption = 6,
  kMissingOption = 7,
  kOutOfMemory = 8,
  kEngineError = 9,
  kInternalError = 12,
};

/// A program with the search's options: its command line, its help, the checks of its files and its
/// exit codes. Errors and warnings go to stderr, and all else to stdout.
class Command {
 public:
  using PrintLine = std::function<void(const std::string&)>;

  /// `installation` must outlive it.
  Command(std::string name, std::string description, const Installation& installation)
      : name_(std::move(name)), description_(std::move(description)), installation_(installation) {}
  virtual ~Command() = default;

  /// Shows the help, or else reads the options and returns what `act` does. That is the front end's
  /// part: to write the description if one is asked for, or to open the log and call execute().
  ExitCode main(const Words& arguments, const std::function<ExitCode()>& act);
  ExitCode execute(Console& console, const PrintLine& print_error);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& description() const { return description_; }
  /// With the presets applied, unless a description is asked for.
  [[nodiscard]] const OptionValues& values() const { return values_; }

 protected:
  /// Adds the program's own options. Those of the search follow them.
  virtual void addOptions(OptionList& list) const = 0;
  /// The files are checked.
  virtual void run(const Settings& settings, Console& console) = 0;

  [[nodiscard]] const Installation& installation() const { return installation_; }

 private:
  [[nodiscard]] ExitCode showHelp(const Words& arguments, const OptionList& list) const;
  void readOptions(const Words& arguments, OptionList list);

  std::string name_;
  std::string description_;
  const Installation& installation_;
  OptionValues values_{{}};
  /// Those that came before the log could be opened.
  std::vector<std::string> early_warnings_;
};

/// Adds -in and -database. Their readers go by a file's content, whatever it is named.
void addInputs(OptionList& list, bool required);

/// As the console shows a warning.
std::string warningLine(const std::string& message);

}  // namespace prefilter
