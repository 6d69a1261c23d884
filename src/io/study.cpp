#include "io/study.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "base/list_item.h"
#include "identify/rank/features.h"
#include "identify/results/notation.h"
#include "io/cells.h"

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

}  // namespace

Study::Study(const FinishedSearch& search, float highest_q_value)
    : search_(search),
      database_(search.space.database),
      peptides_(listPeptides(search.store, search.summary, highest_q_value)),
      groups_(inferProteins(peptides_, search.space)) {}

std::size_t Study::identifiedGroups() const {
  return std::ranges::count_if(groups_, &FirstHit::isIdentified, &ProteinGroup::best);
}

std::vector<StudyCounts> Study::countsByInput() const {
  std::vector<StudyCounts> counts(search_.store.finishedInputs());
  for (const FoundPeptide& peptide : peptides_) {
    if (peptide.best->is_decoy) continue;
    for (const auto& [input, spectra] : peptide.spectra) {
      counts[input].spectra += spectra;
      counts[input].peptides += peptide.best->peptide_q_value <= kUsualFdr ? 1 : 0;
    }
  }
  for (const ProteinGroup& group : groups_) {
    if (!group.best.isIdentified()) continue;
    for (const auto& [input, spectra] : spectraOf(group)) ++counts[input].protein_groups;
  }
  return counts;
}

void Study::writePeptideTable(OutputFile& file) const {
  std::vector<std::span<const std::size_t>> group_of(peptides_.size());
  for (const ProteinGroup& group : groups_) {
    for (const std::size_t peptide : group.peptides) group_of[peptide] = group.proteins;
  }
  file.write(
      "peptide\tunmodified_peptide\tproforma\tscore\tq_value\tpep\tdecoy\tcontaminant\tproteins\t"
      "protein_group\tsite_probabilities\tshifted\t" +
      spectraHeader());
  const Alphabet& alphabet = search_.space.alphabet;
  const std::vector<std::string_view> spellings = spellingsOf(peptides_, groups_, database_);
  for (std::size_t i = 0; i < peptides_.size(); ++i) {
    const FoundPeptide& peptide = peptides_[i];
    Match match = peptide.match;
    match.spelling.residues = spellings[i];
    PeptideDescription description;
    alphabet.spell(match.peptide.symbols, spellings[i], description.sequence);
    std::string row;
    appendCells(row, description.sequence, spellings[i], proForma(match, description),
                peptide.best->score);
    appendRate(row, peptide.best->peptide_q_value);
    appendRate(row, peptide.best->pep);
    appendCells(row, peptide.best->is_decoy ? 1 : 0,
                isContaminant(peptide.evidence, database_) ? 1 : 0,
                accessions(proteinsOf(peptide, spellings[i], database_)), accessions(group_of[i]),
                siteProbabilities(match, alphabet), peptide.best->is_shifted ? 1 : 0);
    appendSpectra(row, peptide.spectra);
    file.write(row);
  }
}

void Study::writeProteinTable(OutputFile& file) const {
  file.write(
      "proteins\tdescription\tscore\tq_value\tdecoy\tcontaminant\tpeptides\tunique_peptides\t"
      "coverage\t" +
      spectraHeader());
  for (const ProteinGroup& group : groups_) {
    const bool is_contaminant = std::ranges::any_of(group.proteins, [&](std::size_t protein) {
      return database_.protein(protein).is_contaminant;
    });
    std::string row;
    appendCells(row, accessions(group.proteins),
                database_.protein(group.proteins.front()).description, group.best.score);
    appendRate(row, group.best.q_value);
    appendCells(row, group.best.is_decoy ? 1 : 0, is_contaminant ? 1 : 0, group.sequences,
                group.unique_sequences, coverageOf(group));
    appendSpectra(row, spectraOf(group));
    file.write(row);
  }
}

SpectraByInput Study::spectraOf(const ProteinGroup& group) const {
  SpectraByInput sums;
  for (const std::size_t peptide : group.peptides) {
    for (const auto& [input, spectra] : peptides_[peptide].spectra) sums[input] += spectra;
  }
  return sums;
}

float Study::coverageOf(const ProteinGroup& group) const {
  const std::size_t protein = group.proteins.front();
  std::vector<bool> is_covered(database_.sequence(protein).size());
  for (const std::size_t index : group.peptides) {
    const FoundPeptide& peptide = peptides_[index];
    for (const Evidence& at : peptide.evidence) {
      if (at.protein != protein) continue;
      for (std::size_t i = 0; i < peptide.match.peptide.length(); ++i)
        is_covered[at.start + i] = true;
    }
  }
  const auto covered = static_cast<double>(std::count(is_covered.begin(), is_covered.end(), true));
  return FeatureSet::rounded(covered / std::max(1.0, static_cast<double>(is_covered.size())), 1e3);
}

std::string Study::accessions(std::span<const std::size_t> proteins) const {
  std::string list;
  appendJoined(list, proteins, ";",
               [&](std::size_t protein) { return ListItem{database_.protein(protein).accession}; });
  return list;
}

std::string Study::spectraHeader() const {
  std::string header = "spectra\t";
  for (const std::string& path : search_.job.shownSpectraPaths()) {
    appendCell(header, "spectra:" + path);
  }
  endRow(header);
  return header;
}

void Study::appendRate(std::string& row, float rate) const {
  appendCell(row, onlyIf(search_.summary.identified.has_value(), rate));
}

void Study::appendSpectra(std::string& row, const SpectraByInput& spectra) const {
  std::vector<std::size_t> cells(1 + search_.store.finishedInputs());
  for (const auto& [input, count] : spectra) {
    cells.front() += count;
    cells[1 + input] = count;
  }
  for (const std::size_t count : cells) appendCell(row, count);
  endRow(row);
}

}  // namespace prefilter
