#include "io/spectrum_files.h"

#include <algorithm>
#include <deque>
#include <exception>
#include <iterator>
#include <mutex>
#include <utility>

#include "base/errors.h"
#include "base/parallel.h"
#include "io/file_formats.h"
#include "io/mgf.h"
#include "io/mzml_slicer.h"

namespace prefilter {
namespace {

std::unique_ptr<Slicer> openSpectra(const std::string& path, std::size_t slice_bytes) {
  if (spectraFormatOf(path) == SpectraFormat::kMzML)
    return std::make_unique<MzMLSlicer>(path, slice_bytes);
  return std::make_unique<MgfSlicer>(path, slice_bytes);
}

}  // namespace

SpectrumFiles::SpectrumFiles(std::vector<std::string> paths, const SearchMethod& method,
                             std::size_t slice_bytes)
    : paths_(std::move(paths)),
      method_(method),
      slice_bytes_(slice_bytes),
      workers_(method.threads()) {}

void SpectrumFiles::fill(Batch& batch, BatchLimit limit) {
  for (const PreparedSpectrum& spectrum : batch.spectra) limit.take(spectrum);
  try {
    while (!failure_ && file_ < paths_.size() && !limit.isReached()) addPart(batch, limit);
  } catch (const CorruptInput&) {
    failure_ = std::current_exception();
  }
  if (failure_ && batch.parts.empty()) std::rethrow_exception(failure_);
}

void SpectrumFiles::addPart(Batch& batch, BatchLimit& limit) {
  FilePart part{.file = file_, .is_first = !slicer_};
  if (part.is_first) slicer_ = openSpectra(paths_[file_], slice_bytes_);
  if (waiting_.empty()) part.counts = readSlices(limit);
  for (; !waiting_.empty() && !limit.isReached(); waiting_.pop_front(), ++part.size) {
    limit.take(batch.spectra.emplace_back(std::move(waiting_.front())));
  }
  part.is_last = slicer_->atEnd() && waiting_.empty();
  batch.parts.push_back(part);
  const double within_file = part.is_last ? 1 : slicer_->fractionRead();
  batch.fraction_read =
      (static_cast<double>(file_) + within_file) / static_cast<double>(paths_.size());
  if (!part.is_last) return;
  slicer_.reset();
  spectra_read_ = 0;
  ++file_;
}

SpectrumCounts SpectrumFiles::readSlices(BatchLimit limit) {
  struct Outcome {
    PreparedList prepared;
    std::exception_ptr failure;
  };
  std::mutex mutex;
  std::deque<Outcome> outcomes;
  bool failed = false;

  const auto readSlice = [&](Worker& worker) {
    slicer_->readAhead(workers_.size());
    std::unique_lock lock(mutex);
    if (failed || limit.isReached() || slicer_->atEnd()) return false;
    Outcome& outcome = outcomes.emplace_back();
    try {
      slicer_->next(worker.slice);
      lock.unlock();
      outcome.prepared = prepare(parse(worker), method_);
    } catch (...) {
      outcome.failure = std::current_exception();
    }
    if (!lock) lock.lock();
    for (const PreparedSpectrum& spectrum : outcome.prepared.spectra) limit.take(spectrum);
    failed = failed || outcome.failure;
    return true;
  };

  parallelFor(workers_.size(), method_.threads(), [&](std::size_t i, unsigned) {
    while (readSlice(workers_[i])) {
    }
  });

  SpectrumCounts counts;
  for (auto& [prepared, failure] : outcomes) {
    if (failure) std::rethrow_exception(failure);
    for (PreparedSpectrum& spectrum : prepared.spectra) spectrum.position += spectra_read_;
    spectra_read_ += prepared.counts.read() + prepared.counts.other_ms_levels;
    std::ranges::move(prepared.spectra, std::back_inserter(waiting_));
    counts += prepared.counts;
  }
  return counts;
}

SpectrumList SpectrumFiles::parse(Worker& worker) const {
  if (worker.slice.format == SpectraFormat::kMgf) return parseMgf(worker.slice, paths_[file_]);
  // A parser that throws is dropped, with whatever state it was in.
  auto parser = worker.mzml_parser ? std::move(worker.mzml_parser) : std::make_unique<MzMLParser>();
  SpectrumList parsed = parser->parse(worker.slice.text, paths_[file_]);
  worker.mzml_parser = std::move(parser);
  return parsed;
}

}  // namespace prefilter
