#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "search/chimeric/rounds.h"
#include "search/rank/features.h"
#include "write/escaping.h"
#include "write/exchange/hit_writers.h"
#include "write/exchange/idxml_parts.h"
#include "write/tables/hit_table.h"

namespace prefilter {
namespace {

/// As OpenMS stores PeptideHit::PeakAnnotation. TOPPView adds the charge to the name.
void appendAnnotations(std::string& text, std::span<const MatchedIon> ions) {
  if (ions.empty()) return;
  appendParameter(text, "fragment_annotation", joined(ions, "|", [](const MatchedIon& ion) {
                    return concat(withDecimals(ion.mz, 5), ',', ion.intensity, ',', ion.charge,
                                  ",\"", ion.name(), '"');
                  }));
}

void appendSites(std::string& text, const Match& match, const Alphabet& alphabet) {
  if (match.shift_site) appendParameter(text, "shift_site", *match.shift_site + 1);
  if (match.site_probability) {
    appendParameter(text, "shift_site_probability", *match.site_probability);
  }
  if (const std::optional<float> least = localizationProbability(match)) {
    appendParameter(text, "site_probabilities", siteProbabilities(match, alphabet));
    appendParameter(text, "localization_probability", *least);
  }
}

void appendFeatures(std::string& text, const Match& match, const FeatureSet& features) {
  // PercolatorAdapter takes this, or else isotope_error, off the spectrum's m/z for this hit and
  // all after it. Percolator would then see several spectra, whose hits do not compete.
  if (match.precursor.isotope_error != 0) appendParameter(text, "IsotopeError", 0);

  features.forEach(match,
                   [&](std::string_view name, auto value) { appendParameter(text, name, value); });
}

void appendPeptideHit(std::string& text, const SpectrumMatches& result, std::size_t index,
                      const FinishedSearch& search, const FeatureSet* features) {
  const Match& match = result.matches[index];
  const PeptideDescription& peptide = result.peptides[index];
  append(text, "<PeptideHit score=\"", static_cast<float>(match.score), "\" sequence=\"",
         Markup{peptide.sequence}, "\" charge=\"", match.precursor.charge, '"');
  const bool is_unique =
      appendEvidence(text, peptide.evidence, match.peptide.length(), search.space.database);
  text += '>';
  if (search.settings.reports_fragments) {
    appendAnnotations(text,
                      matchedIons(result.spectrum, match, search.space, search.settings.fragment));
  }
  appendParameter(text, "target_decoy", targetDecoy(!match.spelling.is_decoy, peptide.in_decoy));
  // ProteinInference reads it of first hits.
  if (index == 0) appendParameter(text, "protein_references", is_unique ? "unique" : "non-unique");
  // OpenMS keeps the rank here from 3.5 on, and counts it from 0.
  if (index > 0) appendParameter(text, "rank", index);
  if (const FirstHit* const rates = result.errorRatesOf(index)) {
    appendParameter(text, "q_value", rates->q_value);
    appendParameter(text, "pep", rates->pep);
    appendParameter(text, "peptide_q_value", rates->peptide_q_value);
  } else if (result.has_error_rates) {
    // Epifany and ProteomicsLFQ need it of every hit.
    appendParameter(text, "pep", 1.0F);
  }
  // OpenMS's notation has no place for a shift.
  if (index == 0 || match.shift != 0) appendParameter(text, "proforma", proForma(match, peptide));
  appendSites(text, match, search.space.alphabet);
  if (match.precursor.is_further) appendParameter(text, "coisolated", 1);
  forEachEnvelopeCell(result.spectrum, match,
                      [&](std::string_view name, std::optional<float> value) {
                        if (value && index == 0) appendParameter(text, name, *value);
                      });
  if (isContaminant(peptide.evidence, search.space.database))
    appendParameter(text, "contaminant", 1);
  if (features != nullptr) appendFeatures(text, match, *features);
  text += "</PeptideHit>\n";
}

}  // namespace

void writeIdXml(const FinishedSearch& search, std::size_t input, OutputFile& file) {
  const FeatureSet features(search.settings);
  // PercolatorAdapter uses the parameters of each hit that are named here.
  std::string names = "score";
  for (const std::string_view name : features.names()) append(names, ',', name);
  std::set<int> charges;
  for (const auto& finished : search.matches.inputs().first(search.matches.finishedInputs()))
    charges.insert(finished.stated_charges.begin(), finished.stated_charges.end());
  // A rescorer needs the hits that -report:fdr leaves out, so nothing reads the others' features.
  const bool has_features = !search.isFiltered() || search.settings.reports_features;
  LabelledTexts parameters;
  if (has_features) parameters.emplace_back("extra_features", names);
  writeIdXmlStart(search, input, charges, parameters, namedProteins(search, input), file);
  const bool has_reporters = mayHaveReporterIons(search.space.chemistry);
  search.writeSpectra(input, file, [&](const SpectrumMatches& result, std::string& text) {
    // OpenMS 3's IDMapper gives reporter ions to the last hit that refers to their spectrum.
    const bool hides_reference = has_reporters && result.first_hit.is_further;
    SpectrumHeader place;
    place.precursor_mz = result.spectrum.precursor_mz;
    place.retention_time = result.spectrum.retention_time;
    beginIdentification(
        text, "PeptidePrefilter:score",
        hides_reference ? place : static_cast<const SpectrumHeader&>(result.spectrum));
    for (std::size_t i = 0; i < result.matches.size(); ++i)
      appendPeptideHit(text, result, i, search, has_features ? &features : nullptr);
    if (hides_reference) appendParameter(text, "native_id", result.spectrum.native_id);
    endIdentification(text, result.spectrum);
  });
  file.write(kIdXmlEnd);
}

}  // namespace prefilter
