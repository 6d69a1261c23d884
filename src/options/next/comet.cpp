// comet.params, as Comet's LoadParameters() reads it, from release 2015.01 on.
#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "options/next/next_engine.h"
#include "options/next/parameter_lines.h"

namespace prefilter {
namespace {

constexpr std::string_view kCometVersion = "# comet_version ";
constexpr std::string_view kCometEnzymes = "[COMET_ENZYME_INFO]";

/// The settings that the tool follows only at one value, and what it does otherwise.
struct UsualInComet {
  std::string_view name;
  int value;
  std::string_view instead;
};
constexpr auto kUsualInComet = std::to_array<UsualInComet>({
    {"mass_type_parent", 1, "masses are monoisotopic"},
    {"mass_type_fragment", 1, "masses are monoisotopic"},
    {"ms_level", 2, "MS2 spectra are searched"},
    {"override_charge", 0, "stated charges hold"},
    {"nucleotide_reading_frame", 0, "the database is one of proteins"},
    {"peff_format", 0, "the database is plain FASTA"},
    {"use_Z1_ions", 0, "left out"},
    {"clip_nterm_aa", 0, "left out"},
    {"require_variable_mod", 0, "unmodified peptides are searched too"},
});

class Comet final : public NextEngine {
 public:
  Comet(ParameterLines file, int year) : file_(std::move(file)), year_(year) {}

  [[nodiscard]] std::string name() const override { return "Comet"; }

  [[nodiscard]] StatedSearch search() const override {
    StatedSearch search;
    readDigestion(search);
    readFixedMasses(file_, search);
    readVariableMasses(search);
    readPrecursors(search);
    readIsotopes(search);
    readFragments(search);
    search.decoy_tag = file_.text("decoy_prefix");
    for (const auto& [setting, value, instead] : kUsualInComet) {
      if (file_.integer(setting).value_or(value) != value)
        search.unfollowed.push_back(concat(file_.setting(setting), " (", instead, ')'));
    }
    for (const std::string& setting : file_.namesStartingWith("set_")) {
      if (file_.number(setting).value_or(0) != 0)
        search.unfollowed.push_back(file_.setting(setting) + " (left out)");
    }
    if (!file_.text("compoundmods_file").empty())
      search.unfollowed.push_back(file_.setting("compoundmods_file") + " (left out)");
    return search;
  }

  [[nodiscard]] std::string copyFor(const DatabaseToSearch& database) const override {
    // Its buffer for a value has 512 bytes.
    constexpr std::size_t kLongestPath = 400;
    if (database.path.size() > kLongestPath)
      throw InvalidOption(concat("-out_fasta needs a full path of at most ", kLongestPath,
                                 " bytes for Comet's -out_parameters"));
    ParameterLines copy = file_;
    copy.set("database_name", database.path);
    copy.set("decoy_search", "0");
    copy.set("decoy_prefix", database.decoy_tag);
    copy.change("peff_format", "0");
    copy.change("nucleotide_reading_frame", "0");
    if (database.holds_peptides) {
      copy.set("search_enzyme_number", concat(numberOfNoCut(copy)));
      copy.change("search_enzyme2_number", "0");
      copy.set("num_enzyme_termini", "2");
      copy.change("clip_nterm_methionine", "0");
    }
    return copy.wholeText();
  }

  [[nodiscard]] std::string decoySettings(const std::string& tag) const override {
    return "decoy_search = 0 and decoy_prefix = " + tag;
  }

 private:
  /// A row has its number, name, side, residues, and the residues that prevent a cut.
  static std::optional<int> numberOfRow(const Words& row) {
    if (row.size() < 5) return std::nullopt;
    return toNumber<int>(std::string_view(row[0]).substr(0, row[0].find('.')));
  }

