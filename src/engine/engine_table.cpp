#include "engine/engine_table.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/parallel.h"
#include "engine/cpu/cpu_engine.h"

#ifdef PREFILTER_HAS_CUDA
#include "engine/gpu/device.h"
#include "engine/gpu/gpu_engine.h"
#include "engine/gpu/products/product_engine.h"
#define PREFILTER_IF_CUDA(...) __VA_ARGS__
#else
#define PREFILTER_IF_CUDA(...) refuseWithoutCuda, nullptr
#endif

#ifdef PREFILTER_CUSPARSE_DIR
#include "engine/gpu/products/cusparse_library.h"
#define PREFILTER_IF_CUSPARSE(...) __VA_ARGS__
#else
#define PREFILTER_IF_CUSPARSE(...) refuseWithoutCusparse, nullptr
#endif

namespace prefilter {
namespace {

std::string probeCpu(const EngineSettings& settings) {
  return std::to_string(settings.threads) + (settings.threads == 1 ? " thread" : " threads");
}

[[maybe_unused]] std::string refuseWithoutCuda(const EngineSettings& /*settings*/) {
  throw EngineError("this build has no CUDA support");
}

[[maybe_unused]] std::string refuseWithoutCusparse(const EngineSettings& /*settings*/) {
  throw EngineError("this build has no cuSPARSE support");
}

#define PREFILTER_KERNEL_PRODUCT(make) \
  PREFILTER_IF_CUDA(gpu::probe, gpu::makeEngineAround<gpu::make>)
#define PREFILTER_CUSPARSE_PRODUCT(make) \
  PREFILTER_IF_CUSPARSE(gpu::cusparse::probe, gpu::makeEngineAround<gpu::cusparse::make>)

constexpr std::array kEngines{
    EngineEntry{kCpuEngine, probeCpu, cpu::makeEngine},
    EngineEntry{kGpuEngine,
                PREFILTER_IF_CUDA(gpu::probe, gpu::makeEngine, gpu::makeEngineFromPeptides)},
    EngineEntry{"cusparse-spmv", PREFILTER_CUSPARSE_PRODUCT(makeSpMv)},
    EngineEntry{"cusparse-spmv-int", PREFILTER_CUSPARSE_PRODUCT(makeIntegerSpMv)},
    EngineEntry{"cusparse-spgemm", PREFILTER_CUSPARSE_PRODUCT(makeSpGemm)},
    EngineEntry{"cusparse-spmm", PREFILTER_CUSPARSE_PRODUCT(makeSpMm)},
    EngineEntry{"segmented-scan", PREFILTER_KERNEL_PRODUCT(makeSegmentedScan)},
    EngineEntry{"csr-vector-row", PREFILTER_KERNEL_PRODUCT(makeCsrVectorRow)},
    EngineEntry{"csr-vector-col", PREFILTER_KERNEL_PRODUCT(makeCsrVectorColumn)},
};

}  // namespace

std::vector<std::string> engineNames() {
  std::vector<std::string> names(kEngines.size());
  std::ranges::transform(kEngines, names.begin(), &EngineEntry::name);
  return names;
}

const EngineEntry& findEngine(std::string_view name) {
  const auto* const entry = std::ranges::find(kEngines, name, &EngineEntry::name);
  if (entry == kEngines.end()) {
    throw std::invalid_argument("there is no engine '" + std::string(name) + "'");
  }
  return *entry;
}

#ifdef PREFILTER_HAS_CUDA
void ChosenEngine::selectGpu() const {
  if (isOnGpu()) gpu::selectDevice(settings_.gpu_device);
}
#else
std::unique_ptr<StringSorter> makeGpuStringSorter(StringSortMethod /*method*/,
                                                  const EngineSettings& /*settings*/) {
  return nullptr;
}

std::unique_ptr<TrialScorer> makeGpuTrialScorer(const MatchRule& /*rule*/,
                                                const EngineSettings& /*settings*/) {
  return nullptr;
}

void ChosenEngine::selectGpu() const {}
#endif

std::size_t ChosenEngine::gpuBudget() const {
  selectGpu();
#ifdef PREFILTER_HAS_CUDA
  if (isOnGpu()) return gpu::memoryBudget(settings_);
#endif
  return 0;
}

ChosenEngine::ChosenEngine(const SearcherOptions& options)
    : settings_{.threads = resolveThreads(options.threads),
                .gpu_device = options.gpu_device,
                .gpu_memory_bytes = options.gpu_memory_bytes},
      is_automatic_(options.engine == kAutoEngine),
      choice_{is_automatic_ ? std::string(kGpuEngine) : options.engine, ""} {
  try {
    choice_.reason =
        entry().probe(settings_) +
        (is_automatic_ ? "; chosen automatically because a GPU is present" : "; as requested");
  } catch (const EngineError& error) {
    if (fallBack(error)) return;
    throw EngineError("engine '" + options.engine + "' cannot run: " + error.what());
  }
}

bool ChosenEngine::fallBack(const EngineError& error) {
  if (!is_automatic_ || !isOnGpu()) return false;
  choice_ = {std::string(kCpuEngine),
             probeCpu(settings_) + "; chosen automatically because " + error.what()};
  return true;
}

}  // namespace prefilter
