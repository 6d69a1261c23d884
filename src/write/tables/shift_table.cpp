#include "write/tables/shift_table.h"

#include "base/text.h"

namespace prefilter {

std::string shiftTable(std::span<const FrequentShift> shifts) {
  std::string text = "shift\tname\tresidues\tcount\tpeptides\tunimod_mass\tmodifications\n";
  for (const FrequentShift& shift : shifts) {
    const bool is_named = !shift.name.empty();
    const auto nameOf = [](const ShiftSite& site) { return site.modification.name; };
    append(text, withDecimals(shift.daltons, 4), '\t', shift.name, '\t',
           joined(shift.sites, ";", &ShiftSite::place), '\t', shift.spectra, '\t', shift.peptides,
           '\t', is_named ? withDecimals(toDaltons(shift.sites.front().modification.delta), 6) : "",
           '\t', is_named ? joined(shift.sites, ";", nameOf) : "", '\n');
  }
  return text;
}

}  // namespace prefilter
