#include "search/spectrum_store.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/parallel.h"

namespace prefilter {

void SpectrumStore::prefetch(const SearchMethod& method, BatchLimit limit) {
  if (!next_ && !pass_) pass_ = std::make_unique<Cursor>(Cursor{method});
  auto begun = std::make_shared<Batch>(next_ ? next_->get() : Batch());
  next_.emplace(method.threads() > 1, [this, limit, begun] {
    clock_.time(Stage::kReading, [&] { fill(*begun, limit); });
    return std::move(*begun);
  });
}

void SpectrumStore::beginToLook(const SearchMethod& method, Look look) {
  pass_ = std::make_unique<Cursor>(Cursor{method, std::move(look)});
  prefetch(method, {});
}

Batch SpectrumStore::take() {
  if (!next_) throw std::logic_error("no batch was prefetched");
  Batch batch = next_->get();
  next_.reset();
  if (batch.parts.empty() || pass_->look) pass_.reset();
  return batch;
}

void SpectrumStore::fill(Batch& batch, BatchLimit limit) {
  for (const PreparedSpectrum& spectrum : batch.spectra) limit.take(spectrum);
  Cursor& pass = *pass_;
  try {
    while (!limit.isReached() && (!pass.sources.empty() || pass.next_file < kept_.size()))
      addPart(batch, limit);
  } catch (const CorruptInput&) {
    sound_inputs_ = pass.sources.front().file;
    pass.sources.clear();
    pass.next_file = kept_.size();
    if (sound_inputs_ == 0) throw;
    failure_ = std::current_exception();
  }
}

void SpectrumStore::addPart(Batch& batch, BatchLimit& limit) {
  std::deque<Source>& sources = pass_->sources;
  if (sources.empty() || (sources.front().waiting.empty() && !sources.front().is_read))
    readPieces(limit);
  Source& source = sources.front();
  if (source.failure) std::rethrow_exception(source.failure);
  FilePart part{.file = source.file, .counts = std::exchange(source.counts, {})};
  // The precursors of one spectrum stay together, since they share its peaks.
  for (; !source.waiting.empty() &&
         (!limit.isReached() || source.waiting.front().precursor_number > 0);
       source.waiting.pop_front(), ++part.size) {
    limit.take(batch.spectra.emplace_back(std::move(source.waiting.front())));
  }
  part.is_last = source.is_read && source.waiting.empty();
  batch.parts.push_back(part);
  batch.fraction_read =
      (static_cast<double>(source.file) + (part.is_last ? 1 : source.fraction_read)) /
      static_cast<double>(kept_.size());
  if (!part.is_last) return;
  if (source.is_being_kept) inputs_kept_ = source.file + 1;
  sources.pop_front();
}

SpectrumStore::Source* SpectrumStore::sourceToRead() {
  Cursor& pass = *pass_;
  while (pass.sources.empty() || (pass.sources.back().is_read && !pass.sources.back().failure)) {
    if (pass.next_file == kept_.size()) return nullptr;
    Source& source = pass.sources.emplace_back(Source{.file = pass.next_file++});
    if (source.file < inputs_kept_) {
      source.is_read = kept_[source.file].empty();
      continue;
    }
    kept_[source.file].clear();
    source.is_being_kept = spool_ != nullptr && kept_bytes_ < most_kept_bytes_;
    try {
      source.input = open_(source.file);
      source.is_read = source.input->atEnd();
    } catch (...) {
      source.failure = std::current_exception();
    }
  }
  return pass.sources.back().failure ? nullptr : &pass.sources.back();
}

SpectrumStore::Work SpectrumStore::nextPiece(Source& source, unsigned worker) {
  if (!source.input) {
    const std::vector<Spool::Block>& blocks = kept_[source.file];
    const Spool::Block block = blocks[source.pieces_read++];
    source.is_read = source.pieces_read == blocks.size();
    source.fraction_read = fractionOf(source.pieces_read, blocks.size());
    return [this, block](Outcome& outcome, std::string& buffer) {
      SpectrumList read;
      spool_->load(block, read, buffer);
      use(std::move(read), outcome);
    };
  }
  // The last piece to be done closes the input.
  Work work = [this, input = source.input, piece = source.input->next(worker)](
                  Outcome& outcome, std::string& buffer) {
    SpectrumList read = piece();
    if (outcome.source->is_being_kept) outcome.kept = spool_->store(read, buffer);
    use(std::move(read), outcome);
  };
  source.is_read = source.input->atEnd();
  source.fraction_read = source.input->fractionRead();
  if (source.is_read) source.input.reset();
  return work;
}

void SpectrumStore::use(SpectrumList read, Outcome& outcome) const {
  const std::size_t file = outcome.source->file;
  if (pass_->look) {
    pass_->look(file, read);
  } else {
    outcome.prepared = prepare(std::move(read), pass_->method, calibrationFor(file, calibrations_));
  }
}

void SpectrumStore::readPieces(BatchLimit limit) {
  std::mutex mutex;
  std::deque<Outcome> outcomes;
  bool failed = false;
  const auto readPiece = [&](unsigned worker, std::string& buffer) {
    std::unique_lock lock(mutex);
    Source* source = nullptr;
    // The others may finish an input while this thread reads ahead in it.
    for (const Source* read_ahead = nullptr;; read_ahead = source) {
      source = failed || limit.isReached() ? nullptr : sourceToRead();
      if (source == nullptr) return false;
      if (source == read_ahead || !source->input) break;
      const std::shared_ptr<SpectraInput> input = source->input;
      lock.unlock();
      input->readAhead();
      lock.lock();
    }
    Outcome& outcome = outcomes.emplace_back(Outcome{source});
    try {
      const Work work = nextPiece(*source, worker);
      lock.unlock();
      work(outcome, buffer);
    } catch (...) {
      outcome.failure = std::current_exception();
    }
    if (!lock) lock.lock();
    for (const PreparedSpectrum& spectrum : outcome.prepared.spectra) limit.take(spectrum);
    kept_bytes_ += outcome.kept.bytes;
    failed = failed || outcome.failure;
    return true;
  };
  const unsigned threads = pass_->method.threads();
  parallelFor(threads, threads, [&](std::size_t, unsigned worker) {
    for (std::string buffer; readPiece(worker, buffer);) InterruptionCheck::poll();
  });
  for (Outcome& outcome : outcomes) collect(outcome);
}

void SpectrumStore::collect(Outcome& outcome) {
  Source& source = *outcome.source;
  if (!source.failure) source.failure = outcome.failure;
  if (source.failure) return;
  auto& [spectra, counts] = outcome.prepared;
  if (source.is_being_kept) kept_[source.file].push_back(outcome.kept);
  for (PreparedSpectrum& spectrum : spectra) spectrum.position += source.spectra_read;
  source.spectra_read += counts.read() + counts.other_ms_levels;
  for (PreparedSpectrum& spectrum : spectra) {
    if (!is_wanted_ || is_wanted_(source.file, spectrum.position))
      source.waiting.push_back(std::move(spectrum));
  }
  source.counts += counts;
}

}  // namespace prefilter
