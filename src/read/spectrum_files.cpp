#include "read/spectrum_files.h"

#include <future>
#include <list>
#include <memory>
#include <ranges>
#include <utility>

#include "base/pooled_thread.h"
#include "read/file_formats.h"
#include "read/mgf.h"
#include "read/ms2.h"
#include "read/mzml/mzml_parser.h"
#include "read/mzml/mzml_slicer.h"
#include "read/mzxml/mzxml.h"
#include "spectra/survey_linker.h"

namespace prefilter {
namespace {

/// What a thread keeps from one file to the next.
struct SliceWorker {
  Slice slice;
  std::unique_ptr<MzMLParser> mzml_parser;

  SpectrumList parse(const std::string& path, const Reading& reading) {
    if (slice.format == SpectraFormat::kMgf) return parseMgf(slice, path);
    if (slice.format == SpectraFormat::kMs2) return parseMs2(slice, path);
    if (slice.format == SpectraFormat::kMzXml)
      slice.text = mzXmlAsMzMl(slice.text, path, reading.libraries);
    // A parser that throws is dropped, with whatever state it was in.
    auto parser = mzml_parser
                      ? std::move(mzml_parser)
                      : std::make_unique<MzMLParser>(reading.libraries, reading.reads_surveys);
    SpectrumList parsed = parser->parse(slice.text, path);
    mzml_parser = std::move(parser);
    return parsed;
  }
};

std::unique_ptr<Slicer> slicerFor(SpectraFormat format, const std::string& path,
                                  std::size_t slice_bytes) {
  if (format == SpectraFormat::kMzML) return std::make_unique<MzMLSlicer>(path, slice_bytes);
  if (format == SpectraFormat::kMzXml) return std::make_unique<MzXmlSlicer>(path, slice_bytes);
  if (format == SpectraFormat::kMs2) return std::make_unique<Ms2Slicer>(path, slice_bytes);
  return std::make_unique<MgfSlicer>(path, slice_bytes);
}

/// One for each thread.
struct SliceWorkers {
  explicit SliceWorkers(unsigned threads) : all(threads) {}
  SliceWorkers(const SliceWorkers&) = delete;
  SliceWorkers& operator=(const SliceWorkers&) = delete;

  /// OpenMS gives each parser its own vocabularies. Freeing 16 in turn takes a quarter of a second.
  ~SliceWorkers() {
    try {
      std::list<PooledThread> helpers;
      for (SliceWorker& worker : std::views::drop(all, 1)) {
        if (worker.mzml_parser) helpers.emplace_back([&worker] { worker.mzml_parser.reset(); });
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this thread frees the rest
    }
  }

  std::vector<SliceWorker> all;
};

class SpectrumFile final : public SpectraInput {
 public:
  SpectrumFile(std::string path, const Reading& reading, std::vector<SliceWorker>& workers)
      : path_(std::move(path)),
        reading_(reading),
        workers_(workers),
        slicer_(reading.open_vendors ? reading.open_vendors(path_) : nullptr) {
    if (slicer_) return;
    const SpectraFormat format = spectraFormatOf(path_);
    slicer_ = slicerFor(format, path_, reading.slice_bytes);
    if (format == SpectraFormat::kMgf || format == SpectraFormat::kMs2)
      reading_.reads_surveys = false;
  }

  Piece next(unsigned worker) override {
    slicer_->next(workers_.at(worker).slice);
    if (!reading_.reads_surveys)
      return [this, worker] { return workers_[worker].parse(path_, reading_); };

    // Slices are parsed at once, and then take turns at the linker. One that fails breaks its
    // promise, and so fails those after it.
    auto turn = std::make_shared<std::promise<void>>();
    return [this, worker, is_last = atEnd(), turn,
            turn_before = std::exchange(last_turn_, turn->get_future().share())] {
      SpectrumList parsed = workers_[worker].parse(path_, reading_);
      if (turn_before.valid()) turn_before.get();
      LinkedList linked = linker_.link(std::move(parsed), is_last);
      turn->set_value();
      return std::move(linked).withEnvelopes();
    };
  }
  void readAhead() override { slicer_->readAhead(workers_.size()); }
  [[nodiscard]] bool atEnd() const override { return slicer_->atEnd(); }
  [[nodiscard]] double fractionRead() const override { return slicer_->fractionRead(); }

 private:
  std::string path_;
  Reading reading_;
  std::vector<SliceWorker>& workers_;
  std::unique_ptr<Slicer> slicer_;
  SurveyLinker linker_;
  std::shared_future<void> last_turn_;
};

}  // namespace

OpenInput spectrumFiles(std::vector<std::string> paths, Reading reading) {
  auto workers = std::make_shared<SliceWorkers>(reading.threads);
  return [paths = std::move(paths), reading = std::move(reading), workers](std::size_t input) {
    return std::make_unique<SpectrumFile>(paths[input], reading, workers->all);
  };
}

}  // namespace prefilter
