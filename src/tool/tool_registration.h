#pragma once

#include <QTemporaryDir>
#include <string_view>

namespace prefilter {

/// Puts a tool on OpenMS's list of tools for this process, unless an installation did. OpenMS
/// describes only listed tools to workflow systems. It reads the list once, in TOPPBase::main.
class ToolRegistration {
 public:
  explicit ToolRegistration(std::string_view name);

  /// Whether OpenMS needs the list for this option, such as -write_ctd.
  static bool isNeededFor(std::string_view option) {
    return option.starts_with("-write_") && option != "-write_ini";
  }

 private:
  QTemporaryDir folder_;
};

}  // namespace prefilter
