#include "library/small_search.h"

#include <map>
#include <random>
#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "peptides/chemistry/fragments.h"
#include "peptides/peptide_table.h"

namespace prefilter::test {
namespace {

SearchSpace makeSpace(const std::vector<std::string>& proteins, const Settings& settings,
                      const Chemistry& chemistry, const Warn& warn) {
  SearchSpace space{chemistry, Alphabet(chemistry, warn), settings.digestion,
                    settings.modification_limits};
  for (const std::string& sequence : proteins) {
    space.database.add({concat("P", space.database.size()), ""}, sequence);
  }
  space.decoys = provideDecoys(space.database, settings.decoys, chemistry.cleavage,
                               settings.digestion.specificity, settings.threads(), warn);
  return space;
}

}  // namespace

Chemistry smallChemistry(const ChemistryOptions& options) {
  // From A to Z.
  constexpr std::array<double, kLetters> kResidues{
      71.037114,  0,          103.009185, 115.026943, 129.042593, 147.068414, 57.021464,
      137.058912, 113.084064, 113.084064, 128.094963, 113.084064, 131.040485, 114.042927,
      237.147727, 97.052764,  128.058578, 156.101111, 87.032028,  101.047678, 150.953636,
      99.068414,  186.079313, 0,          163.063329, 0};
  constexpr std::array<double, kIonTypeCount> kIonOffsets{-27.994915, 0,         17.026549,
                                                          43.989829,  18.010565, 1.991841};
  Chemistry chemistry;
  std::ranges::transform(kResidues, chemistry.residue_masses.begin(), toMass);
  std::ranges::transform(kIonOffsets, chemistry.ion_offsets.begin(), toMass);
  chemistry.water = toMass(18.010565);
  for (const char second_before : std::string_view("*ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    for (const char after : std::string_view("ABCDEFGHIJKLMNOQRSTUVWXYZ")) {
      for (const char before : {'K', 'R'}) chemistry.cleavage.allow(second_before, before, after);
    }
  }

  using enum Modification::Site;
  const auto entry = [](const char* name, const char* label, Modification::Site site, char residue,
                        double daltons) {
    const bool of_protein = std::string_view(name).find("Protein") != std::string_view::npos;
    return std::pair(name,
                     Modification{name, label, site, residue, of_protein, false, toMass(daltons)});
  };
  const std::map<std::string, Modification> known{
      entry("Acetyl (N-term)", ".(Acetyl)", kNTerminus, 'X', 42.010565),
      entry("Acetyl (Protein N-term)", ".(Acetyl)", kNTerminus, 'X', 42.010565),
      entry("Gln->pyro-Glu (N-term Q)", ".(Gln->pyro-Glu)", kNTerminus, 'Q', -17.026549),
      entry("HexNAc (T)", "(HexNAc)", kResidue, 'T', 203.079373),
      entry("Oxidation (M)", "(Oxidation)", kResidue, 'M', 15.994915),
      entry("Phospho (S)", "(Phospho)", kResidue, 'S', 79.966331),
      entry("TMT6plex (N-term)", ".(TMT6plex)", kNTerminus, 'X', 229.162932)};
  for (const std::string& name : options.fixed_modifications) {
    chemistry.modifications.emplace_back(known.at(name)).fixed = true;
  }
  for (const std::string& name : options.variable_modifications) {
    chemistry.modifications.emplace_back(known.at(name)).is_labile = name.starts_with("HexNAc");
  }
  return chemistry;
}

Settings plainSettings() {
  Settings settings;
  settings.decoys.mode = DecoyMode::kOff;
  settings.searcher.threads = 2;
  return settings;
}

std::vector<std::string> randomProteins(std::size_t count, std::uint32_t seed,
                                        std::string_view residues) {
  std::mt19937 random(seed);
  std::vector<std::string> proteins(count);
  for (std::string& protein : proteins) {
    protein.resize(1 + random() % 120);
    for (char& residue : protein) residue = residues[random() % residues.size()];
  }
  return proteins;
}

SmallSearch::SmallSearch(const std::vector<std::string>& proteins, Settings wanted,
                         const Chemistry& chemistry)
    : settings(std::move(wanted)),
      space(makeSpace(proteins, settings, chemistry,
                      [this](const std::string& warning) { warnings.push_back(warning); })) {
  const MassHistogram histogram = countPeptides(space, settings.threads());
  losses = histogram.losses;
  peptides = buildPeptideTable(listOccurrences(space, histogram, {}, settings.threads()),
                               settings.threads());
}

Described SmallSearch::describe(std::size_t row) const {
  Described match{{}, spellingOf(peptides[row], space.database)};
  match.assign(peptides[row], match.spelling.residues, space);
  return match;
}

std::set<std::string> SmallSearch::sequences() const {
  std::set<std::string> sequences;
  for (std::size_t row = 0; row < peptides.size(); ++row) {
    if (!sequences.insert(describe(row).sequence).second) throw std::logic_error("a row repeats");
  }
  return sequences;
}

Described SmallSearch::find(const std::string& sequence) const {
  for (std::size_t row = 0; row < peptides.size(); ++row) {
    if (Described match = describe(row); match.sequence == sequence) return match;
  }
  throw std::out_of_range("no candidate " + sequence);
}

Spectrum SmallSearch::spectrumOf(std::size_t row, Activation activation,
                                 std::mt19937& random) const {
  Spectrum spectrum;
  spectrum.precursor_mz = toDaltons(peptides[row].mass) / 3 + kProtonDaltons;
  spectrum.charges = {3};
  spectrum.activation = activation;
  const auto addPeak = [&](double mz) {
    spectrum.peaks.push_back({mz, static_cast<float>(1 + random() % 3)});
  };
  const FragmentIons ions(space.chemistry, space.alphabet);
  for (const IonType type : settings.fragment.ionTypesFor(activation)) {
    ions.forEach(peptides[row].symbols, type, addPeak);
  }
  for (int i = 0; i < 30; ++i) addPeak(100 + static_cast<double>(random() % 900'000) / 1000);
  return spectrum;
}

}  // namespace prefilter::test
