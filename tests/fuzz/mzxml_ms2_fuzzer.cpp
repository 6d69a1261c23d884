// An mzXML or MS2 file is refused, or gives the same sound spectra in slices of any size.
#include "fuzz/spectra_checks.h"
#include "support/plain_libraries.h"

namespace prefilter::test {
namespace {

template <typename FileSlicer>
void readBothWays(const std::string& path, std::size_t bytes) {
  const auto whole = readInSlices<FileSlicer, plainLibraries>(path, bytes + 1);
  const auto sliced = readInSlices<FileSlicer, plainLibraries>(path, 1 + bytes % 256);
  if (whole && sliced) expectSame(*whole, *sliced);
}

}  // namespace

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  const std::string path = folder.write("spectra", input);
  readBothWays<MzXmlSlicer>(path, input.size());
  readBothWays<Ms2Slicer>(path, input.size());
}

}  // namespace prefilter::test
