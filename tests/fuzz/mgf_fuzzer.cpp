// An MGF file is refused, or gives the same sound spectra in slices of any size.
#include "fuzz/spectra_checks.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("spectra.mgf", input);
  const auto whole = readInSlices<MgfSlicer>(path, input.size() + 1);
  const auto sliced = readInSlices<MgfSlicer>(path, 1 + input.size() % 64);
  expect(whole.has_value() == sliced.has_value(), "the size of the slices changes no refusal");
  if (whole && sliced) expectSame(*whole, *sliced);
}

}  // namespace prefilter::test
