#include "read/mzml/spectrum_files.h"

#include <memory>
#include <utility>

#include "read/file_formats.h"
#include "read/mgf.h"
#include "read/mzml/mzml_parser.h"
#include "read/mzml/mzml_slicer.h"

namespace prefilter {
namespace {

/// What a thread keeps from one file to the next.
struct SliceWorker {
  Slice slice;
  std::unique_ptr<MzMLParser> mzml_parser;

  SpectrumList parse(const std::string& path) {
    if (slice.format == SpectraFormat::kMgf) return parseMgf(slice, path);
    // A parser that throws is dropped, with whatever state it was in.
    auto parser = mzml_parser ? std::move(mzml_parser) : std::make_unique<MzMLParser>();
    SpectrumList parsed = parser->parse(slice.text, path);
    mzml_parser = std::move(parser);
    return parsed;
  }
};

class SpectrumFile final : public SpectraInput {
 public:
  SpectrumFile(std::string path, std::size_t slice_bytes, std::vector<SliceWorker>& workers)
      : path_(std::move(path)), workers_(workers) {
    if (spectraFormatOf(path_) == SpectraFormat::kMzML) {
      slicer_ = std::make_unique<MzMLSlicer>(path_, slice_bytes);
    } else {
      slicer_ = std::make_unique<MgfSlicer>(path_, slice_bytes);
    }
  }

  Piece next(unsigned worker) override {
    slicer_->next(workers_.at(worker).slice);
    return [this, worker] { return workers_[worker].parse(path_); };
  }
  void readAhead() override { slicer_->readAhead(workers_.size()); }
  [[nodiscard]] bool atEnd() const override { return slicer_->atEnd(); }
  [[nodiscard]] double fractionRead() const override { return slicer_->fractionRead(); }

 private:
  std::string path_;
  std::vector<SliceWorker>& workers_;
  std::unique_ptr<Slicer> slicer_;
};

}  // namespace

OpenInput spectrumFiles(std::vector<std::string> paths, unsigned threads, std::size_t slice_bytes) {
  return [paths = std::move(paths), slice_bytes,
          workers = std::make_shared<std::vector<SliceWorker>>(threads)](std::size_t input) {
    return std::make_unique<SpectrumFile>(paths[input], slice_bytes, *workers);
  };
}

}  // namespace prefilter
