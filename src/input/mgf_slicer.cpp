#include "input/mgf_slicer.h"

#include "common/ascii.h"
#include "common/errors.h"
#include "input/limits.h"
#include "input/mgf_syntax.h"
#include "output/text.h"

namespace prefilter {

void MgfSlicer::next(Slice& slice) {
  slice.format = SpectraFormat::kMgf;
  slice.text = charge_line_;
  slice.lines_before = lines_.linesRead() - (charge_line_.empty() ? 0 : 1);
  slice.spectra_before = spectra_;

  const std::size_t full = slice.text.size() + slice_bytes_;
  for (bool in_spectrum = false; in_spectrum || slice.text.size() < full;) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) {
      at_end_ = true;
      return;
    }
    append(slice.text, *line, '\n');
    if (equalIgnoringCase(*line, mgf::kBegin)) {
      // The parser names the fault.
      if (in_spectrum) return;
      in_spectrum = true;
      ++spectra_;
    } else if (equalIgnoringCase(*line, mgf::kEnd)) {
      in_spectrum = false;
    } else if (!in_spectrum && mgf::valueOf(mgf::kCharge, *line)) {
      charge_line_ = concat(*line, '\n');
    }
    if (slice.text.size() > full + (kMostSpectrumMebibytes << 20)) {
      throw CorruptInput(file().path(),
                         concat("the spectrum at line ", lines_.linesRead(),
                                " is longer than the limit of ", kMostSpectrumMebibytes, " MiB"));
    }
  }
}

}  // namespace prefilter
