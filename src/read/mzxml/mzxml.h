// mzXML is restated as mzML, a slice at a time, and so shares that reader's rules and limits.
// OpenMS's own reader runs on one thread, and crashes on a wrong peaksCount.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "read/mzml/mzml_libraries.h"
#include "read/mzml/xml_text.h"
#include "read/slicer.h"

namespace prefilter {

/// Cuts the file before its scans, which may lie within each other.
class MzXmlSlicer final : public Slicer {
 public:
  explicit MzXmlSlicer(const std::string& path, std::size_t slice_bytes = kUsualSliceBytes)
      : file_(path, slice_bytes) {}

  void next(Slice& slice) override;
  void readAhead(std::size_t most_slices) override { file_.readAhead(most_slices); }

  [[nodiscard]] bool atEnd() const override { return at_end_; }
  [[nodiscard]] double fractionRead() const override { return file_.fractionRead(); }

 private:
  void skipTrailer(std::string text);

  XmlFile file_;
  /// What was read beyond the last slice.
  std::string rest_;
  bool at_end_ = false;
};

/// An mzML document with the scans of a slice. Throws CorruptInput, naming `path`.
std::string mzXmlAsMzMl(std::string_view slice, const std::string& path,
                        const MzMLLibraries& libraries);

}  // namespace prefilter
