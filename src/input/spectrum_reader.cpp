#include "input/spectrum_reader.h"

#include <QString>
#include <QTextStream>
#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <iterator>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "input/mgf_parser.h"
#include "input/mgf_slicer.h"
#include "input/mzml_slicer.h"

namespace prefilter {
namespace {

/// What came of one slice.
struct Outcome {
  ParsedSpectra parsed;
  std::exception_ptr failure;
};

ParsedSpectra join(std::deque<Outcome>& outcomes) {
  ParsedSpectra whole;
  for (auto& [parsed, failure] : outcomes) {
    if (failure) std::rethrow_exception(failure);
    std::ranges::move(parsed.spectra, std::back_inserter(whole.spectra));
    whole.other_ms_levels += parsed.other_ms_levels;
    whole.centroided += parsed.centroided;
    whole.with_wrong_length += parsed.with_wrong_length;
  }
  return whole;
}

bool isXml(const std::string& path) {
  std::array<char, 1024> start{};
  const auto size = static_cast<int>(InputFile(path).read(start));
  return QTextStream(QByteArray(start.data(), size)).readAll().trimmed().startsWith('<');
}

}  // namespace

std::unique_ptr<Slicer> openSpectra(const std::string& path, std::size_t slice_bytes) {
  if (isXml(path)) return std::make_unique<MzMLSlicer>(path, slice_bytes);
  return std::make_unique<MgfSlicer>(path, slice_bytes);
}

SpectrumReader::SpectrumReader(unsigned threads, PrepareSpectrum prepare)
    : prepare_(std::move(prepare)), workers_(threads) {}

ParsedSpectra SpectrumReader::parse(Worker& worker, const std::string& path) const {
  if (worker.slice.format == SpectraFormat::kMgf) return parseMgf(worker.slice, path, prepare_);
  // A parser that throws is dropped, with whatever state it was in.
  auto parser = worker.mzml_parser ? std::move(worker.mzml_parser) : std::make_unique<MzMLParser>();
  ParsedSpectra parsed = parser->parse(worker.slice.text, path, prepare_);
  worker.mzml_parser = std::move(parser);
  return parsed;
}

ParsedSpectra SpectrumReader::read(Slicer& slicer, SpectrumLimit limit) {
  std::mutex mutex;
  std::deque<Outcome> outcomes;
  bool failed = false;

  const auto readSlice = [&](Worker& worker) {
    std::unique_lock lock(mutex);
    if (failed || limit.isReached() || slicer.atEnd()) return false;
    Outcome& outcome = outcomes.emplace_back();
    try {
      slicer.next(worker.slice);
      lock.unlock();
      outcome.parsed = parse(worker, slicer.file().path());
    } catch (...) {
      outcome.failure = std::current_exception();
    }
    if (!lock) lock.lock();
    for (const Spectrum& spectrum : outcome.parsed.spectra) limit.take(spectrum);
    failed = failed || outcome.failure;
    return true;
  };

  // OpenMS sets up its globals on first use, and its exceptions write to them, with no lock. So one
  // slice goes first, alone, and also meets the faults that run through a whole file.
  readSlice(workers_.front());
  parallelFor(workers_.size(), static_cast<unsigned>(workers_.size()),
              [&](std::size_t i, unsigned) {
                while (readSlice(workers_[i])) {
                }
              });
  return join(outcomes);
}

}  // namespace prefilter
