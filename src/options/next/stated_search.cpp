#include "options/next/stated_search.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <tuple>

#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "peptides/chemistry/residues.h"

namespace prefilter {
namespace {

using MassAtSite = StatedSearch::MassAtSite;

// Parameter files give three or four decimals.
constexpr double kRoundingDaltons = 0.001;
// A wider window is meant for modifications, and not for errors of the precursor.
constexpr double kWidestClosedDaltons = 20;
constexpr double kTryptophanDaltons = 186.08;
constexpr double kWaterDaltons = 18.02;
constexpr int kMostOfAByte = 255;

/// Without the dust of a sum.
std::string plainNumber(double number) { return concat(std::round(number * 1e6) / 1e6); }

std::string ruleOf(const StatedSearch::Enzyme& enzyme) {
  std::string rule = concat(enzyme.cuts_before ? "(?=[" : "(?<=[", enzyme.residues, "])");
  if (!enzyme.unless.empty())
    append(rule, enzyme.cuts_before ? "(?<![" : "(?![", enzyme.unless, "])");
  return rule;
}

OptionWords enzymeOption(std::vector<StatedSearch::Enzyme> enzymes,
                         const ChemistryCatalogue& catalogue) {
  if (enzymes.empty()) return {"enzyme", {std::string(kUnspecificEnzyme)}};
  std::erase_if(enzymes, [](const auto& enzyme) { return enzyme.residues.empty(); });
  if (enzymes.empty()) return {"enzyme", {std::string(kNoEnzyme)}};

  const std::string rule = joined(enzymes, "|", ruleOf);
  // The ends of a text are cuts for some rules, so no bond that counts lies there.
  std::string all_bonds = "A";
  for (const char before : kStandardResidues) {
    for (const char after : kStandardResidues) append(all_bonds, before, after);
  }
  all_bonds += 'A';
  const std::vector<std::size_t> cuts = catalogue.find_cuts(rule, all_bonds);
  for (const auto& [name, known] : catalogue.enzymes) {
    if (name != kUnspecificEnzyme && name != kNoEnzyme &&
        catalogue.find_cuts(known, all_bonds) == cuts)
      return {"enzyme", {name}};
  }
  return {"enzyme_rule", {rule}};
}

void addDigestion(const StatedSearch& search, std::vector<OptionWords>& options) {
  if (!search.enzymes.empty()) {
    options.push_back({"peptide:specificity", {search.is_semi_specific ? "semi" : "full"}});
    if (search.missed_cleavages) {
      options.push_back(
          {"peptide:missed_cleavages", {concat(std::min(*search.missed_cleavages, kMostOfAByte))}});
    }
  }
  if (search.lengths) {
    const int longest = std::min(search.lengths->second, kMostOfAByte);
    const double by_mass = std::ceil((search.least_daltons - kWaterDaltons) / kTryptophanDaltons);
    const int needed = static_cast<int>(std::max(1.0, std::min<double>(by_mass, longest)));
    options.push_back({"peptide:min_size", {concat(std::max(search.lengths->first, needed))}});
    options.push_back({"peptide:max_size", {concat(longest)}});
  }
  options.push_back({"peptide:clip_methionine", {search.clips_methionine ? "true" : "false"}});
}

std::string siteName(const MassAtSite& one) {
  if (one.residue == 0) return one.terminus;
  return concat(one.terminus, one.terminus.empty() ? "" : " ", one.residue);
}

/// Of isomers, the oldest entry is the usual one. Null if UniMod has none.
const UniModEntry* entryOfMass(double daltons, const std::string& site,
                               const ChemistryCatalogue& catalogue) {
  const auto distance = [&](const UniModEntry& entry) {
    return std::tuple(std::lround(std::abs(entry.daltons - daltons) * 1e4), entry.accession);
  };
  const UniModEntry* best = nullptr;
  for (const UniModEntry& entry : catalogue.unimod) {
    if (std::abs(entry.daltons - daltons) > kRoundingDaltons || siteOf(entry.name) != site ||
        entry.description.find("substitution") != std::string::npos)
      continue;
    if (best == nullptr || distance(entry) < distance(*best)) best = &entry;
  }
  return best;
}

/// The options that hold one kind of modifications, by name and by mass.
struct NamesAndMasses {
  std::set<std::string> names;
  std::set<std::string> masses;

