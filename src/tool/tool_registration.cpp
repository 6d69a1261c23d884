#include "tool/tool_registration.h"

#include <OpenMS/APPLICATIONS/ToolHandler.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "common/errors.h"
#include "output/text.h"

namespace prefilter {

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

}  // namespace prefilter
