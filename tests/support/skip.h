#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "engine/engine_table.h"

namespace prefilter::test {

/// Skips the running test, or fails it where PREFILTER_REQUIRE_GPU says that a GPU must be there.
inline void skipForLackOfGpu(const std::string& reason) {
  if (std::getenv("PREFILTER_REQUIRE_GPU") != nullptr) FAIL() << reason;
  GTEST_SKIP() << reason;
}

/// Returns false, after skipForLackOfGpu(), if the engine cannot run here.
inline bool requireEngine(std::string_view name) {
  try {
    findEngine(name).probe({});
    return true;
  } catch (const EngineError& error) {
    skipForLackOfGpu(error.what());
    return false;
  }
}

}  // namespace prefilter::test
