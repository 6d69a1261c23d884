#pragma once

#include "command/command.h"
#include "options/job.h"

namespace prefilter {

/// With the options of the reduced database. Python's functions have them too.
void addOutputs(OptionList& list);
Job jobOf(const OptionValues& values, const Settings& settings, Console& console);
/// As addNextEngine(), and says which options come from its file.
void followNextEngine(Job& job, Console& console);

/// `PeptidePrefilter` as a TOPP tool, and `peptideprefilter` from pip.
class PrefilterCommand final : public Command {
 public:
  explicit PrefilterCommand(const Installation& installation);

 private:
  void addOptions(OptionList& list) const override;
  void run(const Settings& settings, Console& console) override;
};

/// Runs the pipeline from the job's files to its outputs. Returns the lines that sum it up.
LabelledTexts runJob(const Job& job, const Installation& installation, Console& console);

}  // namespace prefilter
