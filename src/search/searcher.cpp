#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/checked_matrix.h"
#include "prefilter/search.h"
#include "search/batch_loop.h"
#include "search/engine_table.h"

namespace prefilter {

std::vector<std::string> engineNames() {
  std::vector<std::string> names;
  for (const EngineEntry& entry : engineTable()) names.emplace_back(entry.name);
  return names;
}

EngineChoice chooseEngine(const SearcherOptions& options) {
  const EngineSettings settings = settingsOf(options);
  try {
    if (options.engine == kAutoEngine) {
      return {std::string(kGpuEngine), findEngine(kGpuEngine).probe(settings) +
                                           "; chosen automatically because a GPU is present"};
    }
    return {options.engine, findEngine(options.engine).probe(settings) + "; as requested"};
  } catch (const EngineError& error) {
    if (options.engine == kAutoEngine) return fallBackToCpu(settings, error);
    throw EngineError("engine '" + options.engine + "' cannot run: " + error.what());
  }
}

struct Searcher::State {
  State(const FragmentMatrix& csr, const SearcherOptions& options)
      : settings(settingsOf(options)),
        choice(chooseEngine(options)),
        may_fall_back(options.engine == kAutoEngine && choice.name != kCpuEngine),
        matrix(csr, settings.threads) {
    try {
      start();
    } catch (const EngineError& error) {
      fallBack(error);
    }
  }

  void start() {
    loop = std::make_unique<BatchLoop>(matrix, findEngine(choice.name).make(matrix, settings));
  }

  /// Under "auto", a GPU that fails gives way to the CPU, and `choice` says so. Otherwise it
  /// throws.
  void fallBack(const EngineError& error) {
    if (!std::exchange(may_fall_back, false)) throw error;
    choice = fallBackToCpu(settings, error);
    start();
  }

  EngineSettings settings;
  EngineChoice choice;
  bool may_fall_back;
  CheckedMatrix matrix;
  std::unique_ptr<BatchLoop> loop;
};

Searcher::Searcher(const FragmentMatrix& matrix, const SearcherOptions& options)
    : state_(std::make_unique<State>(matrix, options)) {}

Searcher::Searcher(Searcher&&) noexcept = default;
Searcher& Searcher::operator=(Searcher&&) noexcept = default;
Searcher::~Searcher() = default;

const EngineChoice& Searcher::engine() const { return state_->choice; }

std::vector<HitList> Searcher::search(std::span<const Query> queries, std::size_t top_n) {
  return search(
      queries.size(), [&](std::size_t index, Query& query) { query = queries[index]; }, top_n);
}

std::vector<HitList> Searcher::search(std::size_t query_count, const QuerySource& source,
                                      std::size_t top_n) {
  // The GPU takes its memory as queries need it, and by then another program may have.
  try {
    return state_->loop->run(query_count, source, top_n);
  } catch (const EngineError& error) {
    state_->fallBack(error);
  }
  return state_->loop->run(query_count, source, top_n);
}

}  // namespace prefilter
