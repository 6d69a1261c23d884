#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "engine/batch_loop.h"
#include "engine/engine_table.h"
#include "engine/matrix.h"
#include "engine/peptide_matrix.h"
#include "prefilter/search.h"

namespace prefilter {

EngineChoice chooseEngine(const SearcherOptions& options) { return ChosenEngine(options).choice(); }

/// It has `matrix` or `peptides` from the start, and writes out the one from the other if need be.
struct Searcher::State {
  explicit State(const SearcherOptions& options) : engine(options) {}

  void startLoop() {
    const EngineEntry& entry = engine.entry();
    const EngineSettings& settings = engine.settings();
    if (peptides && entry.computesRows(peptides->normalizer != 0)) {
      loop = std::make_unique<BatchLoop>(peptides->shape,
                                         entry.make_from_peptides(*peptides, settings));
      return;
    }
    if (peptides && !matrix) {
      written_rows = buildFragmentTable(*peptides, settings.threads);
      matrix.emplace(written_rows.matrix(), settings.threads);
    }
    if (matrix) loop = std::make_unique<BatchLoop>(*matrix, entry.make(*matrix, settings));
  }

  void start() {
    engine.withFallback([this] { startLoop(); }, [] {});
  }

  ChosenEngine engine;
  std::optional<PeptideMatrix> peptides;
  FragmentTable written_rows;
  std::optional<CheckedMatrix> matrix;
  std::unique_ptr<BatchLoop> loop;
};

Searcher::Searcher(const FragmentMatrix& matrix, const SearcherOptions& options)
    : Searcher(std::make_unique<State>(options)) {
  state_->matrix.emplace(matrix, state_->engine.settings().threads);
  state_->start();
}

Searcher searcherOf(const PeptideMatrix& peptides, const SearcherOptions& options) {
  Searcher searcher(std::make_unique<Searcher::State>(options));
  searcher.state_->peptides = peptides;
  searcher.state_->start();
  return searcher;
}

Searcher::Searcher(std::unique_ptr<State> state) : state_(std::move(state)) {}
Searcher::Searcher(Searcher&&) noexcept = default;
Searcher& Searcher::operator=(Searcher&&) noexcept = default;
Searcher::~Searcher() = default;

const EngineChoice& Searcher::engine() const { return state_->engine.choice(); }

std::vector<HitList> Searcher::search(std::span<const Query> queries, std::size_t top_n) {
  return search(
      queries.size(), [&](std::size_t index, Query& query) { query = queries[index]; }, top_n);
}

std::vector<HitList> Searcher::search(std::size_t query_count, const QuerySource& source,
                                      std::size_t top_n) {
  // The GPU takes its memory as queries need it, and by then another program may have.
  return state_->engine.withFallback([&] { return state_->loop->run(query_count, source, top_n); },
                                     [&] { state_->startLoop(); });
}

}  // namespace prefilter
