#include "pipeline/spectrum_source.h"

#include <utility>

#include "common/errors.h"

namespace prefilter {

std::vector<const Spectrum*> Round::spectra() const {
  std::vector<const Spectrum*> all;
  for (const FilePart& part : parts) {
    for (const Spectrum& spectrum : part.spectra) all.push_back(&spectrum);
  }
  return all;
}

SpectrumSource::SpectrumSource(std::vector<std::string> paths, const Scoring& scoring,
                               const PrecursorWindows& windows, unsigned threads)
    : paths_(std::move(paths)),
      windows_(windows),
      reader_(threads, [&scoring](Spectrum& spectrum) { scoring.preparePeaks(spectrum); }) {}

void SpectrumSource::fill(Round& round, SpectrumLimit limit) {
  for (const Spectrum* const spectrum : round.spectra()) limit.take(*spectrum);
  try {
    while (!failure_ && file_ < paths_.size() && !limit.isReached()) {
      round.parts.push_back(nextPart(limit));
      round.share_after = shareRead();
    }
  } catch (const CorruptInput&) {
    failure_ = std::current_exception();
  }
  if (failure_ && round.parts.empty()) std::rethrow_exception(failure_);
}

FilePart SpectrumSource::nextPart(SpectrumLimit& limit) {
  FilePart part;
  part.file = file_;
  part.is_first = !slicer_;
  if (part.is_first) slicer_ = openSpectra(paths_[file_]);

  if (waiting_.empty()) readMore(limit, part.counts);
  for (; !waiting_.empty() && !limit.isReached(); waiting_.pop_front()) {
    limit.take(part.spectra.emplace_back(std::move(waiting_.front())));
  }
  part.counts.searched = part.spectra.size();

  part.is_last = slicer_->atEnd() && waiting_.empty();
  if (part.is_last) {
    slicer_.reset();
    ++file_;
  }
  return part;
}

void SpectrumSource::readMore(SpectrumLimit limit, SpectrumCounts& counts) {
  ParsedSpectra parsed = reader_.read(*slicer_, limit);
  counts.other_ms_levels = parsed.other_ms_levels;
  counts.centroided = parsed.centroided;
  counts.with_wrong_length = parsed.with_wrong_length;
  for (Spectrum& spectrum : parsed.spectra) {
    if (spectrum.peaks.empty()) {
      ++counts.without_peaks;
    } else if (!windows_.canSearch(spectrum)) {
      ++counts.without_precursor;
    } else {
      counts.without_charge += spectrum.charges.empty() ? 1 : 0;
      counts.without_window += windows_.assumesWindow(spectrum) ? 1 : 0;
      counts.by_collision += spectrum.activation == Activation::kCollision ? 1 : 0;
      counts.by_electrons += spectrum.activation >= Activation::kElectron ? 1 : 0;
      waiting_.push_back(std::move(spectrum));
    }
  }
}

double SpectrumSource::shareRead() const {
  const double within_file = slicer_ ? slicer_->file().shareRead() : 0;
  return (static_cast<double>(file_) + within_file) / static_cast<double>(paths_.size());
}

}  // namespace prefilter
