#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "identify/rank/features.h"
#include "io/escaping.h"
#include "io/match_writer.h"
#include "io/output_file.h"
#include "io/shift_table.h"

namespace prefilter {

namespace {

void formatRateCells(const FirstHit& hit, std::string& text) {
  append(text, hit.q_value, '\t', hit.pep, '\t', hit.peptide_q_value);
}

class TsvWriter final : public MatchWriter {
 public:
  TsvWriter(const std::string& path, const ProteinDatabase& database)
      : path_(path), database_(database), rows_(path, formatRateCells) {}

  void format(const SpectrumMatches& result, std::string& text) override;
  void write(std::string_view text) override { rows_.write(text); }
  void commit(const Summary& summary) override;

 private:
  std::string path_;
  const ProteinDatabase& database_;
  bool has_decoys_ = database_.decoyCount() > 0;
  PendingText rows_;
};

void TsvWriter::commit(const Summary& summary) {
  OutputFile file(path_);
  file.write(
      "file\tnative_id\trank\tpeptide\tcharge\tscore\tdecoy\tproteins\t"
      "unmodified_peptide\tretention_time\tprecursor_mz\tmass_difference\tisotope_error\t"
      "q_value\tpep\tpeptide_q_value\tproforma\tshift_site\tscan\ttitle\t"
      "shift\tshift_site_probability\n");
  rows_.copyTo(file, rows_.size(), summary.first_hits);
  file.commit();
}

void TsvWriter::format(const SpectrumMatches& result, std::string& text) {
  const SpectrumHeader& spectrum = result.spectrum;
  const std::string name = concat(Cell{result.file}, '\t', Cell{spectrum.native_id});
  const std::string time = spectrum.retention_time >= 0 ? concat(spectrum.retention_time) : "";
  const std::string mz = spectrum.hasPrecursor() ? concat(spectrum.precursor_mz) : "";

  std::string proteins;
  for (std::size_t i = 0; i < result.matches.size(); ++i) {
    const Match& match = result.matches[i];
    const PeptideDescription& peptide = result.peptides[i];
    proteins.clear();
    peptide.forEachProtein([&](std::size_t protein) {
      append(proteins, proteins.empty() ? "" : ";", database_.protein(protein).accession);
    });
    append(text, name, '\t', i + 1, '\t', peptide.sequence, '\t', match.precursor.charge, '\t',
           static_cast<float>(match.score), '\t', match.spelling.is_decoy ? '1' : '0', '\t',
           Cell{proteins}, '\t', match.spelling.residues, '\t', time, '\t', mz, '\t');
    if (spectrum.hasPrecursor()) append(text, static_cast<float>(match.precursor.mass_difference));
    append(text, '\t', match.precursor.isotope_error, '\t');
    text += i == 0 && has_decoys_ ? std::string_view(&PendingText::kRatesMark, 1) : "\t\t";
    append(text, '\t', proForma(match, peptide), '\t');
    if (match.shift_site) append(text, *match.shift_site + 1);
    append(text, '\t', Cell{spectrum.scan}, '\t', Cell{spectrum.title}, '\t',
           static_cast<float>(match.shift), '\t');
    if (match.site_probability) append(text, *match.site_probability);
    text += '\n';
  }
}

class PinWriter final : public MatchWriter {
 public:
  PinWriter(const std::string& path, const Settings& settings, const ProteinDatabase& database);
  void format(const SpectrumMatches& result, std::string& text) override;
  void write(std::string_view text) override { file_.write(text); }
  void commit(const Summary& /*summary*/) override { file_.commit(); }

