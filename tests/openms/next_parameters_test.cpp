#include "options/next/next_parameters.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "base/text.h"
#include "options/search_options.h"
#include "tool/chemistry_loader.h"

namespace prefilter::test {
namespace {

std::string cometText(const std::string& lines, const std::string& year = "2024") {
  return concat("# comet_version ", year, ".01 rev. 0\n", lines,
                "\n[COMET_ENZYME_INFO]\n0. Any 0 - -\n1. Trypsin 1 RK P\n2. Lys_N 0 K -\n"
                "3. Own 1 FW D\n");
}

std::string fraggerText(const std::string& lines) {
  return "search_enzyme_name_1 = stricttrypsin\nsearch_enzyme_cut_1 = KR\n" + lines;
}

std::string sageText(const std::string& database, const std::string& more = "") {
  return concat(R"({"database": {)", database, '}', more.empty() ? "" : ",", more, '}');
}

/// A job that was given this file and these options.
struct NextJob : Job {
  explicit NextJob(const std::string& text, const std::vector<OptionWords>& given = {}) {
    static const OptionValues kDefaults = [] {
      OptionList list;
      addReductionOptions(list);
      addSearchOptions(list, openMsCatalogue());
      return OptionValues(list);
    }();
    const std::string path = concat(testing::TempDir(), "next", getpid(), ".params");
    std::ofstream(path, std::ios::binary) << text;
    const auto remove = [](const std::string* name) { std::filesystem::remove(*name); };
    const std::unique_ptr<const std::string, decltype(remove)> removal(&path, remove);
    OptionValues chosen = kDefaults;
    chosen.set("next_parameters", {path});
    for (const auto& [name, words] : given) chosen.set(name, words);
    values =
        std::make_shared<OptionValues>(withPresetsAndNextParameters(chosen, openMsCatalogue()));
    addNextEngine(*this, [&](const std::string& one) { warnings += one; });
  }

  [[nodiscard]] std::string operator[](const std::string& name) const {
    return textOf(values->value(name));
  }

