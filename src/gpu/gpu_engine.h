#pragma once

#include <memory>

#include "core/checked_matrix.h"
#include "core/engine.h"
#include "core/packed_peptides.h"

namespace prefilter::gpu {

/// The tuned kernels: an inverted index in tiles, or the rows themselves while few are asked for,
/// with the top-n fused into the search. `matrix` must outlive the engine.
std::unique_ptr<Engine> makeEngine(const CheckedMatrix& matrix, const EngineSettings& settings);

/// The same, with the rows computed on the GPU. `peptides` must outlive the engine.
std::unique_ptr<Engine> makeEngineFromPeptides(const PackedPeptides& peptides,
                                               const EngineSettings& settings);

}  // namespace prefilter::gpu
