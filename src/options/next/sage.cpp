// Sage's configuration, with the defaults of its source. Its results.json is one too.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "options/nearest_names.h"
#include "options/next/next_engine.h"
#include "options/next/parameter_lines.h"

namespace prefilter {
namespace {

using Json = nlohmann::ordered_json;

class Sage final : public NextEngine {
 public:
  Sage(std::string path, Json root) : path_(std::move(path)), root_(std::move(root)) {}

  [[nodiscard]] std::string name() const override { return "Sage"; }

  [[nodiscard]] StatedSearch search() const override {
    StatedSearch search;
    readDigestion(search);
    readModifications(search);
    search.precursor = windowAt("/precursor_tol");
    search.searches_isolation_window = valueAt("/wide_window", false);
    const auto [first, last] = valueAt("/isotope_errors", std::pair(0, 0));
    if (first < -kMostIsotopes || last > kMostIsotopes) refuse("/isotope_errors");
    for (int step = first; step <= last; ++step) search.isotopes.push_back(step);
    search.charges = valueAt("/precursor_charge", std::pair(2, 4));
    if (valueAt("/override_precursor_charge", false))
      search.unfollowed.emplace_back("'override_precursor_charge' (stated charges hold)");
    search.fragment = windowAt("/fragment_tol");
    search.ion_types = valueAt("/database/ion_kinds", Words{"b", "y"});
    search.decoy_tag = valueAt<std::string>("/database/decoy_tag", "rev_");
    return search;
  }

  [[nodiscard]] std::string copyFor(const DatabaseToSearch& database) const override {
    Json copy = root_;
    Json& section = copy["database"];
    section["fasta"] = database.path;
    section["decoy_tag"] = database.decoy_tag;
    section["generate_decoys"] = false;
    if (database.holds_peptides) section["enzyme"]["cleave_at"] = "$";
    try {
      return copy.dump(2) + '\n';
    } catch (const Json::type_error&) {
      throw InvalidOption("Sage's -out_parameters needs UTF-8 in -out_fasta and -decoys:string");
    }
  }

  [[nodiscard]] std::string decoySettings(const std::string& tag) const override {
    return "generate_decoys false and decoy_tag " + tag;
  }

  [[nodiscard]] bool findsTagAsSuffix() const override { return true; }

 private:
  static constexpr int kMostIsotopes = 10;

  /// Null if it is missing, which means the same to Sage.
  [[nodiscard]] Json at(const std::string& pointer) const {
    const Json::json_pointer place(pointer);
    return root_.contains(place) ? root_.at(place) : Json();
  }

  [[noreturn]] void refuse(const std::string& pointer) const {
    throw CorruptInput(path_,
                       concat(pointer.substr(1), " cannot be ", inQuotes(at(pointer).dump())));
  }

  template <typename Value>
  [[nodiscard]] Value valueAt(const std::string& pointer, const Value& otherwise) const {
    const Json value = at(pointer);
    try {
      return value.is_null() ? otherwise : value.get<Value>();
    } catch (const Json::exception&) {
      refuse(pointer);
    }
  }

  /// Sage's bounds are of the calculated less the observed mass.
  [[nodiscard]] std::optional<StatedSearch::Window> windowAt(const std::string& pointer) const {
    if (at(pointer).is_null()) return std::nullopt;
    for (const auto& [unit, factor] : {std::pair("/da", 1.0), {"/ppm", 1.0}, {"/pct", 1e4}}) {
      if (at(pointer + unit).is_null()) continue;
      const auto [low, high] = valueAt(pointer + unit, std::pair(0.0, 0.0));
      return StatedSearch::Window{-high * factor, -low * factor, std::string_view(unit) != "/da"};
    }
    refuse(pointer);
  }

