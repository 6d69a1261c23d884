#include "write/tables/shift_table.h"

#include "base/text.h"

namespace prefilter {

std::string shiftTable(std::span<const FrequentShift> shifts) {
  std::string text = "shift\tname\tresidues\tcount\tpeptides\tunimod_mass\tmodifications\n";
  for (const FrequentShift& shift : shifts) {
    append(text, withDecimals(shift.daltons, 4), '\t', shift.name, '\t');
    appendJoined(text, shift.sites, ";", &ShiftSite::place);
    append(text, '\t', shift.spectra, '\t', shift.peptides, '\t');
    if (!shift.name.empty()) {
      append(text, withDecimals(toDaltons(shift.sites.front().modification.delta), 6));
    }
    text += '\t';
    if (!shift.name.empty()) {
      appendJoined(text, shift.sites, ";",
                   [](const ShiftSite& site) { return site.modification.name; });
    }
    text += '\n';
  }
  return text;
}

}  // namespace prefilter
