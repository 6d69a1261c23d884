#pragma once

#include <string>

#include "search/console.h"

namespace prefilter::test {

class SilentConsole : public Console {
 public:
  void note(const std::string& /*message*/) override {}
  void warn(const std::string& /*message*/) override {}
  void beginTask(const std::string& /*label*/) override {}
  void setFractionDone(double /*fraction*/) override {}
  void noteProgress(const std::string& /*message*/) override {}
  void endTask() override {}
};

}  // namespace prefilter::test
