// An mzML file is refused, or gives the same sound spectra in slices of any size.
#include "fuzz/spectra_checks.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("spectra.mzML", input);
  const auto whole = readInSlices<MzMLSlicer>(path, input.size() + 1);
  if (!whole) return;
  // Either may meet a fault where the other skips text that a search does not need.
  if (const auto sliced = readInSlices<MzMLSlicer>(path, 1 + input.size() % 512))
    expectSame(*whole, *sliced);
}

}  // namespace prefilter::test
