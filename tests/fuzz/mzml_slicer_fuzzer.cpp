// The mzML slicer alone, which is far quicker than with the parser: it ends, and unless it refuses
// the file it hands on each spectrum before the end of their list.
#include "base/errors.h"
#include "fuzz/fuzz_target.h"
#include "read/mzml/mzml_slicer.h"

namespace prefilter::test {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t spectraIn(std::string_view text) {
  constexpr std::string_view kEnd = "</spectrum>";
  std::size_t count = 0;
  for (auto at = text.find(kEnd); at != kNowhere; at = text.find(kEnd, at + 1)) ++count;
  return count;
}

}  // namespace

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  std::size_t spectra = 0;
  try {
    MzMLSlicer slicer(folder.write("spectra.mzML", input), 1 + input.size() % 64);
    for (Slice slice; !slicer.atEnd();) {
      slicer.next(slice);
      spectra += spectraIn(slice.text);
    }
  } catch (const CorruptInput&) {
    return;
  }
  const bool is_gzipped = input.starts_with("\x1F\x8B");
  const bool may_be_wide =
      input.substr(0, 2).find_first_of(std::string_view("\0\xFF", 2)) != kNowhere;
  expect(is_gzipped || may_be_wide ||
             spectra >= spectraIn(input.substr(0, input.find("</spectrumList>"))),
         "no spectrum is lost");
}

}  // namespace prefilter::test
