#include "options/chemistry/modification_names.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "options/chemistry/modification_behaviour.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

using Names = std::vector<std::string>;

// Heavy isotopes add less to a residue, and hardly any chemistry does.
constexpr double kHeaviestLabelDaltons = 12;
constexpr double kHeaviestModificationDaltons = 10'000;
// Half of what lies between sulfate and phosphate.
constexpr double kSameMassDaltons = 0.0045;
constexpr std::string_view kResiduesWithOneMass = "ACDEFGHIKLMNOPQRSTUVWY";

/// What stands before the last parentheses.
std::string_view headOf(std::string_view name) {
  return trimmed(siteOf(name).empty() ? name : name.substr(0, name.rfind('(')));
}

/// "STY" and "N-term QE" name several. None if it is no site.
Names singleSites(std::string_view sites) {
  std::string prefix;
  for (const std::string_view terminus : kTermini) {
    if (!equalIgnoringCase(sites.substr(0, terminus.size()), terminus)) continue;
    sites = trimmed(sites.substr(terminus.size()));
    if (sites.empty()) return {std::string(terminus)};
    prefix = concat(terminus, ' ');
    break;
  }
  Names single;
  for (const char letter : sites) {
    if (letter == ',' || isBlank(letter)) continue;
    if (kResiduesWithOneMass.find(letter) == std::string_view::npos) return {};
    single.push_back(prefix + letter);
  }
  return single;
}

Modification placedAt(std::string_view site) {
  Modification modification;
  if (site.find("N-term") != std::string_view::npos)
    modification.site = Modification::Site::kNTerminus;
  if (site.find("C-term") != std::string_view::npos)
    modification.site = Modification::Site::kCTerminus;
  modification.needs_protein_terminus = site.starts_with("Protein");
  if (!site.ends_with("-term")) modification.residue = site.back();
  return modification;
}

/// UniMod counts these from the bare residue. Ammonia-loss and Dehydrated it counts from a cysteine
/// that is alkylated, so they add.
Modification::Fate fateOfResidue(std::string_view title) {
  for (const std::string_view loss : {"Met-loss", "Lys-loss", "Arg-loss"}) {
    if (title.starts_with(loss)) return Modification::Fate::kRemoved;
  }
  const bool rebuilds = title.find("->") != std::string_view::npos ||
                        title == "Pyro-carbamidomethyl" || title == "Tripalmitate" ||
                        title == "Gly-loss+Amide";
  return rebuilds ? Modification::Fate::kRebuilt : Modification::Fate::kKept;
}

std::optional<int> accessionIn(std::string_view word) {
  constexpr std::string_view kPrefix = "UNIMOD:";
  if (!equalIgnoringCase(word.substr(0, kPrefix.size()), kPrefix)) return std::nullopt;
  return toNumber<int>(word.substr(kPrefix.size()));
}

std::vector<const UniModEntry*> entriesCalled(std::string_view head,
                                              const ChemistryCatalogue& catalogue) {
  const std::optional<int> accession = accessionIn(head);
  std::vector<const UniModEntry*> entries;
  for (const UniModEntry& entry : catalogue.unimod) {
    if (entry.title == head || entry.accession == accession) entries.push_back(&entry);
  }
  return entries;
}

std::string adviceOn(std::string_view typed, std::string_view option,
                     const ChemistryCatalogue& catalogue) {
  // A title may end in parentheses itself.
  auto entries = entriesCalled(typed, catalogue);
  if (entries.empty()) entries = entriesCalled(headOf(typed), catalogue);
  if (!entries.empty()) {
    std::string advice =
        concat("; it needs one of its sites, as in ", inQuotes(entries.back()->name), ": ");
    appendJoined(advice, entries, ", ",
                 [](const UniModEntry* entry) { return siteOf(entry->name); });
    return advice;
  }
  if (toNumber(headOf(typed))) return concat("; a mass belongs in -", option, "_masses");

  Names titles;
  for (const UniModEntry& entry : catalogue.unimod) titles.push_back(entry.title);
  Names nearest = nearestNames(headOf(typed), titles);
  for (std::string& title : nearest) {
    const std::string on_same_site = concat(title, " (", siteOf(typed), ')');
    const Names sites = singleSites(siteOf(typed));
    const bool fits =
        !sites.empty() && findEntry(concat(title, " (", sites.front(), ')'), catalogue) != nullptr;
    title = fits ? on_same_site : entriesCalled(title, catalogue).front()->name;
  }
  return nearest.empty() ? "; '--help WORD' looks one up by name or mass" : suggesting(nearest);
}

