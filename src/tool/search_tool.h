#pragma once

#include <OpenMS/APPLICATIONS/TOPPBase.h>

#include <string>

#include "identify/console.h"
#include "identify/settings.h"
#include "io/openms_versions.h"

namespace prefilter {

/// What the project's TOPP tools share: the search's options, no network, and exit codes.
class SearchTool : public WithLog<OpenMS::TOPPBase> {
 public:
  SearchTool(const std::string& name, const std::string& description);

  /// TOPPBase's, once the INI file is known to be safe to load.
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): TOPPBase has no hook that early
  ExitCodes main(int argc, const char** argv);

 protected:
  /// Registers -in and -database.
  void registerInputs(bool required);
  void registerSearchOptions();

  /// The files of -in and -database, whatever they are named. Their readers go by their content.
  [[nodiscard]] std::vector<std::string> spectraPaths() const;
  [[nodiscard]] std::string databasePath() const;
  [[nodiscard]] std::vector<std::string> paths(const std::string& option) const;

  virtual void run(const Settings& settings, Console& console) = 0;

  ExitCodes main_(int argc, const char** argv) final;
};

}  // namespace prefilter
