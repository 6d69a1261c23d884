// mzTab 1.0, as a summary of identifications: a row for each hit and protein.
#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "base/version.h"
#include "matches/notation.h"
#include "write/exchange/hit_writers.h"
#include "write/exchange/psi_terms.h"
#include "write/tables/cells.h"

namespace prefilter {
namespace {

constexpr PsiTerm kMzTabSoftwareTerm{"MS:1000799", "custom unreleased software tool"};
constexpr std::string_view kPsmColumns =
    "\nPSH\tsequence\tPSM_ID\taccession\tunique\tdatabase\tdatabase_version\tsearch_engine\t"
    "search_engine_score[1]\tmodifications\tretention_time\tcharge\texp_mass_to_charge\t"
    "calc_mass_to_charge\tspectra_ref\tpre\tpost\tstart\tend\t"
    "opt_global_cv_MS:1002217_decoy_peptide\topt_global_rank\topt_global_q-value\topt_global_pep\t"
    "opt_global_peptide_q-value\topt_global_proforma\topt_global_site_probabilities\t"
    "opt_global_scan\topt_global_title";

std::string psmHeader() {
  std::string header(kPsmColumns);
  for (const MobilityTerm& mobility : kMobilityTerms)
    append(header, "\topt_global_cv_", mobility.term.accession, '_', mobility.term.name);
  std::ranges::replace(header, ' ', '_');
  return header + '\n';
}

std::string tabParameter(PsiTerm term, std::string_view value = "") {
  return concat("[MS, ", term.accession, ", ", term.name, ", ", value, ']');
}

std::string modificationId(int accession, double daltons) {
  return accession == 0 ? "CHEMMOD:" + signedMass(toMass(daltons)) : concat("UNIMOD:", accession);
}

void appendModificationLines(std::string& text, const Chemistry& chemistry, bool fixed) {
  const std::string_view key = fixed ? "MTD\tfixed_mod[" : "MTD\tvariable_mod[";
  int number = 0;
  for (const Modification& modification : chemistry.modifications) {
    if (modification.fixed != fixed) continue;
    // jmzTab refuses a parameter without a name.
    const std::string title =
        modification.title.empty() ? "unknown modification" : modification.title;
    const std::string_view quote = title.find_first_of(",[]") == std::string::npos ? "" : "\"";
    const std::string id = modificationId(modification.accession, toDaltons(modification.delta));
    const std::string terminus =
        modification.site == Modification::Site::kNTerminus ? "N-term" : "C-term";
    const bool is_anywhere = modification.site == Modification::Site::kResidue;
    const bool names_residue = modification.residue != Modification::kAnyResidue;
    ++number;
    append(text, key, number, "]\t[", id.substr(0, id.find(':')), ", ", id, ", ", quote, title,
           quote, ", ]\n", key, number, "]-site\t",
           names_residue ? concat(modification.residue) : terminus, '\n', key, number,
           "]-position\t",
           is_anywhere ? "Anywhere"
                       : (modification.needs_protein_terminus ? "Protein " : "Any ") + terminus,
           '\n');
  }
  if (number > 0) return;
  append(text, key, "1]\t",
         tabParameter(fixed ? PsiTerm{"MS:1002453", "No fixed modifications searched"}
                            : PsiTerm{"MS:1002454", "No variable modifications searched"}),
         '\n');
}

std::string metadataLines(const FinishedSearch& search, std::size_t input) {
  const std::string& path = search.job.spectra_paths[input];
  const FormatTerms format = formatTermsOf(path);
  std::string text = concat(
      "MTD\tmzTab-version\t1.0.0\nMTD\tmzTab-mode\tSummary\nMTD\tmzTab-type\tIdentification\n",
      "MTD\ttitle\tPeptides of ", Cell{std::filesystem::path(path).filename().string()},
      "\nMTD\tdescription\tThe best candidates of each spectrum, from ", kToolName, ' ', kVersion,
      "\nMTD\tsoftware[1]\t", tabParameter(kMzTabSoftwareTerm, kToolName),
      "\nMTD\tpsm_search_engine_score[1]\t", tabParameter(kEngineScoreTerm), '\n');
  appendModificationLines(text, search.space.chemistry, /*fixed=*/true);
  appendModificationLines(text, search.space.chemistry, /*fixed=*/false);
  return concat(text, "MTD\tms_run[1]-format\t", tabParameter(format.file),
                "\nMTD\tms_run[1]-location\t", urlOf(path, search.job),
                "\nMTD\tms_run[1]-id_format\t", tabParameter(format.native_ids), '\n');
}

/// mzTab has no empty cells.
template <typename... Values>
void appendOrNull(std::string& text, const Values&... values) {
  const auto appendValue = [&](const auto& value) {
    const std::size_t start = text.size();
    appendCell(text, value);
    if (text.size() == start + 1) text.insert(start, "null");
  };
  (appendValue(values), ...);
}

void appendPsmRows(std::string& text, const SpectrumMatches& result, std::size_t index,
                   const FinishedSearch& search, std::span<const std::string> databases) {
  const SpectrumHeader& spectrum = result.spectrum;
  const Match& match = result.matches[index];
  const PeptideDescription& peptide = result.peptides[index];
  const Alphabet& alphabet = search.space.alphabet;
  const std::string modifications =
      joined(modificationsOf(match, alphabet), ",", [](const PlacedModification& one) {
        return concat(one.site ? concat(*one.site) : "null", '-',
                      modificationId(one.accession, one.daltons));
      });
  const FirstHit* const rates = result.errorRatesOf(index);
  const auto rate = [&](float FirstHit::*member) {
    return onlyIf(rates != nullptr, result.first_hit.*member);
  };
  const bool is_unique = peptide.evidence.front().protein == peptide.evidence.back().protein;

  for (const Evidence& at : peptide.evidence) {
    const Protein& protein = search.space.database.protein(at.protein);
    appendOrNull(
        text, "PSM", match.spelling.residues, result.number * search.settings.top_hits + index + 1,
        protein.accession, is_unique ? 1 : 0, databases[protein.file], "",
        tabParameter(kMzTabSoftwareTerm, kToolName), static_cast<float>(match.score), modifications,
        onlyIf(spectrum.retention_time >= 0, spectrum.retention_time), match.precursor.charge,
        onlyIf(spectrum.hasPrecursor(), spectrum.precursor_mz), calculatedMz(match, match.shift),
        "ms_run[1]:" + spectrum.native_id, flankOf(at.before), flankOf(at.after), at.start + 1,
        at.start + match.peptide.length(), match.spelling.is_decoy ? 1 : 0, index + 1,
        rate(&FirstHit::q_value), rate(&FirstHit::pep), rate(&FirstHit::peptide_q_value),
        proForma(match, peptide), siteProbabilities(match, alphabet), spectrum.scan,
        spectrum.title);
    for (const MobilityTerm& mobility : kMobilityTerms)
      appendOrNull(text, spectrum.*mobility.value);
    endRow(text);
  }
}

}  // namespace

void writeMzTab(const FinishedSearch& search, std::size_t input, OutputFile& file) {
  file.write(concat(metadataLines(search, input), psmHeader()));
  const std::vector<std::string> databases = search.job.shownPaths(search.job.database_paths);
  search.writeSpectra(input, file, [&](const SpectrumMatches& result, std::string& text) {
    for (std::size_t i = 0; i < result.matches.size(); ++i)
      appendPsmRows(text, result, i, search, databases);
  });
}

}  // namespace prefilter
