// fragger.params, as MSFragger's own examples and FragPipe describe it, from release 2.0 on.
#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "options/next/next_engine.h"
#include "options/next/parameter_lines.h"
#include "peptides/chemistry/residues.h"

namespace prefilter {
namespace {

class Fragger final : public NextEngine {
 public:
  explicit Fragger(ParameterLines file) : file_(std::move(file)) {}

  [[nodiscard]] std::string name() const override { return "MSFragger"; }

  [[nodiscard]] StatedSearch search() const override {
    StatedSearch search;
    readDigestion(search);
    readFixedMasses(file_, search);
    readVariableMasses(search);
    readPrecursors(search);
    search.fragment = toleranceOf("fragment_mass_tolerance", "fragment_mass_units");
    for (const std::string& series : partsOf(file_.text("fragment_ion_series"), ", \t")) {
      if (series.size() == 1 && std::string_view("abcxyz").find(series) != std::string_view::npos) {
        search.ion_types.push_back(series);
      } else {
        search.unfollowed.push_back(
            concat(file_.setting("fragment_ion_series"), " (", series, " is left out)"));
      }
    }
    if (const std::string mode = file_.text("labile_search_mode"); !mode.empty() && mode != "off") {
      search.unfollowed.push_back(file_.setting("labile_search_mode") +
                                  " (the offsets are searched without their own ions)");
    }
    search.decoy_tag = file_.text("decoy_prefix");
    return search;
  }

  /// MSFragger never makes decoys.
  [[nodiscard]] std::string copyFor(const DatabaseToSearch& database) const override {
    ParameterLines copy = file_;
    copy.set("database_name", database.path);
    copy.set("decoy_prefix", database.decoy_tag);
    if (database.holds_peptides) {
      const EnzymeSettings first = firstEnzyme();
      copy.set(first.name, "nocleavage");
      copy.set(first.cut, "@");
      copy.set(first.no_cut, "@");
      if (hasSecondEnzyme()) {
        copy.change("search_enzyme_name_2", "null");
        copy.change("search_enzyme_cut_2", "");
        copy.change("search_enzyme_nocut_2", "");
      }
      copy.set("num_enzyme_termini", "2");
      copy.set("clip_nTerm_M", "0");
    }
    return copy.wholeText();
  }

  [[nodiscard]] std::string decoySettings(const std::string& tag) const override {
    return "decoy_prefix = " + tag;
  }

 private:
  struct EnzymeSettings {
    std::string name;
    std::string cut;
    std::string no_cut;
    std::string sense;
    std::string missed;
  };

  static EnzymeSettings enzymeNumber(char number) {
    return {concat("search_enzyme_name_", number), concat("search_enzyme_cut_", number),
            concat("search_enzyme_nocut_", number), concat("search_enzyme_sense_", number),
            concat("allowed_missed_cleavage_", number)};
  }

  /// Before release 3.4 there was only one.
  [[nodiscard]] EnzymeSettings firstEnzyme() const {
    if (!file_.has("search_enzyme_cutafter")) return enzymeNumber('1');
    return {"search_enzyme_name", "search_enzyme_cutafter", "search_enzyme_butnotafter",
            "search_enzyme_sense", "allowed_missed_cleavage"};
  }

  [[nodiscard]] bool hasSecondEnzyme() const {
    return !residuesIn(file_.text("search_enzyme_cut_2")).empty() &&
           file_.text("search_enzyme_name_2") != "null";
  }

  /// Each enzyme has its own limit of missed cleavages.
  void addEnzyme(const EnzymeSettings& enzyme, StatedSearch& search) const {
    search.enzymes.push_back({residuesIn(file_.text(enzyme.cut)),
                              residuesIn(file_.text(enzyme.no_cut)),
                              file_.text(enzyme.sense) == "N"});
    if (const std::optional<int> missed = file_.integer(enzyme.missed))
      search.missed_cleavages = search.missed_cleavages.value_or(0) + *missed;
  }

