#pragma once

#include <optional>
#include <string>

#include "identify/reduction.h"
#include "identify/stage_clock.h"
#include "io/hit_writers.h"
#include "io/job.h"

namespace prefilter {

/// Throws InvalidOption unless -out has a file for each input, or none.
void checkOutputs(const Job& job);

/// All the files that a job writes. They appear at the end, when the q-values are known.
class Outputs {
 public:
  Outputs(const Job& job, const Settings& settings, const SearchSpace& space, Warn warn);

  /// What decides the content of the reduced database. Null if there is to be none.
  [[nodiscard]] DatabaseReducer* reducer() { return reducer_ ? &*reducer_ : nullptr; }

  /// Takes the results in order.
  void add(const Results& results);
  /// Writes all files. Returns the lines that sum up the job.
  LabelledTexts commit(const Summary& summary, StageClock& clock);
  /// Writes the files of -out. If a bad input has ended the run, those of the inputs before it.
  void commitFinishedInputs(const Summary& summary) const;

 private:
  void writeHitTables(const FinishedSearch& search) const;
  std::optional<Reduction> writeReducedDatabase(const Summary& summary);

  const Job& job_;
  const Settings& settings_;
  const SearchSpace& space_;
  Warn warn_;
  std::optional<MatchStore> store_;
  std::optional<DatabaseReducer> reducer_;
};

}  // namespace prefilter
