#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/engine.h"
#include "engine/matrix.h"
#include "engine/peptide_matrix.h"
#include "engine/string_sorter.h"
#include "engine/trial_scorer.h"

namespace prefilter {

/// One row of the table that feeds the help text, the choice of engine and the tests.
struct EngineEntry {
  std::string_view name;
  /// Names the hardware that the engine would use. Throws EngineError if it cannot run.
  std::string (*probe)(const EngineSettings&);
  /// Only to be called after a successful probe.
  std::unique_ptr<Engine> (*make)(const CheckedMatrix&, const EngineSettings&);
  /// The same for an engine that can make the rows itself, and else null.
  std::unique_ptr<Engine> (*make_from_peptides)(const PeptideMatrix&,
                                                const EngineSettings&) = nullptr;

  /// A normalised score needs the rows' lengths on the host.
  [[nodiscard]] bool computesRows(bool normalized) const {
    return make_from_peptides != nullptr && !normalized;
  }
};

inline constexpr std::string_view kAutoEngine = "auto";
inline constexpr std::string_view kCpuEngine = "cpu";
inline constexpr std::string_view kGpuEngine = "gpu";

/// Throws std::invalid_argument for an unknown name.
const EngineEntry& findEngine(std::string_view name);

/// These are only to be called after a successful probe of a GPU engine.
std::unique_ptr<StringSorter> makeGpuStringSorter(StringSortMethod method,
                                                  const EngineSettings& settings);
std::unique_ptr<TrialScorer> makeGpuTrialScorer(const MatchRule& rule,
                                                const EngineSettings& settings);

/// The engine that some options ask for, and the one place where "auto" gives up on a GPU.
class ChosenEngine {
 public:
  /// Throws as chooseEngine() does.
  explicit ChosenEngine(const SearcherOptions& options);

  [[nodiscard]] const EngineChoice& choice() const { return choice_; }
  [[nodiscard]] const EngineEntry& entry() const { return findEngine(choice_.name); }
  [[nodiscard]] const EngineSettings& settings() const { return settings_; }
  [[nodiscard]] bool isOnGpu() const { return choice_.name != kCpuEngine; }
  /// The bytes that the engine could take on its GPU now.
  [[nodiscard]] std::size_t gpuBudget() const;

  /// Returns `work()`. If a GPU that "auto" chose fails in it, the CPU takes over: `restart` drops
  /// what was made for the GPU, and the work is done again.
  template <typename Work, typename Restart>
  auto withFallback(Work work, Restart restart) {
    try {
      selectGpu();
      return work();
    } catch (const EngineError& error) {
      if (!fallBack(error)) throw;
    }
    restart();
    return work();
  }

 private:
  /// Each thread has its own current GPU, and even freeing memory would open the first one.
  void selectGpu() const;
  /// Returns false if there is no falling back.
  bool fallBack(const EngineError& error);

  EngineSettings settings_;
  bool is_automatic_;
  EngineChoice choice_;
};

}  // namespace prefilter