 private:
  FeatureSet features_;
  const ProteinDatabase& database_;
  OutputFile file_;
};

// A linear model cannot learn from the charge as one number. The last column also takes all above.
constexpr int kChargeColumns = 4;

/// Appends OpenMS's ".(Acetyl)PEM(Oxidation)K" with square brackets. `other` writes the residues,
/// and the dots of the termini.
template <typename Other>
void appendBracketed(std::string& text, std::string_view sequence, Other other) {
  int depth = 0;
  for (const char& c : sequence) {
    if (c == '(' || c == '[') {
      text += depth++ == 0 ? '[' : c;
    } else if (c == ')' || c == ']') {
      text += --depth == 0 ? ']' : c;
    } else if (depth > 0) {
      text += c;
    } else {
      other(c, &c == sequence.data());
    }
  }
}

/// As Percolator's "R.n[Acetyl]PEM[Oxidation]K.A".
void appendPeptide(std::string& text, const PeptideDescription& peptide) {
  const auto flank = [](char residue) { return residue == kChainEnd ? '-' : residue; };
  append(text, flank(peptide.evidence.front().before), '.');
  appendBracketed(text, peptide.sequence, [&](char c, bool is_first) {
    const char terminus = is_first ? 'n' : 'c';
    text += c == '.' ? terminus : c;
  });
  append(text, '.', flank(peptide.evidence.front().after));
}

PinWriter::PinWriter(const std::string& path, const Settings& settings,
                     const ProteinDatabase& database)
    : features_(settings), database_(database), file_(path) {
  std::string header = "SpecId\tLabel\tScanNr\tExpMass\tCalcMass\tscore\tlength";
  for (int charge = 1; charge <= kChargeColumns; ++charge) append(header, "\tcharge_", charge);
  for (const std::string_view name : features_.names()) append(header, '\t', name);
  file_.write(header + "\tPeptide\tProteins\n");
}

void PinWriter::format(const SpectrumMatches& result, std::string& text) {
  const SpectrumHeader& spectrum = result.spectrum;
  const std::string name = concat(Cell{concat(result.file, ':', spectrum.native_id)});
  for (std::size_t i = 0; i < result.matches.size(); ++i) {
    const Match& match = result.matches[i];
    const PeptideDescription& peptide = result.peptides[i];
    // Hits compete if ScanNr and ExpMass are equal. So the masses are m/z, which is the same at
    // every charge, and the number runs on through all files.
    const int charge = std::max(match.precursor.charge, 1);
    append(text, name, ':', i + 1, '\t', match.spelling.is_decoy ? -1 : 1, '\t', result.number + 1,
           '\t', spectrum.hasPrecursor() ? spectrum.precursor_mz : 0.0, '\t',
           static_cast<float>(toDaltons(match.peptide.mass) / charge + kProtonDaltons), '\t',
           static_cast<float>(match.score), '\t', match.spelling.residues.size());
    for (int column = 1; column <= kChargeColumns; ++column) {
      text += column == std::min(match.precursor.charge, kChargeColumns) ? "\t1" : "\t0";
    }
    features_.forEach(match, [&](std::string_view, auto value) { append(text, '\t', value); });
    text += '\t';
    appendPeptide(text, peptide);
    peptide.forEachProtein([&](std::size_t protein) {
      append(text, '\t', Cell{database_.protein(protein).accession});
    });
    text += '\n';
  }
}

}  // namespace

std::string proForma(const Match& match, const PeptideDescription& peptide) {
  const std::string shift = match.shift == 0 ? "" : concat('[', signedDaltons(match.shift), ']');
  std::string text = shift.empty() || match.shift_site ? "" : shift + '?';
  int residues = 0;
  appendBracketed(text, peptide.sequence, [&](char c, bool is_first) {
    if (c == '.' ? !is_first : residues == 0 && !is_first) text += '-';
    if (c == '.') return;
    text += c;
    if (residues++ == match.shift_site) text += shift;
  });
  return text;
}

std::unique_ptr<MatchWriter> makeTsvWriter(const std::string& path,
                                           const ProteinDatabase& database) {
  return std::make_unique<TsvWriter>(path, database);
}

std::unique_ptr<MatchWriter> makePinWriter(const std::string& path, const Settings& settings,
                                           const ProteinDatabase& database) {
  return std::make_unique<PinWriter>(path, settings, database);
}

}  // namespace prefilter
