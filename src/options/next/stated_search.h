// A search in the terms that Comet, Sage and MSFragger share, and its translation into options.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "options/chemistry/chemistry_catalogue.h"
#include "options/option_values.h"

namespace prefilter {

/// What is not stated is left to the tool.
struct StatedSearch {
  struct Enzyme {
    /// None for an enzyme that cuts nowhere.
    std::string residues;
    /// On the other side of the bond.
    std::string unless{};
    bool cuts_before = false;
  };
  struct MassAtSite {
    double daltons = 0;
    /// "N-term", "Protein C-term" and so on, or nothing for a residue anywhere.
    std::string terminus;
    /// 0 for any at the terminus.
    char residue = 0;
  };
  /// Of the observed less the calculated mass.
  struct Window {
    double low = 0;
    double high = 0;
    bool in_ppm = false;
  };

  /// None for cuts everywhere.
  std::vector<Enzyme> enzymes;
  bool is_semi_specific = false;
  std::optional<int> missed_cleavages;
  std::optional<std::pair<int, int>> lengths;
  /// Of a peptide. It rules out the shortest ones, whatever the lengths allow.
  double least_daltons = 0;
  bool clips_methionine = false;

  std::vector<MassAtSite> fixed;
  /// Each adds to what is fixed on its site.
  std::vector<MassAtSite> variable;
  std::optional<int> most_variable;

  std::optional<Window> precursor;
  /// That of an unshifted hit, if `precursor` is open.
  std::optional<Window> true_precursor;
  bool searches_isolation_window = false;
  std::vector<double> mass_offsets;
  std::vector<int> isotopes;
  std::optional<std::pair<int, int>> charges;
  std::optional<Window> fragment;
  Words ion_types;

  std::string decoy_tag;
  /// The settings that the tool cannot follow, each as the file has it and with the consequence.
  Words unfollowed;

  /// The sum of those that are fixed on exactly this site.
  [[nodiscard]] double fixedAt(const std::string& terminus, char residue) const;
  /// Names the setting if the residue has no single mass.
  void add(std::vector<MassAtSite>& list, MassAtSite modification, const std::string& setting);
};

/// With OpenMS's names for the enzyme and the modifications that have one.
std::vector<OptionWords> optionsOf(const StatedSearch& search, const ChemistryCatalogue& catalogue);

}  // namespace prefilter
