// Stands in for io/input_file.cpp. Python has zlib, but a machine that builds the wheel may lack
// its headers.
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "io/input_file.h"
#include "io/limits.h"
#include "python/bindings.h"

namespace prefilter {

class InputFile::Stream {
 public:
  nb::object reader;
};

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  const nb::gil_scoped_acquire gil;
  stream_ =
      std::make_unique<Stream>(nb::module_::import_("peptideprefilter._files")
                                   .attr("BlockReader")(nb::bytes(path_.data(), path_.size()),
                                                        kFreeGzipMebibytes << 20, kMostGzipRatio));
  size_ = nb::cast<std::uint64_t>(stream_->reader.attr("size"));
}

InputFile::~InputFile() {
  const nb::gil_scoped_acquire gil;
  stream_.reset();
}

std::size_t InputFile::read(std::span<char> buffer) {
  const nb::gil_scoped_acquire gil;
  const auto block = nb::cast<nb::bytes>(stream_->reader.attr("read")(buffer.size()));
  std::copy_n(block.c_str(), block.size(), buffer.begin());
  bytes_read_ += block.size();
  return block.size();
}

double InputFile::fractionRead() const {
  const nb::gil_scoped_acquire gil;
  return nb::cast<double>(stream_->reader.attr("fraction_read")());
}

}  // namespace prefilter
