#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "identify/rank/features.h"
#include "io/escaping.h"
#include "io/match_writer.h"
#include "io/output_file.h"

namespace prefilter {

namespace {

/// A table that is one file for all inputs.
class TableWriter : public MatchWriter {
 public:
  void write(std::string_view text) final { file_.write(text); }
  void commit() final { file_.commit(); }

 protected:
  TableWriter(const std::string& path, const ProteinDatabase& database)
      : database_(database), file_(path) {}

  [[nodiscard]] const std::string& accession(std::size_t protein) const {
    return database_.protein(protein).accession;
  }

 private:
  const ProteinDatabase& database_;
  OutputFile file_;
};

class TsvWriter final : public TableWriter {
 public:
  TsvWriter(const std::string& path, const ProteinDatabase& database);
  void format(const SpectrumMatches& result, std::string& text) override;
};

TsvWriter::TsvWriter(const std::string& path, const ProteinDatabase& database)
    : TableWriter(path, database) {
  write(
      "file\tnative_id\trank\tpeptide\tcharge\tscore\tdecoy\tproteins\t"
      "unmodified_peptide\tretention_time\tprecursor_mz\tmass_difference\tisotope_error\n");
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
      append(proteins, proteins.empty() ? "" : ";", accession(protein));
    });
    append(text, name, '\t', i + 1, '\t', peptide.sequence, '\t', match.precursor.charge, '\t',
           static_cast<float>(match.score), '\t', match.spelling.is_decoy ? '1' : '0', '\t',
           Cell{proteins}, '\t', match.spelling.residues, '\t', time, '\t', mz, '\t');
    if (spectrum.hasPrecursor()) append(text, static_cast<float>(match.precursor.mass_difference));
    append(text, '\t', match.precursor.isotope_error, '\n');
  }
}

class PinWriter final : public TableWriter {
 public:
  PinWriter(const std::string& path, const Settings& settings, const ProteinDatabase& database);
  void format(const SpectrumMatches& result, std::string& text) override;

 private:
  FeatureSet features_;
};

// A linear model cannot learn from the charge as one number. The last column also takes all above.
constexpr int kChargeColumns = 4;

/// From OpenMS's ".(Acetyl)PEM(Oxidation)K" to Percolator's "R.n[Acetyl]PEM[Oxidation]K.A".
void appendPeptide(std::string& text, const PeptideDescription& peptide) {
  const auto flank = [](char residue) { return residue == kChainEnd ? '-' : residue; };
  append(text, flank(peptide.evidence.front().before), '.');
  int depth = 0;
  for (const char& c : peptide.sequence) {
    if (c == '(') {
      text += depth++ == 0 ? '[' : c;
    } else if (c == ')') {
      text += --depth == 0 ? ']' : c;
    } else if (c == '.' && depth == 0) {
      text += &c == peptide.sequence.data() ? 'n' : 'c';
    } else {
      text += c;
    }
  }
  append(text, '.', flank(peptide.evidence.front().after));
}

PinWriter::PinWriter(const std::string& path, const Settings& settings,
                     const ProteinDatabase& database)
    : TableWriter(path, database), features_(settings) {
  std::string header = "SpecId\tLabel\tScanNr\tExpMass\tCalcMass\tscore\tlength";
  for (int charge = 1; charge <= kChargeColumns; ++charge) append(header, "\tcharge_", charge);
  for (const std::string_view name : features_.names()) append(header, '\t', name);
  write(header + "\tPeptide\tProteins\n");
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
    peptide.forEachProtein(
        [&](std::size_t protein) { append(text, '\t', Cell{accession(protein)}); });
    text += '\n';
  }
}

}  // namespace

std::unique_ptr<MatchWriter> makeTsvWriter(const std::string& path,
                                           const ProteinDatabase& database) {
  return std::make_unique<TsvWriter>(path, database);
}

std::unique_ptr<MatchWriter> makePinWriter(const std::string& path, const Settings& settings,
                                           const ProteinDatabase& database) {
  return std::make_unique<PinWriter>(path, settings, database);
}

}  // namespace prefilter
