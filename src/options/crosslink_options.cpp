#include "options/crosslink_options.h"

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "options/presets.h"
#include "peptides/chemistry/residues.h"
#include "prefilter/search.h"

namespace prefilter {
namespace {

constexpr std::string_view kNoLinker = "none";
constexpr std::string_view kCustomLinker = "custom";
constexpr std::string_view kKeepOptions = "crosslink:keep_options";
constexpr double kHeaviestLinker = 10'000;

const std::vector<OptionWords>& crosslinkDefaults() {
  static const std::vector<OptionWords> defaults{
      // A cut before proline is rare, but one peptide that is missed loses all of its links.
      {"enzyme", {"Trypsin/P"}},
      {"peptide:min_size", {"5"}},
      // The link itself blocks one.
      {"peptide:missed_cleavages", {"3"}},
      {"peptide:clip_methionine", {"true"}},
      {"precursor:mass_tolerance", {"10"}},
      {"precursor:isotopes", {"0", "1", "2", "3"}},
      {"precursor:min_charge", {"3"}},
      {"precursor:max_charge", {"6"}},
      {"score:max_peaks", {"250"}},
  };
  return defaults;
}

Linker readLinker(const OptionValues& values) {
  const std::string name = values.text("crosslink:linker");
  Linker linker = name == kCustomLinker ? Linker{.name = name} : linkerNamed(name);
  if (name == kCustomLinker) {
    if (!values.isGiven("crosslink:mass") || values.texts("crosslink:sites_a").empty()) {
      throw InvalidOption("-crosslink:linker custom needs -crosslink:mass and -crosslink:sites_a");
    }
    linker.mass = values.number("crosslink:mass");
  } else if (values.isGiven("crosslink:mass")) {
    throw InvalidOption("-crosslink:mass needs -crosslink:linker custom");
  }
  if (const Words sites = values.texts("crosslink:sites_a"); !sites.empty()) {
    const bool has_equal_ends = linker.end_a == linker.end_b;
    linker.end_a = ReactiveSites::named(sites);
    if (has_equal_ends) linker.end_b = linker.end_a;
  }
  if (const Words sites = values.texts("crosslink:sites_b"); !sites.empty()) {
    linker.end_b = ReactiveSites::named(sites);
  }
  if (const auto stubs = values.numbers("crosslink:stubs"); !stubs.empty()) linker.stubs = stubs;
  if (const auto masses = values.numbers("crosslink:mono_links"); !masses.empty()) {
    linker.mono_links = masses;
    std::erase(linker.mono_links, 0.0);
  }
  return linker;
}

}  // namespace

void addCrosslinkOptions(OptionList& list) {
  Words linkers{std::string(kNoLinker)};
  for (const Linker& linker : knownLinkers()) linkers.push_back(linker.name);
  linkers.emplace_back(kCustomLinker);
  Words residues;
  for (const char letter : kStandardResidues) residues.emplace_back(1, letter);
  Words sites = residues;
  for (const std::string_view name :
       {ReactiveSites::kNTerminus, ReactiveSites::kCTerminus, ReactiveSites::kAny}) {
    sites.emplace_back(name);
  }
  const CrosslinkOptions usual;

  list.add("crosslink:linker", std::string(kNoLinker),
           "Search for pairs of peptides that this linker joins, or for 'custom' the one that the "
           "options below describe. Options that are not given then default to Trypsin/P, 3 missed "
           "cleavages, 5 residues or more, a clipped methionine, 10 ppm for the precursor, isotope "
           "errors 0 to 3, charges 3 to 6 and 250 peaks.")
      .oneOf(linkers);
  list.addFlag(
      std::string(kKeepOptions),
      "Keep the linker from changing the defaults of other options. Set it in an INI file, "
      "TOPPAS or KNIME, where a value that equals the usual default counts as not given.");
  list.add("crosslink:mass", 0.0, "What a 'custom' linker adds to its two peptides, in Da.")
      .between(-kHeaviestLinker, kHeaviestLinker);
  list.add("crosslink:sites_a", Words{},
           "Where the linker's first end reacts. A named linker has its own.")
      .oneOf(sites);
  list.add("crosslink:sites_b", Words{},
           "Where its second end reacts, if that differs from the first.")
      .oneOf(sites);
  list.add("crosslink:minor_sites", Words{"S", "T", "Y"},
           "Residues with which an end that takes K also reacts, but less often.")
      .oneOf(residues);
  list.add("crosslink:mono_links", std::vector<double>{},
           "What the linker adds to one peptide when its second end is quenched, in Da. A named "
           "linker has its own, and 0 means none.")
      .between(-kHeaviestLinker, kHeaviestLinker);
  list.add("crosslink:stubs", std::vector<double>{},
           "What stays on a peptide when a collision breaks the linker, in Da. A named linker has "
           "its own.")
      .between(-kHeaviestLinker, kHeaviestLinker);
  list.add("crosslink:fdr", usual.fdr,
           "The FDR, as a fraction of 1, at which the summary, the report and -out_xiview accept "
           "cross-links.")
      .between(0.0, 1.0);
  list.add("crosslink:first_peptides", static_cast<int>(usual.first_peptides),
           "Number of peptides that the engine picks for a spectrum, each as one half of a pair.")
      .between(1, kMaxTopHits)
      .advanced();
  list.add("crosslink:partners", static_cast<int>(usual.partners),
           "Number of partners after which no further first peptide is tried for a spectrum. The "
           "time for pairing grows with it.")
      .atLeast(1)
      .advanced();
  list.section("crosslink", "Cross-linked peptides");
}

void setCrosslinkDefaults(OptionValues& values) {
  if (values.text("crosslink:linker") == kNoLinker || values.flag(kKeepOptions)) return;
  const bool is_in_ppm = values.text("precursor:mass_tolerance_unit") == "ppm";
  for (const auto& [option, words] : crosslinkDefaults()) {
    if (is_in_ppm || option != "precursor:mass_tolerance") values.setUnlessGiven(option, words);
  }
}

std::string changedByLinker(const OptionValues& values) {
  std::string typed;
  for (const auto& [option, words] : crosslinkDefaults()) {
    if (values.isGiven(option) || values.hasDefault(option)) continue;
    append(typed, typed.empty() ? "-" : " -", option);
    if (std::holds_alternative<bool>(values.value(option))) continue;
    for (const std::string& word : words) append(typed, ' ', word);
  }
  return typed;
}

void spellOutCrosslinkDefaults(OptionValues& values) {
  const OptionValues used = withPresets(values);
  if (used.text("crosslink:linker") == kNoLinker) return;
  for (const OptionWords& option : crosslinkDefaults())
    values.set(option.name, wordsOf(used.value(option.name)));
  values.set(kKeepOptions, {"true"});
}

std::optional<CrosslinkOptions> readCrosslinkOptions(const OptionValues& values) {
  if (values.text("crosslink:linker") == kNoLinker) {
    for (const Option& option : values.list().options()) {
      if (option.section() == "crosslink" && option.name != kKeepOptions &&
          !values.hasDefault(option.name)) {
        throw InvalidOption(concat('-', option.name, " needs -crosslink:linker"));
      }
    }
    return std::nullopt;
  }
  for (const std::string_view name :
       {"precursor:mode", "precursor:mass_offsets", "modifications:discover", "score:type",
        "report:features", "report:fragments", "fragment:ion_trap_tolerance", "fdr:by_database"}) {
    if (!values.hasDefault(name)) {
      throw InvalidOption(concat('-', name, " must keep its default with -crosslink:linker"));
    }
  }
  return CrosslinkOptions{.linker = readLinker(values),
                          .minor_sites = joined(values.texts("crosslink:minor_sites"), ""),
                          .first_peptides = values.count("crosslink:first_peptides"),
                          .partners = values.count("crosslink:partners"),
                          .fdr = values.number("crosslink:fdr")};
}

}  // namespace prefilter
