#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/engine.h"
#include "kernels/shared/anchor_peptides.h"
#include "search/anchors/anchor_matrix.h"
#include "search/anchors/anchor_queries.h"
#include "search/select/candidates.h"

namespace prefilter {

/// How much an engine keeps of each spectrum, and the memory that it may take.
struct AnchorLimits {
  std::size_t anchors = 0;
  std::size_t peptides = 0;
  std::uint64_t host_bytes = 0;
  std::uint64_t gpu_bytes = 0;
};

/// Best first, and each peptide once.
using FoundPeptides = std::vector<AnchoredPeptide>;

/// Finds each spectrum's best anchors, and the best of their peptides. Both devices find the same.
class AnchorEngine {
 public:
  virtual ~AnchorEngine() = default;

  /// Is given the hits of the spectra from `first` on, while the engine may work on the next.
  using Take = std::function<void(std::size_t first, std::span<FoundPeptides>)>;

  virtual void search(const AnchorQueries& queries, const Take& take,
                      const ReportProgress& report) = 0;
};

/// The matrix must outlive the engines.
std::unique_ptr<AnchorEngine> makeCpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits,
                                                  unsigned threads);
/// Only to be called after a successful probe of a GPU engine. Throws EngineError.
std::unique_ptr<AnchorEngine> makeGpuAnchorEngine(const AnchorMatrix& matrix, AnchorLimits limits,
                                                  const EngineSettings& settings);

}  // namespace prefilter
