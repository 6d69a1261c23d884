#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstddef>
#include <mutex>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/version.h"
#include "identify/rank/features.h"
#include "io/escaping.h"
#include "io/match_writer.h"
#include "io/output_file.h"

namespace prefilter {
namespace {

constexpr std::string_view kScoreName = "PeptidePrefilter:score";

/// What an idXML says about the run that made it.
struct RunDescription {
  const Settings& settings;
  const SearchSpace& space;
  std::string database_path;
  std::string date;
  /// The charges that were searched: those to try, and any others that spectra state.
  int min_charge = settings.precursor.min_charge;
  int max_charge = settings.precursor.max_charge;
};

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
  add("string", "decoy_string_position", run.space.decoys.tag_is_suffix ? "suffix" : "prefix");
  add("string", "decoys_generated", truth(run.space.decoys.generated));
}

void addSearchParameters(std::string& xml, const RunDescription& run) {
  const Settings& settings = run.settings;
  std::string enzyme = settings.chemistry.enzyme;
  std::ranges::transform(enzyme, enzyme.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const Tolerance precursor = settings.precursor.tolerance;
  const Tolerance fragment = settings.fragment.tolerance;
  append(xml, "\t<SearchParameters id=\"SP_0\" db=\"", Markup{run.database_path},
         R"(" db_version="" taxonomy="" mass_type="monoisotopic" charges=")", run.min_charge, ':',
         run.max_charge, "\" enzyme=\"", Markup{enzyme}, "\" missed_cleavages=\"",
         settings.digestion.missed_cleavages, "\" precursor_peak_tolerance=\"", precursor.value,
         "\" precursor_peak_tolerance_ppm=\"", truth(precursor.in_ppm), "\" peak_mass_tolerance=\"",
         fragment.value, "\" peak_mass_tolerance_ppm=\"", truth(fragment.in_ppm), "\">\n");
  for (const std::string& name : settings.chemistry.fixed_modifications) {
    append(xml, "\t\t<FixedModification name=\"", Markup{name}, "\"/>\n");
  }
  for (const std::string& name : settings.chemistry.variable_modifications) {
    append(xml, "\t\t<VariableModification name=\"", Markup{name}, "\"/>\n");
  }
  addParameter(xml, "string", "EnzymeTermSpecificity",
               kSpecificities.nameOf(settings.digestion.specificity));
  // PercolatorAdapter uses the parameters of each hit that are named here.
  std::string features = "score";
  for (const std::string_view name : FeatureSet(settings).names()) append(features, ',', name);
  addParameter(xml, "string", "extra_features", features);
  addOwnParameters(xml, run);
  xml += "\t</SearchParameters>\n";
}

/// The start of an idXML: the search parameters, and the run up to its first ProteinHit.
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

class IdXmlWriter final : public MatchWriter {
 public:
  IdXmlWriter(const Job& job, const Settings& settings, const SearchSpace& space);

  void format(const SpectrumMatches& result, std::string& text) override;
  void write(std::string_view text) override { hits_.write(text); }
  void endInput() override;
  void commit(const Summary& summary) override;

 private:
  /// What stands before a file's hits, but is known only after the last of them.
  struct FinishedInput {
    RunDescription run;
    std::vector<bool> is_referenced;
    std::uint64_t end_of_hits;
  };

  void formatMatch(const Match& match, const PeptideDescription& peptide, bool is_first,
                   std::string& text);
  void noteCharges(const SpectrumHeader& spectrum);
  void writeProteins(const std::vector<bool>& is_referenced, OutputFile& file) const;

  const Job& job_;
  RunDescription run_;
  std::mutex charges_mutex_;
  FeatureSet features_{run_.settings};
  const ProteinDatabase& database_ = run_.space.database;
  bool has_decoys_ = database_.decoyCount() > 0;
  /// By the first protein of each accession, since an idXML may list an accession only once.
  std::vector<std::atomic<bool>> is_referenced_;
  /// Those of all inputs, so that any number of them needs one open file.
  PendingText hits_;
  std::vector<FinishedInput> finished_;
};

std::string_view targetDecoy(bool in_target, bool in_decoy) {
  if (!in_decoy) return "target";
  return in_target ? "target+decoy" : "decoy";
}

template <typename Value>
void appendParameter(std::string& text, std::string_view type, std::string_view name,
                     const Value& value) {
  append(text, "\t\t\t\t<UserParam type=\"", type, "\" name=\"", name, "\" value=\"", value,
         "\"/>\n");
}

/// Commas part the items of a list. This is OpenMS's sign for one within an item.
std::string asListItem(std::string_view text) {
  std::string item;
  for (const char& c : text) item += c == ',' ? "\\|" : std::string_view(&c, 1);
  return item;
}

void formatRates(const FirstHit& hit, std::string& text) {
  appendParameter(text, "float", "q_value", hit.q_value);
  appendParameter(text, "float", "pep", hit.pep);
  appendParameter(text, "float", "peptide_q_value", hit.peptide_q_value);
}

IdXmlWriter::IdXmlWriter(const Job& job, const Settings& settings, const SearchSpace& space)
    : job_(job),
      run_{settings, space, job.shownPath(job.database_path), job.shownDate()},
      is_referenced_(database_.size()),
      hits_(job.idxml_paths.front(), formatRates) {}

void IdXmlWriter::format(const SpectrumMatches& result, std::string& text) {
  const SpectrumHeader& spectrum = result.spectrum;
  noteCharges(spectrum);
  append(text, "\t\t<PeptideIdentification score_type=\"", kScoreName,
         R"(" higher_score_better="true" significance_threshold="0")");
  if (spectrum.hasPrecursor()) append(text, " MZ=\"", spectrum.precursor_mz, '"');
  if (spectrum.retention_time >= 0) append(text, " RT=\"", spectrum.retention_time, '"');
  append(text, " spectrum_reference=\"", Markup{spectrum.native_id}, "\">\n");
  for (std::size_t i = 0; i < result.matches.size(); ++i) {
    formatMatch(result.matches[i], result.peptides[i], i == 0, text);
  }
  text += "\t\t</PeptideIdentification>\n";
}

void IdXmlWriter::formatMatch(const Match& match, const PeptideDescription& peptide, bool is_first,
                              std::string& text) {
  append(text, "\t\t\t<PeptideHit score=\"", static_cast<float>(match.score), "\" sequence=\"",
         Markup{peptide.sequence}, "\" charge=\"", match.precursor.charge, "\" aa_before=\"");
  appendJoined(text, peptide.evidence, " ",
               [](const Evidence& at) { return at.before == kChainEnd ? '[' : at.before; });
  text += "\" aa_after=\"";
  appendJoined(text, peptide.evidence, " ",
               [](const Evidence& at) { return at.after == kChainEnd ? ']' : at.after; });
  text += "\" start=\"";
  appendJoined(text, peptide.evidence, " ", [](const Evidence& at) { return at.start; });
  text += "\" end=\"";
  appendJoined(text, peptide.evidence, " ",
               [&](const Evidence& at) { return at.start + match.peptide.length() - 1; });
  text += "\" protein_refs=\"PH_";

  const std::size_t first_protein =
      database_.firstWithAccessionOf(peptide.evidence.front().protein);
  bool is_unique = true;
  appendJoined(text, peptide.evidence, " PH_", [&](const Evidence& at) {
    const std::size_t protein = database_.firstWithAccessionOf(at.protein);
    is_unique = is_unique && protein == first_protein;
    // Writing only once keeps the cache line shared between the threads.
    if (!is_referenced_[protein]) is_referenced_[protein] = true;
    return protein;
  });
  text += "\">\n";

  appendParameter(text, "string", "target_decoy",
                  targetDecoy(!match.spelling.is_decoy, peptide.in_decoy));
  appendParameter(text, "string", "protein_references", is_unique ? "unique" : "non-unique");
  if (is_first && has_decoys_) text += PendingText::kRatesMark;
  appendParameter(text, "string", "proforma", Markup{proForma(match, peptide)});
  if (match.shift_site) appendParameter(text, "int", "shift_site", *match.shift_site + 1);
  if (match.site_probability) {
    appendParameter(text, "float", "shift_site_probability", *match.site_probability);
  }
  // Features are half of the file, so they share one line.
  text += "\t\t\t\t";
  features_.forEach(match, [&]<typename Value>(std::string_view name, Value value) {
    constexpr std::string_view kStart = std::is_integral_v<Value>
                                            ? R"(<UserParam type="int" name=")"
                                            : R"(<UserParam type="float" name=")";
    append(text, kStart, name, "\" value=\"", value, "\"/>");
  });
  text += "\n\t\t\t</PeptideHit>\n";
}