std::vector<Modification> readName(std::string_view typed, std::string_view option,
                                   const ChemistryCatalogue& catalogue) {
  if (const UniModEntry* const entry = findEntry(typed, catalogue)) return {modificationOf(*entry)};
  const auto entries = entriesCalled(headOf(typed), catalogue);
  const Names sites = singleSites(siteOf(typed));
  std::vector<Modification> found;
  for (const std::string& site : sites) {
    const auto entry =
        std::ranges::find(entries, site, [](const UniModEntry* one) { return siteOf(one->name); });
    if (entry != entries.end()) found.push_back(modificationOf(**entry));
  }
  if (found.empty() || found.size() < sites.size()) {
    throw InvalidOption(
        concat('-', option, " cannot be ", inQuotes(typed), adviceOn(typed, option, catalogue)));
  }
  return found;
}

void adoptBehaviour(const UniModEntry& entry, Modification& modification) {
  modification.blocks_cut |= blocksCut(entry);
  if (!isLabile(entry)) return;
  modification.is_labile = true;
  modification.diagnostic_mzs = diagnosticIonsOf(entry);
}

/// It behaves as UniMod's modifications of that mass and site do.
std::vector<Modification> readMass(std::string_view typed, std::string_view option,
                                   const ChemistryCatalogue& catalogue) {
  const double daltons = toNumber(headOf(typed)).value_or(0);
  const Names sites = singleSites(siteOf(typed));
  const bool is_in_range =
      std::abs(daltons) >= 1e-6 && std::abs(daltons) <= kHeaviestModificationDaltons;
  if (sites.empty() || !is_in_range) {
    throw InvalidOption(
        concat('-', option, " cannot be ", inQuotes(typed), ": it needs a mass of up to ",
               kHeaviestModificationDaltons,
               " Da, not 0, and a site, in quotes, as in '114.04293 (K)' or '28.0313 (N-term)'"));
  }
  std::vector<Modification> found;
  for (const std::string& site : sites) {
    // As its name will spell it.
    found.push_back(modificationOf(std::llround(daltons * 1e6) * 1000, site));
    for (const UniModEntry& entry : catalogue.unimod) {
      if (std::abs(entry.daltons - daltons) <= kSameMassDaltons && siteOf(entry.name) == site)
        adoptBehaviour(entry, found.back());
    }
  }
  return found;
}

std::vector<Modification> readNameOrMass(std::string_view typed, std::string_view option,
                                         const ChemistryCatalogue& catalogue) {
  return toNumber(headOf(typed)) ? readMass(typed, option, catalogue)
                                 : readName(typed, option, catalogue);
}

void addChannels(const Names& channels, const ChemistryCatalogue& catalogue,
                 std::vector<Modification>& all) {
  std::map<std::string, Modification> labels;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    if (trimmed(channels[channel]) == "none") continue;
    for (const auto part : std::views::split(channels[channel], ';')) {
      const std::string_view typed = trimmed({part.begin(), part.end()});
      for (const Modification& one : readNameOrMass(typed, "modifications:channels", catalogue))
        labels.try_emplace(one.name, one).first->second.channels.push_back(channel);
    }
  }
  for (const auto& [name, label] : labels) all.push_back(label);
}

/// Leaves `flag` on the modifications that `words` name, and with "auto" on those that have it.
void setFlag(bool Modification::*flag, const Names& words, std::string_view option,
             const ChemistryCatalogue& catalogue, std::vector<Modification>& all) {
  constexpr std::string_view kKnown = "auto";
  for (Modification& one : all) one.*flag = one.*flag && std::ranges::count(words, kKnown) > 0;
  for (const std::string& word : words) {
    if (word == kKnown) continue;
    for (const Modification& named : readNameOrMass(trimmed(word), option, catalogue)) {
      const auto declared = std::ranges::find(all, named.name, &Modification::name);
      const bool must_vary = flag == &Modification::blocks_cut;
      if (declared == all.end() || (must_vary && declared->isOnEverySite())) {
        throw InvalidOption(concat('-', option, " names ", inQuotes(named.name),
                                   ", which is not a ", must_vary ? "variable " : "",
                                   "modification of this search"));
      }
      (*declared).*flag = true;
    }
  }
}

struct ModificationList {
  std::string_view option;
  Names ChemistryOptions::*names;
  bool fixed;

  /// By their exact names.
  [[nodiscard]] std::map<std::string, Modification> read(
      const ChemistryOptions& options, const ChemistryCatalogue& catalogue) const {
    std::map<std::string, Modification> found;
    for (const std::string& word : options.*names) {
      const std::string_view typed = trimmed(word);
      for (Modification& one : option.ends_with("_masses") ? readMass(typed, option, catalogue)
                                                           : readName(typed, option, catalogue)) {
        one.fixed = fixed;
        found.emplace(one.name, one);
      }
    }
    return found;
  }
};