  /// Adds the row if the table lacks it.
  static int numberOfNoCut(ParameterLines& file) {
    int highest = 0;
    for (const Words& row : file.table()) {
      const std::optional<int> number = numberOfRow(row);
      if (number && row[3] == "@") return *number;
      highest = std::max(highest, number.value_or(0) % 10'000);
    }
    file.appendToTable(concat(highest + 1, ". No_cut                 1      @           @"));
    return highest + 1;
  }

  void addEnzyme(std::string_view setting, int number, StatedSearch& search) const {
    const std::vector<Words> rows = file_.table();
    const auto row = std::ranges::find(rows, number, numberOfRow);
    if (row == rows.end()) file_.refuse(setting, concat(kCometEnzymes, " has no such enzyme"));
    const Words& words = *row;
    if (words[3] != "-" || words[4] != "-")
      search.enzymes.push_back({residuesIn(words[3]), residuesIn(words[4]), words[2] == "0"});
  }

  void readDigestion(StatedSearch& search) const {
    addEnzyme("search_enzyme_number", file_.integer("search_enzyme_number").value_or(1), search);
    if (const int second = file_.integer("search_enzyme2_number").value_or(0); second != 0)
      addEnzyme("search_enzyme2_number", second, search);
    // 8 and 9 name the end that is free. Comet takes any other number for 2.
    const int termini = file_.integer("num_enzyme_termini").value_or(2);
    search.is_semi_specific = termini == 1 || termini == 8 || termini == 9;
    if (termini == 8 || termini == 9)
      search.unfollowed.push_back(file_.setting("num_enzyme_termini") + " (either end is free)");
    search.missed_cleavages = file_.integer("allowed_missed_cleavage");
    search.lengths = file_.range("peptide_length_range");
    search.least_daltons = file_.number("digest_mass_range").value_or(0);
    search.clips_methionine = file_.integer("clip_nterm_methionine").value_or(0) != 0;
  }

  /// Returns how many of them a peptide can have.
  int readVariableMass(const std::string& setting, StatedSearch& search) const {
    // Comet numbers a protein's ends first.
    const auto nameOfEnd = [](int end) { return kTermini.at((end + 2) % kTermini.size()); };
    const Words words = partsOf(file_.text(setting));
    const double daltons = words.empty() ? 0 : file_.numberIn(setting, words[0]);
    if (daltons == 0) return 0;
    if (words.size() < 7) file_.refuse(setting, "it needs seven or eight entries");
    const int distance = file_.integerIn(setting, words[4]);
    const int end = file_.integerIn(setting, words[5]);
    if (end < 0 || end > 3) file_.refuse(setting, "its terminus must be 0, 1, 2 or 3");
    for (const char site : words[1]) {
      StatedSearch::MassAtSite one{daltons, distance == 0 ? nameOfEnd(end) : "", site};
      if (site == 'n' || site == 'c') {
        const int own_end = site == 'n' ? 0 : 1;
        one = {daltons, nameOfEnd(distance == 0 && end == own_end ? own_end : own_end + 2)};
      }
      search.add(search.variable, one, file_.setting(setting));
    }
    const bool is_binary = file_.integerIn(setting, words[2]) != 0;
    if (is_binary || distance > 0 || distance < -1 || file_.integerIn(setting, words[6]) != 0)
      search.unfollowed.push_back(file_.setting(setting) +
                                  " (it is optional on each of its sites)");
    // The limit may follow a least number.
    return file_.integerIn(setting, words[3].substr(words[3].find(',') + 1));
  }

  void readVariableMasses(StatedSearch& search) const {
    int most = 0;
    for (const std::string& setting : file_.namesStartingWith("variable_mod"))
      most = std::min(most + readVariableMass(setting, search), 1000);
    search.most_variable =
        std::min(most, file_.integer("max_variable_mods_in_peptide").value_or(5));
  }

  void readPrecursors(StatedSearch& search) const {
    constexpr int kHighestUsualCharge = 4;
    search.mass_offsets = file_.numbers("mass_offsets");
    std::erase_if(search.mass_offsets, [](double offset) { return offset < 0; });
    // Left to itself, Comet also takes a spectrum without a charge for singly charged.
    if (const auto charges = file_.range("precursor_charge"))
      search.charges = charges->first > 0 ? *charges : std::pair(1, kHighestUsualCharge);

    const std::optional<double> plain = file_.number("peptide_mass_tolerance");
    const std::optional<double> upper = file_.number("peptide_mass_tolerance_upper");
    if (!plain && !upper) return;
    const double high = upper.value_or(plain.value_or(0));
    const double low = file_.number("peptide_mass_tolerance_lower").value_or(-plain.value_or(high));
    const int units = file_.integer("peptide_mass_units").value_or(0);
    double factor = units == 1 ? 0.001 : 1;
    if (units != 2 && file_.integer("precursor_tolerance_type") == 1) {
      factor *= kHighestUsualCharge;
      search.unfollowed.push_back(concat(file_.setting("precursor_tolerance_type"),
                                         " (every precursor has the window of charge ",
                                         kHighestUsualCharge, ')'));
    }
    search.precursor = {low * factor, high * factor, units == 2};
  }

  /// The meanings of the numbers changed in 2017 and in 2024.
  void readIsotopes(StatedSearch& search) const {
    using Steps = std::pair<int, int>;
    constexpr Steps kLabels{1, 0};
    constexpr double kLabelDaltons = 4.0070995;
    const std::optional<int> choice = file_.integer("isotope_error");
    if (!choice) return;
    std::vector<Steps> meanings{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {-1, 3}, {-1, 1}, {-3, 3}, kLabels};
    if (year_ < 2024)
      meanings = {{0, 0}, {0, 1}, {0, 2}, {0, 3}, kLabels, {-1, 3}, {-3, 3}, {-1, 1}};
    if (year_ < 2017) meanings = {{0, 0}, {-1, 3}, kLabels};
    if (*choice < 0 || *choice >= std::ssize(meanings))
      file_.refuse("isotope_error", "Comet has no such choice");
    const Steps steps = meanings[*choice];
    for (int step = steps.first; step <= steps.second; ++step) search.isotopes.push_back(step);
    if (steps != kLabels) return;
    search.isotopes = {0};
    const std::vector<double> offsets =
        search.mass_offsets.empty() ? std::vector{0.0} : std::exchange(search.mass_offsets, {});
    for (const double offset : offsets) {
      for (int labels = -2; labels <= 2; ++labels)
        search.mass_offsets.push_back(offset + labels * kLabelDaltons);
    }
  }

  /// An ion matches within its bin, and at half weight within the two beside it if they count.
  void readFragments(StatedSearch& search) const {
    constexpr double kWidestWithFlanks = 0.5;
    if (const std::optional<double> bin = file_.number("fragment_bin_tol")) {
      const bool has_flanks = file_.integer("theoretical_fragment_ions") == 0;
      const double reach = std::max(*bin / 2, has_flanks ? std::min(*bin, kWidestWithFlanks) : 0);
      search.fragment = {-reach, reach};
    }
    for (const char series : std::string_view("abcxyz")) {
      if (file_.integer(concat("use_", upperCase(series), "_ions")).value_or(0) != 0)
        search.ion_types.emplace_back(1, series);
    }
  }

  ParameterLines file_;
  int year_;
};

}  // namespace

std::unique_ptr<NextEngine> asCometParameters(const std::string& path, const std::string& text) {
  constexpr int kYearOfTwoBounds = 2024;
  ParameterLines file(path, text, kCometEnzymes);
  const std::size_t version = text.find(kCometVersion);
  if (version == std::string::npos && !file.has("search_enzyme_number")) return nullptr;
  int year = kYearOfTwoBounds - (file.has("peptide_mass_tolerance_upper") ? 0 : 1);
  if (version != std::string::npos)
    year = toNumber<int>(text.substr(version + kCometVersion.size(), 4)).value_or(year);
  return std::make_unique<Comet>(std::move(file), year);
}

}  // namespace prefilter