  void add(const MassAtSite& one, const UniModEntry* entry) {
    if (entry != nullptr) {
      names.insert(entry->name);
    } else {
      masses.insert(concat(plainNumber(one.daltons), " (", siteName(one), ')'));
    }
  }
  void addTo(std::vector<OptionWords>& options, const std::string& name) const {
    options.push_back({name, {names.begin(), names.end()}});
    options.push_back({name + "_masses", {masses.begin(), masses.end()}});
  }
};

/// A name stands for the whole of its site, and a mass for what it adds. So beside a fixed
/// modification, only one that replaces the label of an amine can be named.
const UniModEntry* entryOfVariable(const MassAtSite& one, const StatedSearch& search,
                                   const ChemistryCatalogue& catalogue) {
  const bool is_at_start = one.terminus.ends_with("N-term");
  const double fixed = one.terminus.empty() ? search.fixedAt("", one.residue)
                                            : search.fixedAt(is_at_start ? "N-term" : "C-term", 0);
  const bool is_amine = is_at_start || (one.terminus.empty() && one.residue == 'K');
  if (fixed != 0 && !is_amine) return nullptr;
  return entryOfMass(one.daltons + fixed, siteName(one), catalogue);
}

void addModifications(const StatedSearch& search, const ChemistryCatalogue& catalogue,
                      std::vector<OptionWords>& options) {
  NamesAndMasses fixed;
  for (const MassAtSite& one : search.fixed)
    fixed.add(one, entryOfMass(one.daltons, siteName(one), catalogue));
  fixed.addTo(options, "modifications:fixed");
  options.push_back({"modifications:channels", {}});

  NamesAndMasses variable;
  for (const MassAtSite& one : search.variable)
    variable.add(one, entryOfVariable(one, search, catalogue));
  variable.addTo(options, "modifications:variable");
  if (search.most_variable && !search.variable.empty()) {
    options.push_back({"modifications:variable_max_per_peptide",
                       {concat(std::min(*search.most_variable, kMostOfAByte))}});
  }
}

double reachOf(const StatedSearch::Window& window) {
  return std::max(std::abs(window.low), std::abs(window.high));
}

void addTolerance(const std::string& section, const std::optional<StatedSearch::Window>& window,
                  std::vector<OptionWords>& options) {
  if (!window) return;
  options.push_back({section + ":mass_tolerance", {plainNumber(reachOf(*window))}});
  options.push_back({section + ":mass_tolerance_unit", {window->in_ppm ? "ppm" : "Da"}});
}

void addPrecursors(const StatedSearch& search, std::vector<OptionWords>& options) {
  const std::optional<StatedSearch::Window>& window = search.precursor;
  std::set<double> offsets(search.mass_offsets.begin(), search.mass_offsets.end());
  if (search.searches_isolation_window) {
    options.push_back({"precursor:mode", {"isolation"}});
  } else if (window && !window->in_ppm && reachOf(*window) > kWidestClosedDaltons) {
    if (offsets.empty()) offsets = {0};
    options.push_back({"precursor:mode", {"open"}});
    options.push_back({"precursor:open_min", {plainNumber(*offsets.begin() + window->low)}});
    options.push_back({"precursor:open_max", {plainNumber(*offsets.rbegin() + window->high)}});
    addTolerance("precursor", search.true_precursor, options);
  } else {
    addTolerance("precursor", window, options);
    offsets.erase(0);
    if (!offsets.empty()) {
      options.push_back(
          {"precursor:mass_offsets", wordsOf(std::vector(offsets.begin(), offsets.end()))});
    }
  }
  if (!search.isotopes.empty()) options.push_back({"precursor:isotopes", wordsOf(search.isotopes)});
  if (search.charges) {
    options.push_back({"precursor:min_charge", {concat(search.charges->first)}});
    options.push_back({"precursor:max_charge", {concat(search.charges->second)}});
  }
}

}  // namespace

double StatedSearch::fixedAt(const std::string& terminus, char residue) const {
  double daltons = 0;
  for (const MassAtSite& one : fixed)
    daltons += one.terminus == terminus && one.residue == residue ? one.daltons : 0;
  return daltons;
}

void StatedSearch::add(std::vector<MassAtSite>& list, MassAtSite modification,
                       const std::string& setting) {
  if (std::abs(modification.daltons) < kRoundingDaltons) return;
  const char residue = modification.residue;
  if (residue == 0 || residue == 'O' || residue == 'U' ||
      kStandardResidues.find(residue) != std::string_view::npos) {
    list.push_back(std::move(modification));
  } else {
    unfollowed.push_back(concat(setting, " (left out on '", residue, "')"));
  }
}

std::vector<OptionWords> optionsOf(const StatedSearch& search,
                                   const ChemistryCatalogue& catalogue) {
  std::vector<OptionWords> options{enzymeOption(search.enzymes, catalogue)};
  addDigestion(search, options);
  addModifications(search, catalogue, options);
  addPrecursors(search, options);
  addTolerance("fragment", search.fragment, options);
  if (!search.ion_types.empty()) options.push_back({"fragment:ion_types", search.ion_types});
  return options;
}

}  // namespace prefilter
