#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "identify/findings.h"
#include "identify/reduction.h"
#include "io/job.h"
#include "io/match_writer.h"

namespace prefilter {

/// Finds, before any work is done, outputs that cannot be written or would replace another file of
/// the job. Throws InvalidOption or CannotWrite.
void checkOutputs(const Job& job);

/// All the files that a job writes. An idXML appears when its input is done, the others at the end.
class Outputs {
 public:
  Outputs(const Job& job, const SearchMethod& method, const SearchSpace& space, Warn warn);

  /// What decides the content of the reduced database. Null if there is to be none.
  [[nodiscard]] DatabaseReducer* reducer() { return reducer_ ? &*reducer_ : nullptr; }

  /// Takes the results in order.
  void add(const Results& results);
  /// Completes all files but the report. Returns what the reduced database holds.
  std::optional<Reduction> commit();
  /// Comes last, since the report shows the time of all else.
  void writeReport(const Findings& findings, const LabelledTexts& summary,
                   const LabelledSeconds& seconds) const;

 private:
  void writeMatches(const Results& results, std::span<MatchWriter* const> writers) const;
  [[nodiscard]] std::string shownPath(const std::string& path) const;

  const Job& job_;
  const Settings& settings_;
  const SearchSpace& space_;
  Warn warn_;
  std::string date_;
  std::unique_ptr<MatchWriter> current_idxml_;
  std::vector<std::unique_ptr<MatchWriter>> whole_job_writers_;
  std::optional<DatabaseReducer> reducer_;
};

}  // namespace prefilter
