#pragma once

#include <memory>

#include "engine/engine.h"
#include "engine/matrix.h"
#include "engine/peptide_matrix.h"

namespace prefilter::gpu {

/// The tuned kernels: an inverted index in tiles, or the rows themselves while few are asked for,
/// with the top-n fused into the search. `matrix` must outlive the engine.
std::unique_ptr<Engine> makeEngine(const CheckedMatrix& matrix, const EngineSettings& settings);

/// The same, with the rows computed on the GPU. `peptides` must outlive the engine.
std::unique_ptr<Engine> makeEngineFromPeptides(const PeptideMatrix& peptides,
                                               const EngineSettings& settings);

}  // namespace prefilter::gpu