  void readDigestion(StatedSearch& search) const {
    const EnzymeSettings first = firstEnzyme();
    const int termini = file_.integer("num_enzyme_termini").value_or(2);
    if (termini != 0 && !equalIgnoringCase(file_.text(first.name), "nonspecific")) {
      if (!file_.has(first.cut)) file_.refuse(first.cut, "it is missing");
      addEnzyme(first, search);
      if (hasSecondEnzyme()) addEnzyme(enzymeNumber('2'), search);
    }
    search.is_semi_specific = termini == 1 || termini == 3;
    if (termini == 3)
      search.unfollowed.push_back(file_.setting("num_enzyme_termini") + " (either end is free)");
    const std::optional<int> shortest = file_.integer("digest_min_length");
    const std::optional<int> longest = file_.integer("digest_max_length");
    if (shortest && longest) search.lengths = {*shortest, *longest};
    search.least_daltons = file_.number("digest_mass_range").value_or(0);
    search.clips_methionine = file_.integer("clip_nTerm_M").value_or(0) != 0;
  }

  /// A terminus holds for the one sign after it: a residue, or '^' or '*' for any.
  void addSites(double daltons, const std::string& sites, const std::string& setting,
                StatedSearch& search) const {
    constexpr std::string_view kSigns = "nc[]";
    std::string terminus;
    for (const char sign : sites) {
      if (const std::size_t index = kSigns.find(sign); index != std::string_view::npos) {
        terminus = kTermini[index];
        continue;
      }
      std::string residues(1, sign);
      if (!terminus.empty() && (sign == '^' || sign == '*')) residues = {'\0'};
      if (residues == "*") residues = kStandardResidues;
      for (const char residue : residues)
        search.add(search.variable, {daltons, terminus, residue}, file_.setting(setting));
      terminus.clear();
    }
    if (!terminus.empty()) search.add(search.variable, {daltons, terminus}, setting);
  }

  void readVariableMasses(StatedSearch& search) const {
    const int usual_limit = file_.integer("max_variable_mods_per_mod").value_or(3);
    int most = 0;
    for (const std::string& setting : file_.namesStartingWith("variable_mod_")) {
      const Words words = partsOf(file_.text(setting));
      const double daltons = words.empty() ? 0 : file_.numberIn(setting, words[0]);
      if (daltons == 0) continue;
      if (words.size() < 2) file_.refuse(setting, "it needs a mass and its sites");
      addSites(daltons, words[1], setting, search);
      most = std::min(most + (words.size() > 2 ? file_.integerIn(setting, words[2]) : usual_limit),
                      1000);
    }
    search.most_variable =
        std::min(most, file_.integer("max_variable_mods_per_peptide").value_or(usual_limit));
  }

  [[nodiscard]] std::optional<StatedSearch::Window> toleranceOf(std::string_view setting,
                                                                std::string_view units) const {
    const std::optional<double> reach = file_.number(setting);
    if (!reach) return std::nullopt;
    return StatedSearch::Window{-*reach, *reach, file_.integer(units) != 0};
  }

  void readPrecursors(StatedSearch& search) const {
    const int data_type = file_.integer("data_type").value_or(0);
    search.searches_isolation_window = data_type == 1 || data_type == 2;
    if (data_type == 3)
      search.unfollowed.push_back(file_.setting("data_type") + " (further peptides stand for it)");
    search.precursor = toleranceOf("precursor_mass_tolerance", "precursor_mass_units");
    const std::optional<double> low = file_.number("precursor_mass_lower");
    const std::optional<double> high = file_.number("precursor_mass_upper");
    if (low && high) search.precursor = {*low, *high, file_.integer("precursor_mass_units") != 0};
    search.true_precursor = toleranceOf("precursor_true_tolerance", "precursor_true_units");
    for (const std::string& word : partsOf(file_.text("isotope_error"), "/ \t"))
      search.isotopes.push_back(file_.integerIn("isotope_error", word));

    search.mass_offsets = file_.numbers("mass_offsets");
    if (file_.integer("use_detailed_offsets") == 1) {
      constexpr std::string_view kDetailed = "mass_offsets_detailed";
      search.mass_offsets.clear();
      for (const std::string& part : partsOf(file_.text(kDetailed), "; \t"))
        search.mass_offsets.push_back(file_.numberIn(kDetailed, part.substr(0, part.find('('))));
    }
    if (file_.integer("override_charge") == 1) {
      search.charges = file_.range("precursor_charge");
      search.unfollowed.push_back(file_.setting("override_charge") + " (stated charges hold)");
    }
  }

  ParameterLines file_;
};

}  // namespace

std::unique_ptr<NextEngine> asFraggerParameters(const std::string& path, const std::string& text) {
  ParameterLines file(path, text);
  if (!file.has("fragment_mass_units") && file.namesStartingWith("search_enzyme_name").empty())
    return nullptr;
  return std::make_unique<Fragger>(std::move(file));
}

}  // namespace prefilter
