// pepXML 1.22.
#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "base/mass.h"
#include "base/text.h"
#include "base/version.h"
#include "matches/notation.h"
#include "peptides/chemistry/residues.h"
#include "write/escaping.h"
#include "write/exchange/hit_writers.h"
#include "write/exchange/pepxml_modifications.h"
#include "write/exchange/psi_terms.h"

namespace prefilter {
namespace {

template <typename Value>
std::string namedValue(std::string_view element, std::string_view name, const Value& value) {
  return concat('<', element, " name=\"", name, "\" value=\"", value, "\"/>");
}

/// The rule as residues that it cuts beside, unless the one on the other side is of a set.
std::string specificityElements(const CleavageRule& rule, bool cuts_after) {
  std::map<std::string, std::string> cut_by_exceptions;
  for (const char residue : kStandardResidues) {
    std::string exceptions;
    for (const char other : kStandardResidues) {
      const std::array chain{kChainEnd, cuts_after ? residue : other, cuts_after ? other : residue};
      if (!rule.cutsBefore(&chain.back())) exceptions += other;
    }
    if (exceptions != kStandardResidues) cut_by_exceptions[exceptions] += residue;
  }
  std::string xml;
  for (const auto& [exceptions, cut] : cut_by_exceptions) {
    append(xml, "<specificity sense=\"", cuts_after ? 'C' : 'N', "\" cut=\"", cut, '"');
    append(xml, exceptions.empty() ? "" : " no_cut=\"" + exceptions + '"', "/>");
  }
  return xml;
}

std::string enzymeName(const Settings& settings) {
  if (settings.digestion.specificity == Specificity::kNone) return "nonspecific";
  const ChemistryOptions& chemistry = settings.chemistry;
  return concat(Markup{chemistry.enzyme_rule.empty() ? chemistry.enzyme : chemistry.enzyme_rule});
}

std::string sampleEnzyme(const FinishedSearch& search) {
  std::string rule;
  if (search.settings.digestion.specificity != Specificity::kNone) {
    const CleavageRule& cleavage = search.space.chemistry.cleavage;
    rule = std::ranges::min(
        {specificityElements(cleavage, true), specificityElements(cleavage, false)}, {},
        &std::string::size);
  }
  return concat("<sample_enzyme name=\"", enzymeName(search.settings), "\">", rule,
                "</sample_enzyme>\n");
}

std::string searchSummary(const FinishedSearch& search, const std::string& base_name) {
  const Job& job = search.job;
  const DigestionOptions& digestion = search.settings.digestion;
  std::string xml = concat(
      "<search_summary base_name=\"", Markup{base_name}, "\" search_engine=\"", kToolName,
      "\" search_engine_version=\"", kVersion,
      R"(" precursor_mass_type="monoisotopic" fragment_mass_type="monoisotopic" search_id="1">)",
      "\n<search_database local_path=\"", Markup{fullPathOf(job.database_paths.front(), job)},
      "\" type=\"AA\"/>\n", "<enzymatic_search_constraint enzyme=\"", enzymeName(search.settings),
      "\" max_num_internal_cleavages=\"", digestion.missed_cleavages, "\" min_number_termini=\"",
      static_cast<int>(digestion.specificity), "\"/>\n", declaredModifications(search.space));
  // A summary has room for one database, and OpenMS cannot read a run with two summaries.
  for (std::size_t i = 1; i < job.database_paths.size(); ++i) {
    append(xml,
           namedValue("parameter", concat("search_database_", i + 1),
                      Markup{fullPathOf(job.database_paths[i], job)}),
           '\n');
  }
  for (const auto& [option, value] : job.options)
    append(xml, namedValue("parameter", option, Markup{value}), '\n');
  return xml + "</search_summary>\n";
}

void appendSearchHit(std::string& xml, const SpectrumMatches& result, std::size_t index,
                     const FinishedSearch& search) {
  const Match& match = result.matches[index];
  const PeptideDescription& peptide = result.peptides[index];
  const ProteinDatabase& database = search.space.database;
  std::vector<Evidence> places = peptide.evidence;
  places.erase(std::ranges::unique(places, {}, &Evidence::protein).begin(), places.end());
  const auto placeAttributes = [&](const Evidence& at) {
    return concat(" protein=\"", Markup{database.protein(at.protein).accession},
                  "\" peptide_prev_aa=\"", flankOf(at.before), "\" peptide_next_aa=\"",
                  flankOf(at.after), '"');
  };

  append(xml, "<search_hit hit_rank=\"", index + 1, "\" peptide=\"", match.spelling.residues, '"',
         placeAttributes(places.front()), " num_tot_proteins=\"", places.size(),
         "\" calc_neutral_pep_mass=\"", withDecimals(toDaltons(match.peptide.mass), 6),
         "\" massdiff=\"", withDecimals(match.precursor.measuredDifference(result.spectrum), 6),
         "\" num_missed_cleavages=\"", match.missed_cleavages, "\">");
  for (const Evidence& at : std::span(places).subspan(1))
    append(xml, "<alternative_protein", placeAttributes(at), "/>");
  appendModificationInfo(xml, match, search.space);
  xml += namedValue("search_score", "score", static_cast<float>(match.score));
  if (search.settings.score.isCalibrated())
    xml += namedValue("search_score", "expect", std::pow(10, -match.score));
  if (const FirstHit* const rates = result.errorRatesOf(index)) {
    append(xml, namedValue("search_score", "q_value", rates->q_value),
           namedValue("search_score", "pep", rates->pep),
           namedValue("search_score", "peptide_q_value", rates->peptide_q_value));
  }
  xml += namedValue("parameter", "proforma", Markup{proForma(match, peptide)});
  if (!match.sites.empty())
    xml += namedValue("parameter", "site_probabilities",
                      Markup{siteProbabilities(match, search.space.alphabet)});
  if (!result.spectrum.scan.empty())
    xml += namedValue("parameter", "scan", Markup{result.spectrum.scan});
  if (!result.spectrum.title.empty())
    xml += namedValue("parameter", "title", Markup{result.spectrum.title});
  if (result.spectrum.drift_time)
    xml += namedValue("parameter", "drift_time", *result.spectrum.drift_time);
  if (result.spectrum.precursor_number > 0)
    xml += namedValue("parameter", "precursor_number", result.spectrum.precursor_number + 1);
  if (match.precursor.is_further) xml += namedValue("parameter", "coisolated", 1);
  forEachEnvelopeCell(result.spectrum, match,
                      [&](std::string_view name, std::optional<float> value) {
                        if (value && index == 0) xml += namedValue("parameter", name, *value);
                      });
  xml += "</search_hit>\n";
}

/// Whether scan numbers repeat, as in a file that was merged from several runs.
bool isMerged(const FinishedSearch& search, std::size_t input) {
  ScanRepeats repeats;
  bool is_merged = false;
  search.matches.format(
      input,
      [](const PeptideMatches::Row& row, std::string& bytes) {
        putField<SpectrumHeader>(bytes, row.spectrum);
      },
      [&](std::string_view bytes) {
        forEachRecord<SpectrumHeader>(bytes, [&](const SpectrumHeader& spectrum) {
          if (repeats.add(spectrum) > 0) is_merged = true;
        });
      });
  return is_merged;
}

/// What stands before the scan in a title such as "run.0005.0005.2".
std::optional<std::string_view> runIn(std::string_view title, int scan) {
  constexpr std::size_t kNone = std::string_view::npos;
  for (std::size_t dot = title.find('.', 1); dot != kNone; dot = title.find('.', dot + 1)) {
    const std::size_t end = title.find('.', dot + 1);
    if (end == kNone || toNumber<int>(title.substr(dot + 1, end - dot - 1)) != scan) continue;
    return title.substr(0, dot).substr(title.find_last_of("/\\", dot) + 1);
  }
  return std::nullopt;
}

/// A spectrum_query without its key and its index, which depend on the queries before it.
struct Query {
  std::string run;
  int scan = 0;
  int charge = 0;
  /// Before the second scan of its key, which tell a further peptide from the first.
  std::size_t zeros = 0;
  std::string before_index{};
  std::string after_index{};

