#include "output/idxml_header.h"

#include <algorithm>
#include <cctype>

#include "common/version.h"
#include "output/feature_set.h"
#include "output/text.h"

namespace prefilter {
namespace {

std::string_view truth(bool value) { return value ? "true" : "false"; }

void addParameter(std::string& xml, std::string_view type, std::string_view name,
                  std::string_view value) {
  append(xml, "\t\t<UserParam type=\"", type, "\" name=\"", name, "\" value=\"", Markup{value},
         "\"/>\n");
}

template <typename Numbers>
std::string listOf(const Numbers& numbers) {
  std::string list = "[";
  appendJoined(list, numbers, ", ", [](auto number) { return number; });
  return list + "]";
}

void addOwnParameters(std::string& xml, const RunDescription& run) {
  const SearchOptions& options = run.options;
  const auto add = [&](std::string_view type, std::string_view name, const auto& value) {
    addParameter(xml, type, concat(kToolName, ':', name), concat(value));
  };
  std::string ion_types;
  appendJoined(ion_types, options.fragment.ion_types, " ",
               [](IonType type) { return kIonTypes.nameOf(type); });

  add("string", "precursor_mode", kPrecursorModes.nameOf(options.precursor.mode));
  add("intList", "isotopes", listOf(options.precursor.isotope_errors));
  if (options.precursor.mode == PrecursorMode::kOpen) {
    add("float", "open_min", options.precursor.open_min);
    add("float", "open_max", options.precursor.open_max);
  }
  if (options.precursor.mode == PrecursorMode::kIsolation) {
    add("float", "isolation_width", options.precursor.isolation_width);
  }
  if (!options.precursor.mass_offsets.empty()) {
    add("floatList", "mass_offsets", listOf(options.precursor.mass_offsets));
  }
  add("string", "ion_types", ion_types);
  add("string", "ion_types_by_activation", truth(options.fragment.by_activation));
  add("int", "min_size", options.digestion.min_length);
  add("int", "max_size", options.digestion.max_length);
  add("string", "clip_methionine", truth(options.digestion.clip_methionine));
  add("int", "variable_max_per_peptide", options.form_limits.max_variable_modifications);
  add("int", "max_forms_per_peptide", options.form_limits.max_forms);
  add("string", "score_type", kScoreTypes.nameOf(options.score.type));
  add("string", "score_normalized", truth(options.score.normalized));
  add("int", "max_peaks", options.score.max_peaks);
  add("int", "top_hits", options.top_hits);
  add("string", "decoy_string", run.decoys.tag);
  add("string", "decoy_string_position", run.decoys.tag_is_suffix ? "suffix" : "prefix");
  add("string", "decoys_generated", truth(run.decoys.generated));
}

void addSearchParameters(std::string& xml, const RunDescription& run) {
  const SearchOptions& options = run.options;
  std::string enzyme = options.chemistry.enzyme;
  std::ranges::transform(enzyme, enzyme.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const Tolerance precursor = options.precursor.tolerance;
  const Tolerance fragment = options.fragment.tolerance;
  append(xml, "\t<SearchParameters id=\"SP_0\" db=\"", Markup{run.database},
         R"(" db_version="" taxonomy="" mass_type="monoisotopic" charges=")", run.min_charge, ':',
         run.max_charge, "\" enzyme=\"", Markup{enzyme}, "\" missed_cleavages=\"",
         options.digestion.missed_cleavages, "\" precursor_peak_tolerance=\"", precursor.value,
         "\" precursor_peak_tolerance_ppm=\"", truth(precursor.in_ppm), "\" peak_mass_tolerance=\"",
         fragment.value, "\" peak_mass_tolerance_ppm=\"", truth(fragment.in_ppm), "\">\n");
  for (const std::string& name : options.chemistry.fixed_modifications) {
    append(xml, "\t\t<FixedModification name=\"", Markup{name}, "\"/>\n");
  }
  for (const std::string& name : options.chemistry.variable_modifications) {
    append(xml, "\t\t<VariableModification name=\"", Markup{name}, "\"/>\n");
  }
  addParameter(xml, "string", "EnzymeTermSpecificity",
               kSpecificities.nameOf(options.digestion.specificity));
  // PercolatorAdapter uses the parameters of each hit that are named here.
  std::string features = "score";
  for (const std::string_view name : FeatureSet(options).names()) append(features, ',', name);
  addParameter(xml, "string", "extra_features", features);
  addOwnParameters(xml, run);
  xml += "\t</SearchParameters>\n";
}

}  // namespace

std::string idXmlHeader(const RunDescription& run) {
  std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<IdXML version="1.5" xsi:noNamespaceSchemaLocation="https://www.openms.de/xml-schema/IdXML_1_5.xsd" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
)";
  addSearchParameters(xml, run);
  append(xml, "\t<IdentificationRun date=\"", run.date, "\" search_engine=\"", kToolName,
         "\" search_engine_version=\"", kVersion, "\" search_parameters_ref=\"SP_0\">\n",
         "\t\t<ProteinIdentification score_type=\"\" higher_score_better=\"true\" "
         "significance_threshold=\"0\">\n");
  return xml;
}

}  // namespace prefilter
