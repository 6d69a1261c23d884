#pragma once

namespace prefilter {

enum class EntryLevel { kProtein, kPeptide };

struct SelectionOptions {
  EntryLevel level = EntryLevel::kProtein;
  /// The share of the database that may be kept for hits that are chance.
  double chance_share = 0.2;
  /// Keeps every protein, whatever the spectra say.
  bool keep_all = false;
};

}  // namespace prefilter
