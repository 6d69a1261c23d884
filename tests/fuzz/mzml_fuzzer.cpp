// An mzML file is refused, or gives the same sound spectra in slices of any size, and from either
// core.
#include "fuzz/spectra_checks.h"
#include "support/plain_libraries.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("spectra.mzML", input);
  const auto whole = readInSlices<MzMLSlicer>(path, input.size() + 1);
  const auto plain = readInSlices<MzMLSlicer, plainLibraries>(path, input.size() + 1);
  if (!whole) return;
  expect(!plain || std::ranges::equal(whole->spectra, plain->spectra, isSameButForLastBits),
         "both cores read the same spectra");
  // Either may meet a fault where the other skips text that a search does not need.
  if (const auto sliced = readInSlices<MzMLSlicer>(path, 1 + input.size() % 512))
    expectSame(*whole, *sliced);
}

}  // namespace prefilter::test