  std::string warnings;
};

struct Translation {
  std::string text;
  std::vector<std::pair<std::string, std::string>> options;
};

void expectTranslations(const std::vector<Translation>& translations) {
  for (const auto& [text, options] : translations) {
    const NextJob job(text);
    for (const auto& [name, value] : options) EXPECT_EQ(job[name], value) << name << '\n' << text;
  }
}

TEST(NextParameters, GiveTheEnzyme) {
  expectTranslations({
      {cometText("search_enzyme_number = 1\nnum_enzyme_termini = 1"),
       {{"enzyme", "Trypsin"}, {"enzyme_rule", ""}, {"peptide:specificity", "semi"}}},
      {cometText("search_enzyme_number = 0"), {{"enzyme", "unspecific cleavage"}}},
      {cometText("search_enzyme_number = 2"), {{"enzyme", "Lys-N"}}},
      {cometText("search_enzyme_number = 3\nsearch_enzyme2_number = 2"),
       {{"enzyme_rule", "(?<=[FW])(?![D])|(?=[K])"}}},
      {cometText("peptide_length_range = 1 63\ndigest_mass_range = 600.0 5000.0"),
       {{"peptide:min_size", "4"}, {"peptide:max_size", "63"}}},
      {fraggerText("num_enzyme_termini = 0"), {{"enzyme", "unspecific cleavage"}}},
      {fraggerText("search_enzyme_cut_1 = @\nsearch_enzyme_nocut_1 = @"),
       {{"enzyme", "no cleavage"}}},
      {"search_enzyme_name = lysc\nsearch_enzyme_cutafter = K\nsearch_enzyme_butnotafter = P\n"
       "allowed_missed_cleavage = 1",
       {{"enzyme", "Lys-C"}, {"peptide:missed_cleavages", "1"}}},
      {sageText(""), {{"enzyme", "Trypsin"}, {"peptide:missed_cleavages", "0"}}},
      {sageText(R"("enzyme": {"restrict": null})"),
       {{"enzyme", "Trypsin/P"}, {"peptide:missed_cleavages", "1"}}},
      {sageText(R"("enzyme": {"cleave_at": ""})"), {{"enzyme", "unspecific cleavage"}}},
  });
}

TEST(NextParameters, GiveTheModifications) {
  const std::string fixed = "modifications:fixed";
  const std::string variable = "modifications:variable";
  expectTranslations({
      {cometText("add_K_lysine = 229.163\nadd_Nterm_peptide = 229.162932\n"
                 "variable_mod01 = -187.152367 n 0 1 0 0 0 0.0"),
       {{fixed, "[TMT6plex (K), TMT6plex (N-term)]"}, {variable, "[Acetyl (Protein N-term)]"}}},
      {cometText("variable_mod01 = 79.966331 ST 0 1,2 -1 0 0 97.9\n"
                 "variable_mod02 = -17.026549 Q 0 1 0 2 0\nvariable_mod03 = 0.0 X 0 3 -1 0 0"),
       {{fixed, "[]"},
        {variable, "[Gln->pyro-Glu (N-term Q), Phospho (S), Phospho (T)]"},
        {variable + "_max_per_peptide", "3"}}},
      // Comet and MSFragger add to the fixed mass, and Sage replaces it.
      {fraggerText("add_C_cysteine = 57.02146\nvariable_mod_01 = 68.0262 C 1"),
       {{fixed, "[Carbamidomethyl (C)]"},
        {variable, "[]"},
        {variable + "_masses", "[68.0262 (C)]"}}},
      {sageText(R"("static_mods": {"C": 57.0215}, "variable_mods": {"C": [125.0477]})"),
       {{fixed, "[Carbamidomethyl (C)]"}, {variable + "_masses", "[68.0262 (C)]"}}},
      {fraggerText("variable_mod_01 = 42.0106 [^ 1\n# variable_mod_02 = 15.9949 M 3\n"
                   "variable_mod_03 = 100.5 cK]^ 1"),
       {{variable, "[Acetyl (Protein N-term)]"},
        {variable + "_masses", "[100.5 (C-term K), 100.5 (Protein C-term)]"}}},
      {sageText(R"("static_mods": {"^": 304.207}, "variable_mods": {"M": 15.9949})"),
       {{fixed, "[TMTpro (N-term)]"}, {variable, "[Oxidation (M)]"}}},
  });
}

TEST(NextParameters, GiveTheWindows) {
  const Translation open{
      "",
      {{"precursor:mode", "open"}, {"precursor:open_min", "-100"}, {"precursor:open_max", "300"}}};
  expectTranslations({
      {cometText("peptide_mass_tolerance_lower = -100\npeptide_mass_tolerance_upper = 300"),
       open.options},
      {cometText("peptide_mass_tolerance = 200\nmass_offsets = 100"), open.options},
      {fraggerText("precursor_mass_lower = -100\nprecursor_mass_upper = 300\n"
                   "precursor_mass_units = 0"),
       open.options},
      {sageText("", R"("precursor_tol": {"da": [-300, 100]})"), open.options},
      {sageText("", R"("precursor_tol": {"ppm": [-5, 12]}, "isotope_errors": [-1, 1])"),
       {{"precursor:mass_tolerance", "12"}, {"precursor:isotopes", "[-1, 0, 1]"}}},
      {sageText("", R"("wide_window": true)"), {{"precursor:mode", "isolation"}}},
      {cometText("fragment_bin_tol = 1.0\npeptide_mass_tolerance = 50\npeptide_mass_units = 1"),
       {{"fragment:mass_tolerance", "0.5"},
        {"precursor:mass_tolerance", "0.05"},
        {"precursor:mass_tolerance_unit", "Da"}}},
      {cometText("isotope_error = 5"), {{"precursor:isotopes", "[-1, 0, 1]"}}},
      {cometText("isotope_error = 5", "2019"), {{"precursor:isotopes", "[-1, 0, 1, 2, 3]"}}},
      {fraggerText("mass_offsets = 0/79.96633\nisotope_error = 0/2"),
       {{"precursor:mass_offsets", "[79.96633]"}, {"precursor:isotopes", "[0, 2]"}}},
      {fraggerText(
           "use_detailed_offsets = 1\nmass_offsets_detailed = 0.0(aa=);541.0611(aa=R_d=1,2)"),
       {{"precursor:mass_offsets", "[541.0611]"}}},
  });
}

TEST(NextParameters, GiveWayToOptionsAndPresetsButStayWholeForTheSelection) {
  const std::string text = sageText(
      R"("enzyme": {"cleave_at": "K"}, "variable_mods": {"N": [0.984]}, "decoy_tag": "r_")",
      R"("precursor_tol": {"da": [-1, 1]}, "fragment_tol": {"ppm": [-9, 9]})");
  const NextJob job(text, {{"preset", {"phospho", "ion_trap"}},
                           {"precursor:mass_tolerance", {"7"}},
                           {"enzyme_rule", {"(?<=F)"}}});
  EXPECT_EQ(job["precursor:mass_tolerance"] + job["precursor:mass_tolerance_unit"], "7ppm");
  EXPECT_EQ(job["fragment:mass_tolerance"] + job["fragment:mass_tolerance_unit"], "0.5Da");
  EXPECT_EQ(job["modifications:variable"],
            "[Deamidated (N), Phospho (S), Phospho (T), Phospho (Y)]");
  EXPECT_FALSE(job.values->isGiven("enzyme"));
  EXPECT_TRUE(job.values->isGiven("peptide:min_size"));
  EXPECT_EQ(job["decoys:string"], "r_");
  EXPECT_EQ(job.next_search.front().words, Words{"Lys-C/P"});
}

TEST(NextParameters, NameWhatCannotBeFollowed) {
  EXPECT_EQ(NextJob(cometText("mass_type_parent = 1\nms_level = 2")).warnings, "");
  for (const std::string line : {"mass_type_parent = 0", "add_B_user_amino_acid = 5",
                                 "variable_mod01 = 8.0142 K 1 3 -1 0 0"})
    EXPECT_NE(NextJob(cometText(line)).warnings.find(line), std::string::npos) << line;
  EXPECT_NE(NextJob(fraggerText("fragment_ion_series = b,Y")).warnings.find("Y is left out"),
            std::string::npos);
}

TEST(NextParameters, RefuseWhatIsNoSearch) {
  for (const std::string& text :
       {cometText("peptide_mass_tolerance = 1,5"), cometText("search_enzyme_number = 9"),
        cometText("peptide_length_range = 30 7"), sageText(R"("enzyme": {"min_len": "7"})"),
        sageText(R"("static_mods": {"C": 57,})"), std::string(">P1\nPEPTIDE\n")})
    EXPECT_THROW(NextJob{text}, CorruptInput) << text;
}

TEST(NextParameters, TheCopyKeepsEveryOtherByteHoweverTheFileWasSaved) {
  std::mt19937 random(1);
  const auto pick = [&](const Words& words) { return words[random() % words.size()]; };
  for (int round = 0; round < 20; ++round) {
    const std::string end = pick({"\n", "\r\n"});
    std::string text = "# comet_version 2019.01 rev. 5" + end;
    std::string expected = text;
    const auto add = [&](const std::string& name, const char* before, const char* after) {
      const std::string start = concat(pick({"", " "}), name, pick({" = ", "=", "\t=\t"}));
      const std::string rest = concat(pick({"", "  # a = \xE9", "#"}), end, pick({"", end}));
      append(text, start, before, rest);
      append(expected, start, after, rest);
    };
    add("database_name", "C:\\my data\\a.fasta", "/a b/r.fasta");
    add("decoy_search", "1", "0");
    add("allowed_missed_cleavage", "3", "3");
    add("decoy_search", "2", "0");
    const std::string table = concat("[COMET_ENZYME_INFO]", end, "1. Trypsin 1 KR P", end);
    const NextJob job(concat(pick({"", "\xEF\xBB\xBF"}), text, table));
    EXPECT_EQ(job["peptide:missed_cleavages"], "3");
    EXPECT_EQ(job.next_engine->copyFor({"/a b/r.fasta", "D_"}),
              concat(expected, "decoy_prefix = D_", end, table));
  }
}

TEST(NextParameters, TheCopyForPeptidesCutsNowhere) {
  for (const std::string& text :
       {cometText("search_enzyme_number = 0\nsearch_enzyme2_number = 2\nnum_enzyme_termini = 1"),
        fraggerText("num_enzyme_termini = 0\nsearch_enzyme_cut_2 = E\nclip_nTerm_M = 1"),
        sageText(R"("enzyme": {"semi_enzymatic": true})"), sageText("")}) {
    const NextJob copy(NextJob(text).next_engine->copyFor({"/r.fasta", "D_", true}));
    EXPECT_EQ(copy["enzyme"], "no cleavage") << text;
    EXPECT_EQ(copy["peptide:specificity"] + copy["peptide:clip_methionine"], "fullfalse");
    EXPECT_EQ(copy["decoys:string"], "D_");
  }
}

}  // namespace
}  // namespace prefilter::test
