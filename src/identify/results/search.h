#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "identify/discovery.h"
#include "identify/run.h"

namespace prefilter {

/// What a search needs from files, which the library does not read itself.
struct SearchInputs {
  /// Is called once for each pass over the spectra, and starts from the first.
  std::function<std::unique_ptr<SpectrumSource>(const SearchMethod&)> open_spectra;
  std::function<SearchSpace(const SearchMethod&)> load_space;
  /// The modifications to name shifts by. Is called only if shifts are looked for.
  std::function<std::vector<Modification>()> load_catalogue;
};

/// All that the settings ask for: a search, after one that discovers modifications if they say so.
class Search {
 public:
  struct Extras {
    /// Is given every candidate, if there is one.
    DatabaseReducer* reducer = nullptr;
  };

  /// Loads the proteins, and discovers. Throws as run() does.
  Search(Settings settings, SearchInputs inputs, Console& console, StageClock& clock);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// Both with the discovered modifications.
  [[nodiscard]] const SearchMethod& method() const { return method_; }
  [[nodiscard]] const SearchSpace& space() const { return *space_; }
  [[nodiscard]] std::span<const FrequentShift> discovered() const { return discovered_; }

  /// To be called once. Throws what Run::identify and the inputs throw.
  void run(const Extras& extras, const Run::Write& write);
  /// Of the results so far, also if run() has thrown. To be called once, after run().
  [[nodiscard]] Summary finish();

 private:
  void start();
  void discover();
  /// An open search with the modifications so far.
  Summary explore();
  /// The terminal labels that show while the label of this title is tried on lysine.
  std::vector<FrequentShift> labelsBehindLysine(std::string_view title);
  void adopt(std::vector<FrequentShift> shifts);

  SearchMethod method_;
  SearchInputs inputs_;
  Console& console_;
  StageClock& clock_;
  std::unique_ptr<SearchSpace> space_;
  std::vector<Modification> catalogue_;
  std::vector<FrequentShift> discovered_;
  std::unique_ptr<Summarizer> summarizer_;
  std::unique_ptr<SpectrumSource> spectra_;
  std::unique_ptr<Run> run_;
};

}  // namespace prefilter