  static auto fields(auto& self) {
    return std::tie(self.run, self.scan, self.charge, self.zeros, self.before_index,
                    self.after_index);
  }
};

/// Numbers the queries of an input, and gives each its own key, RUN.SCAN.SCAN.CHARGE, since readers
/// join by it.
class QueryList {
 public:
  void appendNext(std::string& xml, const Query& query) {
    append(xml, "<spectrum_query spectrum=\"", keyOf(query), '"', query.before_index, " index=\"",
           ++size_, '"', query.after_index);
  }

 private:
  /// If the key is taken, the run's name gets _2, _3 and so on.
  std::string keyOf(const Query& query) {
    for (std::string run = query.run;;) {
      std::string key = concat(Markup{run}, '.', query.scan, '.', std::string(query.zeros, '0'),
                               query.scan, '.', query.charge);
      const int uses = ++uses_by_hash_[std::hash<std::string>{}(key)];
      if (uses == 1) return key;
      append(run, '_', uses);
    }
  }

  std::size_t size_ = 0;
  std::unordered_map<std::size_t, int> uses_by_hash_;
};

/// A query has one charge, so a spectrum whose hits differ in theirs becomes several.
void putQueries(std::string& bytes, const SpectrumMatches& result, const FinishedSearch& search,
                std::string_view run) {
  const SpectrumHeader& spectrum = result.spectrum;
  std::vector<int> charges;
  for (std::size_t first = 0; first < result.matches.size(); ++first) {
    const int charge = result.matches[first].precursor.charge;
    if (std::ranges::count(charges, charge) > 0) continue;
    charges.push_back(charge);
    const double daltons =
        spectrum.hasPrecursor() ? (spectrum.precursor_mz - kProtonDaltons) * charge : 0;
    Query query{std::string(run), scanNumberOf(spectrum), charge};
    if (result.first_hit.is_further) query.zeros = spectrum.precursor_number;
    append(query.before_index, " spectrumNativeID=\"", Markup{spectrum.native_id},
           "\" start_scan=\"", query.scan, "\" end_scan=\"", query.scan,
           "\" precursor_neutral_mass=\"", withDecimals(daltons, 6), "\" assumed_charge=\"", charge,
           '"');
    std::string& xml = query.after_index;
    if (spectrum.retention_time >= 0)
      append(xml, " retention_time_sec=\"", spectrum.retention_time, '"');
    // The schema has no place for 1/K0. This is MSFragger's, where other programs look for it.
    if (spectrum.inverse_mobility) append(xml, " ion_mobility=\"", *spectrum.inverse_mobility, '"');
    if (spectrum.faims_voltage)
      append(xml, " compensation_voltage=\"", *spectrum.faims_voltage, '"');
    xml += "><search_result>\n";
    for (std::size_t i = first; i < result.matches.size(); ++i) {
      if (result.matches[i].precursor.charge == charge) appendSearchHit(xml, result, i, search);
    }
    xml += "</search_result></spectrum_query>\n";
    putField(bytes, query);
  }
}

void writeQueries(const FinishedSearch& search, std::size_t input, std::string_view run,
                  OutputFile& file) {
  const bool is_merged = isMerged(search, input);
  const auto format = [&](const SpectrumMatches& result, std::string& bytes) {
    const SpectrumHeader& spectrum = result.spectrum;
    putQueries(bytes, result, search,
               is_merged ? runIn(spectrum.title, scanNumberOf(spectrum)).value_or(run) : run);
  };
  QueryList queries;
  std::string xml;
  search.formatReported(input, format, [&](std::string_view bytes) {
    xml.clear();
    forEachRecord<Query>(bytes, [&](const Query& query) { queries.appendNext(xml, query); });
    file.write(xml);
  });
}

}  // namespace

void writePepXml(const FinishedSearch& search, std::size_t input, OutputFile& file) {
  const Job& job = search.job;
  std::filesystem::path spectra = job.shownPath(job.spectra_paths[input]);
  constexpr std::array kPackedEndings{".gz", ".bz2", ".xz", ".zst", ".zip"};
  if (std::ranges::count(kPackedEndings, spectra.extension()) > 0) spectra.replace_extension();
  const std::string extension = spectra.extension();
  const std::string base_name = spectra.replace_extension();
  file.write(concat(R"(<?xml version="1.0" encoding="UTF-8"?>
<msms_pipeline_analysis xmlns="http://regis-web.systemsbiology.net/pepXML" date=")",
                    job.shownDate(), "\" summary_xml=\"",
                    Markup{job.shownPath(job.hit_paths[input])},
                    "\">\n<msms_run_summary base_name=\"", Markup{base_name},
                    R"(" raw_data_type="raw" raw_data=")", Markup{extension}, "\">\n",
                    sampleEnzyme(search), searchSummary(search, base_name)));
  writeQueries(search, input, spectra.filename().native(), file);
  file.write("</msms_run_summary>\n</msms_pipeline_analysis>\n");
}

}  // namespace prefilter
