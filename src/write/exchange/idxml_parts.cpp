#include "write/exchange/idxml_parts.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <optional>

#include "base/version.h"
#include "matches/notation.h"
#include "write/escaping.h"

namespace prefilter {
namespace {

std::string_view truth(bool value) { return value ? "true" : "false"; }

void addParameter(std::string& xml, std::string_view type, std::string_view name,
                  std::string_view value) {
  append(xml, "\t\t<UserParam type=\"", type, "\" name=\"", name, "\" value=\"", Markup{value},
         "\"/>\n");
}

template <typename Items>
std::string listOf(const Items& items) {
  std::string list = "[";
  appendJoined(list, items, ", ", std::identity());
  return list + "]";
}

void addOwnParameters(std::string& xml, const IdXmlRun& run) {
  const Settings& settings = run.settings;
  const auto add = [&](std::string_view type, std::string_view name, const auto& value) {
    addParameter(xml, type, concat(kToolName, ':', name), concat(value));
  };
  std::string ion_types;
  appendJoined(ion_types, settings.fragment.ion_types, " ",
               [](IonType type) { return kIonTypes.nameOf(type); });

  add("string", "precursor_mode", kPrecursorModes.nameOf(settings.precursor.mode));
  add("intList", "isotopes", listOf(settings.precursor.isotope_errors));
  if (settings.precursor.mode == PrecursorMode::kOpen) {
    add("float", "open_min", settings.precursor.open_min);
    add("float", "open_max", settings.precursor.open_max);
  }
  if (settings.precursor.mode == PrecursorMode::kIsolation) {
    add("float", "isolation_width", settings.precursor.isolation_width);
  }
  if (!settings.precursor.mass_offsets.empty()) {
    add("floatList", "mass_offsets", listOf(settings.precursor.mass_offsets));
  }
  const ChemistryOptions& chemistry = settings.chemistry;
  if (!chemistry.fixed_masses.empty())
    add("stringList", "fixed_masses", listOf(chemistry.fixed_masses));
  if (!chemistry.variable_masses.empty())
    add("stringList", "variable_masses", listOf(chemistry.variable_masses));
  if (!chemistry.channels.empty()) add("stringList", "channels", listOf(chemistry.channels));
  if (chemistry.metabolic_label != MetabolicLabel::kNone)
    add("string", "metabolic_label", kMetabolicLabels.nameOf(chemistry.metabolic_label));
  if (!chemistry.enzyme_rule.empty()) add("string", "enzyme_rule", chemistry.enzyme_rule);
  add("string", "ion_types", ion_types);
  add("string", "ion_types_by_activation", truth(settings.fragment.by_activation));
  add("int", "min_size", settings.digestion.min_length);
  add("int", "max_size", settings.digestion.max_length);
  add("string", "clip_methionine", truth(settings.digestion.clip_methionine));
  add("int", "variable_max_per_peptide", settings.modification_limits.max_variable_modifications);
  add("int", "max_forms_per_peptide", settings.modification_limits.max_modified_peptides);
  add("string", "score_type", kScoreTypes.nameOf(settings.score.type));
  add("string", "score_normalized", truth(settings.score.normalized));
  add("int", "max_peaks", settings.score.max_peaks);
  add("int", "top_hits", settings.top_hits);
  add("string", "decoy_string", run.space.decoys.tag);
  const std::string_view end = run.space.decoys.tag_is_suffix ? "suffix" : "prefix";
  add("string", "decoy_string_position", run.space.decoys.tag_is_inside ? "inside" : end);
  add("string", "decoys_generated", truth(run.space.decoys.generated));
}

void addSearchParameters(std::string& xml, const IdXmlRun& run) {
  const Settings& settings = run.settings;
  // OpenMS knows enzymes only by name. With this one, PeptideIndexer accepts a rule's peptides.
  std::string enzyme =
      settings.chemistry.enzyme_rule.empty() ? settings.chemistry.enzyme : "unspecific cleavage";
  std::ranges::transform(enzyme, enzyme.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const Tolerance precursor = settings.precursor.tolerance;
  const Tolerance fragment = settings.fragment.tolerance;
  // OpenMS merges runs only if they state the same charges, so these are of all inputs.
  int min_charge = settings.precursor.min_charge;
  int max_charge = settings.precursor.max_charge;
  for (const int charge : run.stated_charges) {
    min_charge = std::min(min_charge, charge);
    max_charge = std::max(max_charge, charge);
  }
  append(xml, "\t<SearchParameters id=\"SP_0\" db=\"",
         Markup{joined(run.job.shownPaths(run.job.database_paths), ";")},
         R"(" db_version="" taxonomy="" mass_type="monoisotopic" charges=")", min_charge, ':',
         max_charge, "\" enzyme=\"", Markup{enzyme}, "\" missed_cleavages=\"",
         settings.digestion.missed_cleavages, "\" precursor_peak_tolerance=\"", precursor.value,
         "\" precursor_peak_tolerance_ppm=\"", truth(precursor.in_ppm), "\" peak_mass_tolerance=\"",
         fragment.value, "\" peak_mass_tolerance_ppm=\"", truth(fragment.in_ppm), "\">\n");
  for (const std::string& name : settings.chemistry.fixed_modifications) {
    append(xml, "\t\t<FixedModification name=\"", Markup{name}, "\"/>\n");
  }
  // OpenMS knows no channels, and takes their labels for variable modifications.
  std::vector<std::string> variable = settings.chemistry.variable_modifications;
  for (const Modification& label : run.space.chemistry.modifications) {
    if (!label.channels.empty() && label.accession > 0 &&
        std::ranges::count(variable, label.name) == 0)
      variable.push_back(label.name);
  }
  for (const std::string& name : variable) {
    append(xml, "\t\t<VariableModification name=\"", Markup{name}, "\"/>\n");
  }
  addParameter(xml, "string", "EnzymeTermSpecificity",
               kSpecificities.nameOf(settings.digestion.specificity));
  for (const auto& [name, value] : run.further_parameters) addParameter(xml, "string", name, value);
  addOwnParameters(xml, run);
  xml += "\t</SearchParameters>\n";
}

/// The start of an idXML: the search parameters, and the run up to its first ProteinHit.
std::string idXmlHeader(const IdXmlRun& run) {
  std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<IdXML version="1.5" xsi:noNamespaceSchemaLocation="https://www.openms.de/xml-schema/IdXML_1_5.xsd" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
)";
  addSearchParameters(xml, run);
  append(xml, "\t<IdentificationRun date=\"", run.job.shownDate(), "\" search_engine=\"", kToolName,
         "\" search_engine_version=\"", kVersion, "\" search_parameters_ref=\"SP_0\">\n",
         "\t\t<ProteinIdentification score_type=\"\" higher_score_better=\"true\" "
         "significance_threshold=\"0\">\n");
  return xml;
}

/// Commas part the items of a list. This is OpenMS's sign for one within an item.
std::string asListItem(std::string_view text) {
  std::string item;
  for (const char& c : text) item += c == ',' ? "\\|" : std::string_view(&c, 1);
  return item;
}

/// With sequences, so that no tool needs PeptideIndexer and a database with the same decoys.
void writeProteinHits(const ProteinDatabase& database, const std::vector<bool>& is_named,
                      OutputFile& file) {
  std::string text;
  for (std::size_t index = 0; index < database.size(); ++index) {
    if (!is_named[index]) continue;
    const Protein& protein = database.protein(index);
    text.clear();
    append(text, "\t\t\t<ProteinHit id=\"PH_", index, "\" accession=\"", Markup{protein.accession},
           R"(" score="0" sequence=")", database.sequence(index), "\">\n");
    appendParameter(text, "string", "target_decoy",
                    targetDecoy(!protein.is_decoy, protein.is_decoy));
    if (!protein.description.empty())
      appendParameter(text, "string", "Description", Markup{protein.description});
    if (protein.is_contaminant) appendParameter(text, "int", "contaminant", 1);
    text += "\t\t\t</ProteinHit>\n";
    file.write(text);
  }
}

}  // namespace

void writeIdXmlStart(const IdXmlRun& run, std::size_t input, const std::vector<bool>& is_named,
                     OutputFile& file) {
  file.write(idXmlHeader(run));
  writeProteinHits(run.space.database, is_named, file);
  file.write(concat("\t\t\t<UserParam type=\"stringList\" name=\"spectra_data\" value=\"[",
                    Markup{asListItem(run.job.shownPath(run.job.spectra_paths[input]))},
                    "]\"/>\n\t\t</ProteinIdentification>\n"));
}

void appendSpectrumParameters(std::string& text, const SpectrumHeader& spectrum) {
  if (!spectrum.scan.empty()) appendParameter(text, "string", "scan", Markup{spectrum.scan});
  if (!spectrum.title.empty()) appendParameter(text, "string", "title", Markup{spectrum.title});
  if (spectrum.precursor_number > 0)
    appendParameter(text, "int", "precursor_number", spectrum.precursor_number + 1);
  forEachMobility(spectrum, [&](std::string_view name, std::optional<double> value) {
    if (value) appendParameter(text, "float", name, *value);
  });
}

bool appendEvidence(std::string& text, std::span<const Evidence> evidence, std::size_t length,
                    const ProteinDatabase& database) {
  text += " aa_before=\"";
  appendJoined(text, evidence, " ", residueBefore);
  text += "\" aa_after=\"";
  appendJoined(text, evidence, " ", residueAfter);
  text += "\" start=\"";
  appendJoined(text, evidence, " ", &Evidence::start);
  text += "\" end=\"";
  appendJoined(text, evidence, " ", [&](const Evidence& at) { return at.start + length - 1; });
  text += "\" protein_refs=\"PH_";
  const std::size_t first_protein = database.firstWithAccessionOf(evidence.front().protein);
  bool is_unique = true;
  appendJoined(text, evidence, " PH_", [&](const Evidence& at) {
    const std::size_t protein = database.firstWithAccessionOf(at.protein);
    is_unique = is_unique && protein == first_protein;
    return protein;
  });
  text += '"';
  return is_unique;
}

}  // namespace prefilter
