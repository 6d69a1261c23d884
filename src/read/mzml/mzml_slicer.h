#pragma once

#include <cstddef>
#include <string>

#include "read/mzml/xml_text.h"
#include "read/slicer.h"

namespace prefilter {

/// Cuts an mzML file, by text search alone, into small mzML documents. Each has the file's header
/// and a run of whole spectra. The last has the file's own end, so a file that was cut short does
/// not parse.
class MzMLSlicer final : public Slicer {
 public:
  explicit MzMLSlicer(const std::string& path, std::size_t slice_bytes = kUsualSliceBytes);

  void next(Slice& slice) override;
  void readAhead(std::size_t most_slices) override { file_.readAhead(most_slices); }

  [[nodiscard]] bool atEnd() const override { return at_end_; }
  [[nodiscard]] double fractionRead() const override { return file_.fractionRead(); }

 private:
  /// As the file spells them, with any namespace prefix.
  struct Tags {
    std::string root_start;
    std::string list_start;
    std::string spectrum_end;
    std::string list_end;
    /// All that follow the last spectrum.
    std::string closing;
  };

  /// Appends to `text`. Returns false at the end of the file.
  bool readMore(std::string& text);
  void readHeader();
  void skipTrailer(std::string text);

  XmlFile file_;
  /// Up to and with the start tag of the spectrum list.
  std::string header_;
  Tags tags_;
  /// Read, but not yet in a slice.
  std::string rest_;
  bool at_end_ = false;
};

}  // namespace prefilter
