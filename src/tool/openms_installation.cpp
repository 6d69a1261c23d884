#include "tool/openms_installation.h"

#include <OpenMS/APPLICATIONS/ToolHandler.h>
#include <OpenMS/CONCEPT/VersionInfo.h>

#include <algorithm>

#include "read/file_formats.h"
#include "read/openms/openms_libraries.h"
#include "read/spectrum_files.h"
#include "tool/chemistry_loader.h"
#include "tool/ini_check.h"

namespace prefilter {
namespace {

class OpenMsInstallation final : public Installation {
 public:
  [[nodiscard]] std::string openMsRelease() const override {
    return "OpenMS " + OpenMS::VersionInfo::getVersion();
  }
  [[nodiscard]] const ChemistryCatalogue& catalogue() const override { return openMsCatalogue(); }
  [[nodiscard]] bool lists(std::string_view tool) const override {
    return std::ranges::any_of(OpenMS::ToolHandler::getTOPPToolList(),
                               [&](const auto& listed) { return tool == listed.first.c_str(); });
  }
  [[nodiscard]] Words descriptionFormats() const override {
    if (OpenMS::VersionInfo::getVersionStruct().version_major < 3) return {};
    return {"cwl", "nested_cwl", "json", "nested_json"};
  }

  [[nodiscard]] std::vector<OptionWords> readIni(const std::string& path) const override {
    return checkIniFile(path);
  }
  [[nodiscard]] OpenInput openSpectra(const Job& job, const Warn& /*warn*/) const override {
    for (const std::string& path : job.spectra_paths) refuseOtherFormat(path);
    return spectrumFiles(job.spectra_paths, {openMsLibraries(), job.settings.threads(),
                                             job.settings.precursor.looksBeyondStated()});
  }
};

}  // namespace

const Installation& openMsInstallation() {
  static const OpenMsInstallation kInstallation;
  return kInstallation;
}

}  // namespace prefilter