constexpr std::array<ModificationList, 4> kModificationLists{{
    {"modifications:fixed", &ChemistryOptions::fixed_modifications, true},
    {"modifications:fixed_masses", &ChemistryOptions::fixed_masses, true},
    {"modifications:variable", &ChemistryOptions::variable_modifications, false},
    {"modifications:variable_masses", &ChemistryOptions::variable_masses, false},
}};

}  // namespace

std::string_view siteOf(std::string_view name) {
  const std::size_t open = name.rfind('(');
  if (open == std::string_view::npos || !name.ends_with(')')) return {};
  return trimmed(name.substr(open + 1, name.size() - open - 2));
}

const UniModEntry* findEntry(std::string_view name, const ChemistryCatalogue& catalogue) {
  const auto found = std::ranges::find(catalogue.unimod, name, &UniModEntry::name);
  return found == catalogue.unimod.end() ? nullptr : &*found;
}

Modification modificationOf(const UniModEntry& entry) {
  Modification modification = placedAt(siteOf(entry.name));
  const bool is_terminal = modification.site != Modification::Site::kResidue;
  modification.name = entry.name;
  modification.label = concat(is_terminal ? ".(" : "(", entry.title, ')');
  modification.delta = toMass(entry.daltons);
  modification.title = entry.title;
  modification.accession = entry.accession;
  if (entry.title.starts_with("Label:")) {
    const bool is_pure = entry.title.find('+') == std::string::npos;
    modification.stacking =
        is_pure ? Modification::Stacking::kLabel : Modification::Stacking::kWithOwnLabel;
  }
  if (is_terminal && modification.residue != Modification::kAnyResidue)
    modification.fate_of_residue = fateOfResidue(entry.title);
  adoptBehaviour(entry, modification);
  return modification;
}

Modification modificationOf(Mass delta, std::string_view site) {
  Modification modification = placedAt(site);
  modification.name = concat(signedMass(delta), " (", site, ')');
  modification.label = massLabel(modification.site, delta);
  modification.delta = delta;
  modification.stacking = std::abs(toDaltons(delta)) < kHeaviestLabelDaltons
                              ? Modification::Stacking::kLabel
                              : Modification::Stacking::kMass;
  return modification;
}

ChemistryOptions withExactNames(ChemistryOptions options, const ChemistryCatalogue& catalogue) {
  for (const ModificationList& list : kModificationLists) {
    Names exact;
    for (const auto& [name, modification] : list.read(options, catalogue)) exact.push_back(name);
    options.*list.names = std::move(exact);
  }
  // A mistake in the other lists is to show before the search starts, too.
  modificationsOf(options, catalogue);
  return options;
}

std::vector<Modification> modificationsOf(const ChemistryOptions& options,
                                          const ChemistryCatalogue& catalogue) {
  std::vector<Modification> all;
  for (const ModificationList& list : kModificationLists) {
    for (const auto& [name, modification] : list.read(options, catalogue))
      all.push_back(modification);
  }
  addChannels(options.channels, catalogue, all);
  setFlag(&Modification::is_labile, options.labile, "modifications:labile", catalogue, all);
  setFlag(&Modification::blocks_cut, options.blocking, "modifications:blocking", catalogue, all);
  for (Modification& one : all) {
    if (one.is_labile)
      std::ranges::copy(options.diagnostic_mzs, std::back_inserter(one.diagnostic_mzs));
  }
  return all;
}

std::vector<const UniModEntry*> lookUpModifications(std::string_view words,
                                                    const ChemistryCatalogue& catalogue) {
  if (accessionIn(words)) return entriesCalled(words, catalogue);
  const std::optional<double> daltons = toNumber(words);
  // A mass is as exact as its digits, down to what tells UniMod's entries apart.
  const std::size_t point = words.find('.');
  const double tolerance = point == std::string_view::npos
                               ? 0.5
                               : std::max(0.002, std::pow(0.1, words.size() - point - 1));
  std::vector<const UniModEntry*> found;
  for (const UniModEntry& entry : catalogue.unimod) {
    if (daltons ? std::abs(entry.daltons - *daltons) <= tolerance
                : containsIgnoringCase(entry.name, words) ||
                      containsIgnoringCase(entry.description, words)) {
      found.push_back(&entry);
    }
  }
  return found;
}

}  // namespace prefilter
