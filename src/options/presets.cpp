#include "options/presets.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "options/crosslink_options.h"

namespace prefilter {

const std::vector<Preset>& presets() {
  static const std::vector<Preset> kPresets{
      {"bs3",
       "Peptides that are cross-linked with BS3 or DSS.",
       {{"crosslink:linker", {"BS3"}}},
       {}},
      {"dsso",
       "Peptides that are cross-linked with DSSO, which breaks in the collision cell.",
       {{"crosslink:linker", {"DSSO"}}},
       {}},
      {"hla",
       "HLA class I peptides: no enzyme, 8 to 12 residues, and cysteines not alkylated.",
       {{"precursor:min_charge", {"1"}},
        {"precursor:max_charge", {"3"}},
        {"peptide:specificity", {"none"}},
        {"peptide:min_size", {"8"}},
        {"peptide:max_size", {"12"}},
        {"modifications:fixed", {}}},
       {}},
      {"ion_trap",
       "Fragments from an ion trap, within 0.5 Da.",
       {{"fragment:mass_tolerance", {"0.5"}}, {"fragment:mass_tolerance_unit", {"Da"}}},
       {}},
      {"open",
       "The modifications that the run turns out to have, and one more of -150 to 500 Da.",
       {{"precursor:mode", {"open"}}, {"modifications:discover", {"true"}}},
       {}},
      {"phospho",
       "Phosphate on S, T and Y, and up to three variable modifications.",
       {{"modifications:variable_max_per_peptide", {"3"}}},
       {{"modifications:variable", {"Phospho (S)", "Phospho (T)", "Phospho (Y)"}}}},
      {"tmt",
       "TMT 6, 10 or 11-plex, which all have one mass, on K and the N-terminus.",
       {},
       {{"modifications:fixed", {"TMT6plex (K)", "TMT6plex (N-term)"}}}},
      {"tmtpro",
       "TMTpro 16 or 18-plex on K and the N-terminus.",
       {},
       {{"modifications:fixed", {"TMTpro (K)", "TMTpro (N-term)"}}}},
      {"tryptic",
       "Proteins may have lost their first methionine, and be acetylated.",
       {{"peptide:clip_methionine", {"true"}}},
       {{"modifications:variable", {"Acetyl (Protein N-term)"}}}},
  };
  return kPresets;
}

OptionValues withPresets(OptionValues values) {
  std::vector<OptionWords> additions;
  std::map<std::string, std::string> set_by;
  for (const std::string& name : values.texts("preset")) {
    const Preset& preset = *std::ranges::find(presets(), name, &Preset::name);
    for (const auto& [option, words] : preset.defaults) {
      const auto [earlier, is_first] = set_by.try_emplace(option, name);
      if (!is_first)
        throw InvalidOption(concat("-preset cannot be both ", earlier->second, " and ", name,
                                   ", since each sets -", option));
      if (!values.isGiven(option)) values.set(option, words);
    }
    additions.insert(additions.end(), preset.additions.begin(), preset.additions.end());
  }
  for (const auto& [option, words] : additions) {
    Words all = values.texts(option);
    all.insert(all.end(), words.begin(), words.end());
    values.set(option, all);
  }
  setCrosslinkDefaults(values);
  return values;
}

}  // namespace prefilter