void IdXmlWriter::noteCharges(const SpectrumHeader& spectrum) {
  if (spectrum.charges.empty()) return;
  const std::scoped_lock lock(charges_mutex_);
  run_.min_charge = std::min(run_.min_charge, spectrum.charges.front());
  run_.max_charge = std::max(run_.max_charge, spectrum.charges.back());
}

void IdXmlWriter::writeProteins(const std::vector<bool>& is_referenced, OutputFile& file) const {
  std::string text;
  for (std::size_t index = 0; index < database_.size(); ++index) {
    if (!is_referenced[index]) continue;
    const Protein& protein = database_.protein(index);
    text.clear();
    append(text, "\t\t\t<ProteinHit id=\"PH_", index, "\" accession=\"", Markup{protein.accession},
           "\" score=\"0\" sequence=\"\">\n");
    appendParameter(text, "string", "target_decoy",
                    targetDecoy(!protein.is_decoy, protein.is_decoy));
    text += "\t\t\t</ProteinHit>\n";
    file.write(text);
  }
}

void IdXmlWriter::endInput() {
  finished_.push_back({run_, {is_referenced_.begin(), is_referenced_.end()}, hits_.size()});
  std::ranges::fill(is_referenced_, false);
  run_.min_charge = run_.settings.precursor.min_charge;
  run_.max_charge = run_.settings.precursor.max_charge;
}

void IdXmlWriter::commit(const Summary& summary) {
  for (std::size_t i = 0; i < finished_.size(); ++i) {
    OutputFile file(job_.idxml_paths[i]);
    file.write(idXmlHeader(finished_[i].run));
    writeProteins(finished_[i].is_referenced, file);
    file.write(concat("\t\t\t<UserParam type=\"stringList\" name=\"spectra_data\" value=\"[",
                      Markup{asListItem(job_.shownPath(job_.spectra_paths[i]))},
                      "]\"/>\n\t\t</ProteinIdentification>\n"));
    hits_.copyTo(file, finished_[i].end_of_hits, summary.first_hits);
    file.write("\t</IdentificationRun>\n</IdXML>\n");
    file.commit();
  }
}

}  // namespace

std::unique_ptr<MatchWriter> makeIdXmlWriter(const Job& job, const Settings& settings,
                                             const SearchSpace& space) {
  return std::make_unique<IdXmlWriter>(job, settings, space);
}

}  // namespace prefilter
