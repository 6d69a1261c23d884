#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "options/chemistry/chemistry_catalogue.h"
#include "options/job.h"
#include "search/spectrum_store.h"
#include "write/outputs.h"

namespace prefilter {

/// What a command takes from OpenMS. The TOPP tool has it from the library that it links, and the
/// package from pyOpenMS.
class Installation {
 public:
  virtual ~Installation() = default;

  /// As in "OpenMS 2.6.0".
  [[nodiscard]] virtual std::string openMsRelease() const = 0;
  [[nodiscard]] virtual const ChemistryCatalogue& catalogue() const = 0;
  /// Whether TOPPAS offers the tool.
  [[nodiscard]] virtual bool lists(std::string_view tool) const = 0;
  /// The formats beside INI and CTD in which a tool can describe itself, such as "cwl".
  [[nodiscard]] virtual Words descriptionFormats() const = 0;

  /// Each item has its full path as its name. Throws CorruptInput.
  [[nodiscard]] virtual std::vector<OptionWords> readIni(const std::string& path) const = 0;
  /// Throws CorruptInput at once for a format that it cannot read.
  [[nodiscard]] virtual OpenInput openSpectra(const Job& job, const Warn& warn) const = 0;
  [[nodiscard]] virtual IdParquetWriter idParquetWriter() const { return nullptr; }
};

}  // namespace prefilter
