#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "identify/reduction.h"
#include "io/job.h"
#include "io/match_writer.h"

namespace prefilter {

/// Finds, before any work is done, outputs that cannot be written or would replace another file of
/// the job. Throws InvalidOption or CannotWrite.
void checkOutputs(const Job& job);

/// All the files that a job writes. They appear at the end, when the q-values are known.
class Outputs {
 public:
  Outputs(const Job& job, const SearchMethod& method, const SearchSpace& space, Warn warn);

  /// What decides the content of the reduced database. Null if there is to be none.
  [[nodiscard]] DatabaseReducer* reducer() { return reducer_ ? &*reducer_ : nullptr; }

  /// Takes the results in order.
  void add(const Results& results);
  /// Completes all files but the report. Returns what the reduced database holds.
  std::optional<Reduction> commit(const Summary& summary);
  /// For a run that a bad input has ended: completes the idXML files of the inputs before it.
  void commitFinishedInputs(const Summary& summary);
  /// Comes last, since the report shows the time of all else.
  void writeReport(const Summary& summary, const LabelledTexts& lines,
                   const LabelledSeconds& seconds) const;

 private:
  void writeMatches(const Results& results) const;

  const Job& job_;
  const Settings& settings_;
  const SearchSpace& space_;
  Warn warn_;
  /// That of the idXML files comes first, if there is one.
  std::vector<std::unique_ptr<MatchWriter>> writers_;
  std::optional<DatabaseReducer> reducer_;
};

}  // namespace prefilter
