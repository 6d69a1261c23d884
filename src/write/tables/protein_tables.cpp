#include "write/tables/protein_tables.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "base/list_item.h"
#include "matches/notation.h"
#include "search/rank/features.h"
#include "write/tables/cells.h"

namespace prefilter {
namespace {

/// Each once. Those that spell the peptide so come first.
std::vector<std::size_t> proteinsOf(const FoundPeptide& peptide, std::string_view spelling,
                                    const ProteinDatabase& database) {
  std::vector<std::size_t> proteins;
  std::vector<std::size_t> others;
  const std::span evidence(peptide.evidence);
  for (auto begin = evidence.begin(); begin != evidence.end();) {
    const auto end = std::find_if(begin, evidence.end(),
                                  [&](const Evidence& at) { return at.protein != begin->protein; });
    const bool spells_so = std::any_of(begin, end, [&](const Evidence& at) {
      return peptide.spellingAt(at, database) == spelling;
    });
    (spells_so ? proteins : others).push_back(begin->protein);
    begin = end;
  }
  proteins.insert(proteins.end(), others.begin(), others.end());
  return proteins;
}

std::string accessions(std::span<const std::size_t> proteins, const ProteinDatabase& database) {
  return joined(proteins, ";",
                [&](std::size_t protein) { return ListItem{database.protein(protein).accession}; });
}

using FoundRow = std::vector<FoundTable::Value>;

constexpr FoundTable::Value kTextColumn = std::string_view();
constexpr FoundTable::Value kIntColumn = 0;
constexpr FoundTable::Value kFloatColumn = std::optional<float>();

FoundTable withSpectraColumns(FoundTable table, const Finished& search) {
  table.columns.emplace_back("spectra", kIntColumn);
  for (const std::string& path : search.job.shownSpectraPaths())
    table.columns.emplace_back("spectra:" + path, kIntColumn);
  return table;
}

FoundRow withSpectra(FoundRow row, const SpectraByInput& spectra, const Finished& search) {
  const std::size_t total = row.size();
  row.resize(total + 1 + search.job.spectra_paths.size(), 0);
  for (const auto& [input, count] : spectra) {
    std::get<int>(row[total]) += static_cast<int>(count);
    row[total + 1 + input] = static_cast<int>(count);
  }
  return row;
}

std::optional<float> rateCell(float rate, const Finished& search) {
  return onlyIf(search.summary.identified.has_value(), rate);
}

void forEachPeptideRow(const Finished& search, const FoundProteins& found,
                       const FoundTable::TakeRow& take) {
  const ProteinDatabase& database = search.space.database;
  std::vector<std::span<const std::size_t>> group_of(found.peptides.size());
  for (const ProteinGroup& group : found.groups) {
    for (const std::size_t peptide : group.peptides) group_of[peptide] = group.proteins;
  }
  const Alphabet& alphabet = search.space.alphabet;
  const std::vector<std::string_view> spellings =
      spellingsOf(found.peptides, found.groups, database);
  for (std::size_t i = 0; i < found.peptides.size(); ++i) {
    const FoundPeptide& peptide = found.peptides[i];
    if (!search.reports(peptide.best->peptide_q_value)) continue;
    Match match = peptide.match;
    match.spelling.residues = spellings[i];
    PeptideDescription description;
    alphabet.spell(match.peptide.symbols, spellings[i], description.sequence);
    take(withSpectra(
        {description.sequence, spellings[i], proForma(match, description),
         std::optional(peptide.best->score), rateCell(peptide.best->peptide_q_value, search),
         rateCell(peptide.best->pep, search), peptide.best->is_decoy ? 1 : 0,
         isContaminant(peptide.evidence, database) ? 1 : 0,
         accessions(proteinsOf(peptide, spellings[i], database), database),
         accessions(group_of[i], database), siteProbabilities(match, alphabet),
         peptide.best->is_shifted ? 1 : 0},
        peptide.spectra, search));
  }
}

void forEachGroupRow(const Finished& search, const FoundProteins& found,
                     const FoundTable::TakeRow& take) {
  const ProteinDatabase& database = search.space.database;
  for (const ProteinGroup& group : found.groups) {
    if (!search.reports(group.best.q_value)) continue;
    const bool is_contaminant = std::ranges::any_of(group.proteins, [&](std::size_t protein) {
      return database.protein(protein).is_contaminant;
    });
    take(withSpectra(
        {accessions(group.proteins, database), database.protein(group.proteins.front()).description,
         std::optional(group.best.score), rateCell(group.best.q_value, search),
         group.best.is_decoy ? 1 : 0, is_contaminant ? 1 : 0, static_cast<int>(group.sequences),
         static_cast<int>(group.unique_sequences),
         std::optional(FeatureSet::rounded(found.coverageOf(group, database), 1e3))},
        found.spectraOf(group), search));
  }
}

void writeFoundTable(const FoundTable& table, OutputFile& file) {
  file.write(headerOf(table));
  table.for_each_row([&](std::span<const FoundTable::Value> row) {
    std::string text;
    for (const FoundTable::Value& cell : row)
      std::visit([&](const auto& value) { appendCell(text, value); }, cell);
    endRow(text);
    file.write(text);
  });
}

}  // namespace

FoundTable peptideTable(const Finished& search, const FoundProteins& found) {
  return withSpectraColumns(
      {{{"peptide", kTextColumn},
        {"unmodified_peptide", kTextColumn},
        {"proforma", kTextColumn},
        {"score", kFloatColumn},
        {"q_value", kFloatColumn},
        {"pep", kFloatColumn},
        {"decoy", kIntColumn},
        {"contaminant", kIntColumn},
        {"proteins", kTextColumn},
        {"protein_group", kTextColumn},
        {"site_probabilities", kTextColumn},
        {"shifted", kIntColumn}},
       [&](const FoundTable::TakeRow& take) { forEachPeptideRow(search, found, take); }},
      search);
}

FoundTable proteinTable(const Finished& search, const FoundProteins& found) {
  return withSpectraColumns(
      {{{"proteins", kTextColumn},
        {"description", kTextColumn},
        {"score", kFloatColumn},
        {"q_value", kFloatColumn},
        {"decoy", kIntColumn},
        {"contaminant", kIntColumn},
        {"peptides", kIntColumn},
        {"unique_peptides", kIntColumn},
        {"coverage", kFloatColumn}},
       [&](const FoundTable::TakeRow& take) { forEachGroupRow(search, found, take); }},
      search);
}

void writePeptideTable(const FinishedSearch& search, OutputFile& file) {
  writeFoundTable(peptideTable(search, *search.proteins), file);
}

void writeProteinTable(const FinishedSearch& search, OutputFile& file) {
  writeFoundTable(proteinTable(search, *search.proteins), file);
}

}  // namespace prefilter
