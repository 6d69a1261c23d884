#pragma once

#include <memory>

#include "engine/engine.h"
#include "engine/matrix.h"

namespace prefilter::cpu {

/// The inverted-index search on the host's cores. `matrix` must outlive the engine.
std::unique_ptr<Engine> makeEngine(const CheckedMatrix& matrix, const EngineSettings& settings);

}  // namespace prefilter::cpu
