#include "output/idxml_writer.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "output/text.h"

namespace prefilter {
namespace {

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

}  // namespace

IdXmlWriter::IdXmlWriter(const std::string& path, RunDescription run, std::string spectra_path,
                         FeatureSet features, const ProteinDatabase& database)
    : run_(std::move(run)),
      spectra_path_(std::move(spectra_path)),
      features_(std::move(features)),
      database_(database),
      is_referenced_(database.size()),
      file_(path),
      hits_(path) {}

void IdXmlWriter::format(const SpectrumMatches& result, std::string& text) {
  const Spectrum& spectrum = result.spectrum;
  noteCharges(spectrum);
  append(text, "\t\t<PeptideIdentification score_type=\"", kScoreName,
         R"(" higher_score_better="true" significance_threshold="0")");
  if (spectrum.hasPrecursor()) append(text, " MZ=\"", spectrum.precursor_mz, '"');
  if (spectrum.retention_time >= 0) append(text, " RT=\"", spectrum.retention_time, '"');
  append(text, " spectrum_reference=\"", Markup{spectrum.native_id}, "\">\n");
  for (const Match& match : result.matches) formatMatch(match, text);
  text += "\t\t</PeptideIdentification>\n";
}

void IdXmlWriter::formatMatch(const Match& match, std::string& text) {
  append(text, "\t\t\t<PeptideHit score=\"", static_cast<float>(match.score), "\" sequence=\"",
         Markup{match.sequence}, "\" charge=\"", match.precursor.charge, "\" aa_before=\"");
  appendJoined(text, match.evidence, " ",
               [](const Evidence& at) { return at.before == kChainEnd ? '[' : at.before; });
  text += "\" aa_after=\"";
  appendJoined(text, match.evidence, " ",
               [](const Evidence& at) { return at.after == kChainEnd ? ']' : at.after; });
  text += "\" start=\"";
  appendJoined(text, match.evidence, " ", [](const Evidence& at) { return at.start; });
  text += "\" end=\"";
  appendJoined(text, match.evidence, " ",
               [&](const Evidence& at) { return at.start + match.residues.size() - 1; });
  text += "\" protein_refs=\"PH_";

  const std::size_t first_protein = database_.firstWithAccessionOf(match.evidence.front().protein);
  bool is_unique = true;
  appendJoined(text, match.evidence, " PH_", [&](const Evidence& at) {
    const std::size_t protein = database_.firstWithAccessionOf(at.protein);
    is_unique = is_unique && protein == first_protein;
    // Writing only once keeps the cache line shared between the threads.
    if (!is_referenced_[protein]) is_referenced_[protein] = true;
    return protein;
  });
  text += "\">\n";

  appendParameter(text, "string", "target_decoy", targetDecoy(match.in_target, match.in_decoy));
  appendParameter(text, "string", "protein_references", is_unique ? "unique" : "non-unique");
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

void IdXmlWriter::noteCharges(const Spectrum& spectrum) {
  if (spectrum.charges.empty()) return;
  const std::scoped_lock lock(charges_mutex_);
  run_.min_charge = std::min(run_.min_charge, spectrum.charges.front());
  run_.max_charge = std::max(run_.max_charge, spectrum.charges.back());
}

void IdXmlWriter::writeProteins() {
  std::string text;
  for (std::size_t index = 0; index < database_.size(); ++index) {
    if (!is_referenced_[index]) continue;
    const Protein& protein = database_.protein(index);
    text.clear();
    append(text, "\t\t\t<ProteinHit id=\"PH_", index, "\" accession=\"", Markup{protein.accession},
           "\" score=\"0\" sequence=\"\">\n");
    appendParameter(text, "string", "target_decoy",
                    targetDecoy(!protein.is_decoy, protein.is_decoy));
    text += "\t\t\t</ProteinHit>\n";
    file_.write(text);
  }
}

void IdXmlWriter::commit() {
  file_.write(idXmlHeader(run_));
  writeProteins();
  file_.write(concat("\t\t\t<UserParam type=\"stringList\" name=\"spectra_data\" value=\"[",
                     Markup{asListItem(spectra_path_)}, "]\"/>\n\t\t</ProteinIdentification>\n"));
  hits_.copyTo(file_);
  file_.write("\t</IdentificationRun>\n</IdXML>\n");
  file_.commit();
}

}  // namespace prefilter
