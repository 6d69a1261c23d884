#include <OpenMS/CHEMISTRY/AASequence.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "openms/openms_search.h"
#include "peptides/occurrences.h"
#include "read/openms/openms_versions.h"

// openms_versions.h knows where it is.
#include PREFILTER_MODIFIED_PEPTIDES_H

namespace prefilter::test {
namespace {

using Names = std::vector<std::string>;
using Sequences = std::set<std::string>;

OpenMsSearch searchWith(const Names& proteins, const Names& fixed, const Names& variable,
                        const ModificationLimits& limits = {}) {
  Settings settings = plainSettings();
  settings.chemistry.fixed_modifications = fixed;
  settings.chemistry.variable_modifications = variable;
  settings.modification_limits = limits;
  return {proteins, settings};
}

void expectOpenMsMasses(const OpenMsSearch& search) {
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    const std::string sequence = search.describe(row).sequence;
    const auto parsed = OpenMS::AASequence::fromString(sequence);
    ASSERT_EQ(parsed.toString(), sequence);
    ASSERT_NEAR(toDaltons(search.peptides.masses[row]), parsed.getMonoWeight(), 1e-5) << sequence;
  }
}

TEST(Modifications, GiveOpenMsPeptidesAndMasses) {
  using Generator = OpenMS::ModifiedPeptideGenerator;
  struct Case {
    Names fixed;
    Names variable;
    std::size_t most;
  };
  const std::vector<Case> cases{
      {{"Carbamidomethyl (C)"}, {"Oxidation (M)"}, 1},
      {{"Carbamidomethyl (C)"}, {"Oxidation (M)", "Dioxidation (M)", "Phospho (S)"}, 3},
      {{"TMT6plex (N-term)", "TMT6plex (K)"}, {"Oxidation (M)", "Deamidated (N)"}, 2},
      // OpenMS knows no blocked cuts, which an acetyl group on K would give.
      {{"Amidated (C-term)"}, {"Acetyl (N-term)", "Formyl (K)"}, 2},
      {{"Dimethyl (K)", "Carbamidomethyl (C)"}, {"Methyl (C-term)", "Dioxidation (C)"}, 2},
      {{}, {"Oxidation (M)"}, 0},
  };
  const auto proteins = randomProteins(30, 4);
  for (const auto& [fixed, variable, most] : cases) {
    const auto fixed_map = Generator::getModifications({fixed.begin(), fixed.end()});
    const auto variable_map = Generator::getModifications({variable.begin(), variable.end()});
    Sequences expected;
    for (const std::string& plain : OpenMsSearch(proteins, plainSettings()).sequences()) {
      auto peptide = OpenMS::AASequence::fromString(plain);
      Generator::applyFixedModifications(fixed_map, peptide);
      std::vector<OpenMS::AASequence> modified;
      Generator::applyVariableModifications(variable_map, peptide, most, modified);
      for (const auto& one : modified) expected.insert(one.toString());
    }
    const OpenMsSearch search = searchWith(proteins, fixed, variable, {most});
    EXPECT_EQ(search.sequences(), expected);
    expectOpenMsMasses(search);
  }
}

// OpenMS 2.6's generator knows no protein termini, and ignores the residue of a terminal rule.
TEST(Modifications, KeepToTheProteinsTermini) {
  const OpenMsSearch search = searchWith({"AAAAAAAKEEEEEEEG", "GGGKAAAAAAAKG"}, {},
                                         {"Acetyl (Protein N-term)", "Amidated (Protein C-term)"});
  EXPECT_EQ(search.find("AAAAAAAK").evidence.size(), 2);
  EXPECT_EQ(search.find(".(Acetyl)AAAAAAAK").evidence.size(), 1);
  EXPECT_TRUE(search.sequences().contains(".(Acetyl)AAAAAAAKEEEEEEEG.(Amidated)"));
  EXPECT_FALSE(search.sequences().contains(".(Acetyl)EEEEEEEG"));
  EXPECT_FALSE(search.sequences().contains("AAAAAAAK.(Amidated)"));
  expectOpenMsMasses(search);
}

TEST(Modifications, KeepToTheResidueOfATerminalRule) {
  const OpenMsSearch search =
      searchWith({"QAAAAAAK", "AQAAAAAK"}, {}, {"Gln->pyro-Glu (N-term Q)"});
  EXPECT_EQ(search.sequences(), (Sequences{"QAAAAAAK", ".(Gln->pyro-Glu)QAAAAAAK", "AQAAAAAK"}));
  expectOpenMsMasses(search);
}

TEST(Modifications, LetAProteinsTerminusEscapeAFixedLabel) {
  EXPECT_EQ(
      searchWith({"AAAAAAAR"}, {"TMT6plex (N-term)"}, {"Acetyl (Protein N-term)"}).sequences(),
      (Sequences{".(TMT6plex)AAAAAAAR", ".(Acetyl)AAAAAAAR"}));
}

TEST(Modifications, TellLeucineFromIsoleucineWhenOneIsLabelled) {
  EXPECT_EQ(searchWith({"AIAAAAAK", "ALAAAAAK"}, {"Label:13C(6) (L)"}, {}).sequences(),
            (Sequences{"AIAAAAAK", "AL(Label:13C(6))AAAAAK"}));
}

TEST(Modifications, GiveTheSameRowsInAnyOrder) {
  const auto proteins = randomProteins(30, 5);
  EXPECT_EQ(searchWith(proteins, {}, {"Phospho (S)", "Phospho (T)", "Sulfo (S)"}).peptides.symbols,
            searchWith(proteins, {}, {"Sulfo (S)", "Phospho (T)", "Phospho (S)"}).peptides.symbols);
}

TEST(Modifications, CapTheWaysAndKeepTheLeastModified) {
  const OpenMsSearch search = searchWith({"SSSAAAK", "SSGGGGK"}, {}, {"Phospho (S)"}, {3, 4});
  EXPECT_EQ(search.peptides.size(), 8);
  EXPECT_EQ(search.losses.capped, 1);
  EXPECT_TRUE(search.sequences().contains("SSS(Phospho)AAAK"));
}

TEST(Modifications, GiveAPeptideTheSameModificationsWhereverItLies) {
  const Names peptides = randomProteins(60, 5, "MMSAGD");
  for (const std::size_t most_modified : {1, 3, 40}) {
    Settings settings = plainSettings();
    settings.chemistry.variable_modifications = {"Oxidation (M)", "Phospho (S)", "Acetyl (N-term)"};
    settings.digestion = {.missed_cleavages = 1, .min_length = 1, .max_length = 255};
    settings.modification_limits.max_modified_peptides = most_modified;
    // Overlapping peptides share their symbols, so what one leaves behind would show in the next.
    std::string chain;
    Sequences expected;
    for (std::size_t i = 0; i < peptides.size(); ++i) {
      chain += peptides[i] + 'K';
      Names alone{peptides[i] + 'K'};
      if (i > 0) alone.push_back(peptides[i - 1] + 'K' + alone[0]);
      expected.merge(OpenMsSearch(alone, settings).sequences());
    }
    EXPECT_GT(expected.size(), most_modified * peptides.size() / 2);
    EXPECT_EQ(OpenMsSearch({chain}, settings).sequences(), expected);
  }
}

TEST(Modifications, ShareOrReplaceASiteAndKeepTheMassThatOpenMsReads) {
  struct Case {
    std::string protein;
    ChemistryOptions chemistry;
    Sequences expected;
  };
  const std::string trypsin = "Trypsin";
  const std::string alkyl = "Carbamidomethyl (C)";
  const std::string heavy = "Label:13C(6)15N(2) (K)";
  const std::vector<Case> cases{
      {"CAAAAAK",
       {trypsin, {alkyl}, {"Pyro-carbamidomethyl (N-term C)", "Ammonia-loss (N-term C)"}},
       {"C(Carbamidomethyl)AAAAAK", ".(Pyro-carbamidomethyl)CAAAAAK",
        ".(Ammonia-loss)C(Carbamidomethyl)AAAAAK"}},
      {"AAAAAAM", {trypsin, {"Oxidation (M)", "Met->Hse (C-term M)"}, {}}, {"AAAAAAM.(Met->Hse)"}},
      {"AAAAAAK",
       {trypsin, {heavy}, {"Lys-loss (Protein C-term K)"}},
       {"AAAAAAK(Label:13C(6)15N(2))", "AAAAAAK.(Lys-loss)"}},
      {"QAAAAAR",
       {trypsin, {"TMTpro (N-term)"}, {"Gln->pyro-Glu (N-term Q)"}},
       {".(TMTpro)QAAAAAR", ".(Gln->pyro-Glu)QAAAAAR"}},
      {"AAAAAAK", {trypsin, {"TMTpro (K)", heavy}, {}}, {"AAAAAAK[+312.221345]"}},
      {"AAAAAAK",
       {trypsin, {heavy}, {"Formyl (K)", "Label:13C(6)15N(2)+GG (K)"}},
       {"AAAAAAK(Label:13C(6)15N(2))", "AAAAAAK[+36.009114]", "AAAAAAK(Label:13C(6)15N(2)+GG)"}},
      {"AAAAAAK",
       {trypsin, {}, {"Formyl (K)"}, {}, {"5.5 (K)"}},
       {"AAAAAAK", "AAAAAAK(Formyl)", "AAAAAAK[+5.500000]", "AAAAAAK[+33.494915]"}},
      {"AAAAAAK",
       {trypsin, {}, {}, {"100 (K)", "1 (K)"}, {"20.5 (Protein N-term A)"}},
       {"AAAAAAK[+101.000000]", ".[+20.500000]AAAAAAK[+101.000000]"}},
      {"AJAAAAK", {trypsin, {"Label:15N(1) (IL)"}, {}}, {"AL(Label:15N(1))AAAAK"}},
  };
  for (const auto& [protein, chemistry, expected] : cases) {
    Settings settings = plainSettings();
    settings.chemistry = chemistry;
    const OpenMsSearch search({protein}, settings);
    EXPECT_EQ(search.sequences(), expected);
    for (std::size_t row = 0; row < search.peptides.size(); ++row) {
      const std::string sequence = search.describe(row).sequence;
      EXPECT_NEAR(toDaltons(search.peptides.masses[row]),
                  OpenMS::AASequence::fromString(sequence).getMonoWeight(), 1e-5)
          << sequence;
    }
  }
}

TEST(Modifications, LoseHeavyNitrogenAndKeepLeucinesTogetherUnderAMetabolicLabel) {
  Settings settings = plainSettings();
  settings.chemistry.variable_modifications = {"Deamidated (N)"};
  settings.chemistry.metabolic_label = MetabolicLabel::kNitrogen15;
  const OpenMsSearch search({"AIAANAK", "ALAANAK"}, settings);
  ASSERT_EQ(search.peptides.size(), 2);
  EXPECT_NEAR(toDaltons(search.peptides.masses[0]),
              OpenMS::AASequence::fromString("ALAADAK").getMonoWeight() + 8 * 0.997035, 1e-5);
}

TEST(Modifications, ReportRulesThatCollide) {
  EXPECT_THROW(searchWith({"AAAAAAAK"}, {"Acetyl (K)", "TMT6plex (K)"}, {}), InvalidOption);
  const OpenMsSearch search = searchWith({"AAAAAACK"}, {"Methylthio (C)"}, {"Dioxidation (C)"});
  ASSERT_EQ(search.warnings.size(), 1);
  EXPECT_NE(search.warnings[0].find("Dioxidation (C)"), std::string::npos);
}

// The masses here are UniMod's. OpenMS computes its own from formulas, and for a few, such as those
// with selenium or a metal, takes another isotope.
TEST(Modifications, AllOfUniModReadsBackInOpenMs) {
  Names names;
  for (const UniModEntry& entry : openMsCatalogue().unimod) names.push_back(entry.name);
  std::size_t other_masses = 0;
  for (const std::string& name : names) {
    const Chemistry chemistry =
        makeChemistry({std::string(kUnspecificEnzyme), {name}, {}}, openMsCatalogue());
    SearchSpace space{chemistry, Alphabet(chemistry, {}), {.min_length = 3}, {}};
    const char letter = chemistry.modifications[0].residue;
    const std::string residues(3, space.alphabet.hasMass(letter) ? letter : 'A');
    space.database.add({"P", ""}, residues);
    const OccurrenceList list = listOccurrences(space, countPeptides(space, 1), {}, 1);
    ASSERT_EQ(list.occurrences.size(), 1) << name;
    const Occurrence& occurrence = list.occurrences.front();
    std::string sequence;
    space.alphabet.spell({occurrence.symbols, occurrence.symbol_count}, residues, sequence);
    const double parsed = OpenMS::AASequence::fromString(sequence).getMonoWeight();
    other_masses += std::abs(toDaltons(occurrence.mass) - parsed) > 1e-3 ? 1 : 0;
  }
  EXPECT_LT(other_masses * 50, names.size());
}

}  // namespace
}  // namespace prefilter::test
