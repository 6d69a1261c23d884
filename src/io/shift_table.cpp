#include "io/shift_table.h"

#include <vector>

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

std::string declaringOptions(const ChemistryOptions& chemistry, const ModificationLimits& limits) {
  const auto quoted = [](const std::vector<std::string>& names) {
    std::string words;
    for (const std::string& name : names) append(words, " \"", name, '"');
    return words;
  };
  std::string options =
      concat("-modifications:fixed", quoted(chemistry.fixed_modifications),
             " -modifications:variable", quoted(chemistry.variable_modifications));
  if (!chemistry.fixed_masses.empty())
    append(options, " -modifications:fixed_masses", quoted(chemistry.fixed_masses));
  if (!chemistry.variable_masses.empty())
    append(options, " -modifications:variable_masses", quoted(chemistry.variable_masses));
  return concat(options, " -modifications:variable_max_per_peptide ",
                limits.max_variable_modifications);
}

}  // namespace prefilter