  /// The defaults differ if the whole section is missing.
  void readDigestion(StatedSearch& search) const {
    const std::string enzyme = "/database/enzyme";
    const bool is_stated = !at(enzyme).is_null();
    if (is_stated && !at(enzyme).is_object()) refuse(enzyme);
    const auto cut = valueAt<std::string>(enzyme + "/cleave_at", "KR");
    const auto unless = valueAt<std::string>(enzyme + "/restrict", is_stated ? "" : "P");
    if (cut != "$" && residuesIn(cut) != cut) refuse(enzyme + "/cleave_at");
    StatedSearch::Enzyme one{residuesIn(cut), residuesIn(unless)};
    if (!valueAt(enzyme + "/c_terminal", true)) {
      // Sage looks at the residue after the bond here too.
      std::erase_if(one.residues, [&](char c) { return unless.find(c) != std::string::npos; });
      one = {one.residues, "", /*cuts_before=*/true};
    }
    if (!cut.empty()) search.enzymes = {one};
    search.is_semi_specific = cut != "$" && valueAt(enzyme + "/semi_enzymatic", false);
    search.missed_cleavages = valueAt(enzyme + "/missed_cleavages", is_stated ? 1 : 0);
    search.lengths = {valueAt(enzyme + "/min_len", 5), valueAt(enzyme + "/max_len", 50)};
    search.least_daltons = valueAt("/database/peptide_min_mass", 500.0);
  }

  /// Calls `take(modification, name)` for each. Older releases have one mass for a site.
  void forEachMass(const std::string& pointer, StatedSearch& search, const auto& take) const {
    constexpr std::string_view kSigns = "^$[]";
    const Json sites = at(pointer);
    if (!sites.is_null() && !sites.is_object()) refuse(pointer);
    for (const auto& item : sites.items()) {
      const std::string& site = item.key();
      const std::string setting = concat(inQuotes(site), " in ", pointer.substr(1));
      const std::size_t sign = kSigns.find(site[0]);
      const bool is_terminal = sign != std::string_view::npos;
      if (site.empty() || site.size() > 2) {
        search.unfollowed.push_back(setting + " (left out, as Sage does)");
        continue;
      }
      for (const Json& entry : item.value()) {
        const Json mass = entry.is_object() ? entry.value("mass", Json()) : entry;
        if (!mass.is_number()) refuse(pointer);
        take(StatedSearch::MassAtSite{mass.get<double>(), is_terminal ? kTermini[sign] : "",
                                      site[is_terminal ? 1 : 0]},
             setting);
      }
    }
  }

  /// In Sage, a variable modification takes the place of the static one.
  void readModifications(StatedSearch& search) const {
    forEachMass("/database/static_mods", search,
                [&](const StatedSearch::MassAtSite& one, const std::string& setting) {
                  search.add(search.fixed, one, setting);
                });
    forEachMass("/database/variable_mods", search,
                [&](StatedSearch::MassAtSite one, const std::string& setting) {
                  const char* const end = one.terminus.ends_with("N-term") ? "N-term" : "C-term";
                  one.daltons -= search.fixedAt(one.residue == 0 ? end : "", one.residue);
                  search.add(search.variable, one, setting);
                });
    search.most_variable = std::max(1, valueAt("/database/max_variable_mods", 2));
  }

  std::string path_;
  Json root_;
};

}  // namespace

std::unique_ptr<NextEngine> asSageParameters(const std::string& path, const std::string& text) {
  // Copying and writing recurse.
  const auto limitDepth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    constexpr int kDeepest = 32;
    if (depth > kDeepest) throw CorruptInput(path, "it is nested too deeply");
    return true;
  };
  try {
    // The examples in Sage's manual have comments.
    Json root = Json::parse(text, limitDepth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    if (!root.contains("database") || !root["database"].is_object()) return nullptr;
    return std::make_unique<Sage>(path, std::move(root));
  } catch (const Json::exception& error) {
    const std::string_view why = error.what();
    throw CorruptInput(path, concat("it is not valid JSON:", why.substr(why.find(']') + 1, 200)));
  }
}

}  // namespace prefilter
