#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "search/console.h"

namespace prefilter {

/// For work that runs without the GIL. Now and then the thread that made it takes the GIL, to show
/// the progress and to let Ctrl-C through.
class PythonConsole final : public Console {
 public:
  using ShowProgress = std::function<void(double fraction)>;

  explicit PythonConsole(const ShowProgress& show_progress);

  void note(const std::string& /*message*/) override {}
  void warn(const std::string& message) override;
  void beginTask(const std::string& /*label*/) override { setFractionDone(0); }
  void setFractionDone(double fraction) override;
  void noteProgress(const std::string& /*message*/) override {}
  void endTask() override {}

  /// For Python to issue once the work is done.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void visitPython();

  const ShowProgress& show_progress_;
  std::atomic<double> fraction_ = 0;
  Stopwatch since_last_visit_;
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  InterruptionCheck check_;
};

}  // namespace prefilter
