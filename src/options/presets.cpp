#include "options/presets.h"

namespace prefilter {

const std::vector<Preset>& presets() {
  // No two set the same default, so that their order does not matter.
  static const std::vector<Preset> kPresets{
      {"hla", "HLA class I peptides: no enzyme, 8 to 12 residues, and cysteines not alkylated.",
       {{"precursor:min_charge", {"1"}}, {"precursor:max_charge", {"3"}}, {"peptide:specificity", {"none"}},
        {"peptide:min_size", {"8"}}, {"peptide:max_size", {"12"}}, {"modifications:fixed", {}}}, {}},
      {"ion_trap", "Fragments from an ion trap, within 0.5 Da.",
       {{"fragment:mass_tolerance", {"0.5"}}, {"fragment:mass_tolerance_unit", {"Da"}}}, {}},
      {"open", "The modifications that the run turns out to have, and one more of -150 to 500 Da.",
       {{"precursor:mode", {"open"}}, {"modifications:discover", {"true"}}}, {}},
      {"phospho", "Phosphate on S, T and Y, and up to three variable modifications.",
       {{"modifications:variable_max_per_peptide", {"3"}}},
       {{"modifications:variable", {"Phospho (S)", "Phospho (T)", "Phospho (Y)"}}}},
      {"tmt", "TMT 6, 10 or 11-plex, which all have one mass, on K and the N-terminus.", {},
       {{"modifications:fixed", {"TMT6plex (K)", "TMT6plex (N-term)"}}}},
      {"tmtpro", "TMTpro 16 or 18-plex on K and the N-terminus.", {},
       {{"modifications:fixed", {"TMTpro (K)", "TMTpro (N-term)"}}}},
      {"tryptic", "Proteins may have lost their first methionine, and be acetylated.",
       {{"peptide:clip_methionine", {"true"}}},
       {{"modifications:variable", {"Acetyl (Protein N-term)"}}}},
  };
  return kPresets;
}

OptionValues withPresets(OptionValues values) {
  std::vector<OptionWords> additions;
  for (const std::string& name : values.texts("preset")) {
    const Preset& preset = *std::ranges::find(presets(), name, &Preset::name);
    for (const auto& [option, words] : preset.defaults) values.setUnlessGiven(option, words);
    additions.insert(additions.end(), preset.additions.begin(), preset.additions.end());
  }
  for (const auto& [option, words] : additions) {
    Words all = values.texts(option);
    all.insert(all.end(), words.begin(), words.end());
    values.set(option, all);
  }
  return values;
}

}  // namespace prefilter
