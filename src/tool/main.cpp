#include <OpenMS/APPLICATIONS/ToolHandler.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "base/version.h"
#include "command/prefilter_command.h"
#include "tool/openms_installation.h"
#include "tool/topp_tool.h"

namespace prefilter {
namespace {

/// Puts a tool on OpenMS's list of tools for this process, unless an installation did. OpenMS
/// describes only listed tools to workflow systems. It reads the list once, in TOPPBase::main.
class ToolRegistration {
 public:
  explicit ToolRegistration(std::string_view name);
  ToolRegistration(const ToolRegistration&) = delete;
  ToolRegistration& operator=(const ToolRegistration&) = delete;
  ~ToolRegistration() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  /// Whether OpenMS needs the list for this option, such as -write_ctd.
  static bool isNeededFor(std::string_view option) {
    return option.starts_with("-write_") && option != "-write_ini";
  }

 private:
  std::string folder_;
};

ToolRegistration::ToolRegistration(std::string_view name) {
  const std::string file = concat('/', name, ".ttd");
  // OpenMS aborts if a tool is listed twice.
  unsetenv("OPENMS_TTD_INTERNAL_PATH");
  if (std::filesystem::exists(OpenMS::ToolHandler::getInternalToolsPath().c_str() + file)) return;

  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "tools.XXXXXX";
  if (!error && mkdtemp(folder.data()) == nullptr) error = {errno, std::generic_category()};
  if (error) throw CannotWrite("TMPDIR", error.message());
  folder_ = folder;
  std::ofstream(folder + file) << R"(<ttd><tool status="internal"><name>)" << name
                               << "</name><category>Identification</category><type/></tool></ttd>";
  setenv("OPENMS_TTD_INTERNAL_PATH", folder.c_str(), /*overwrite=*/1);
}

int runTool(const Words& arguments) {
  std::optional<ToolRegistration> registration;
  try {
    if (std::ranges::any_of(arguments, ToolRegistration::isNeededFor)) {
      registration.emplace(kToolName);
    }
  } catch (const CannotWrite& error) {
    std::cerr << "Error: " << error.what() << ".\n";
    return static_cast<int>(ExitCode::kCannotWrite);
  }
  PrefilterCommand command(openMsInstallation());
  return runAsToppTool(command, arguments);
}

}  // namespace
}  // namespace prefilter

// NOLINTNEXTLINE(bugprone-exception-escape): the command reports failures as exit codes
int main(int argc, const char** argv) { return prefilter::runTool({argv + 1, argv + argc}); }
