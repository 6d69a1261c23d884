#include "read/mzml/mzml_slicer.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "read/limits.h"

namespace prefilter {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
// The root elements start within it.
constexpr std::size_t kPrologBytes = 1 << 16;

/// The namespace prefix, with its colon, of the first element of that name.
std::optional<std::string> prefixOf(std::string_view element, std::string_view text) {
  for (const std::string_view stretch : outsideComments(text)) {
    for (std::size_t at = stretch.find('<'); at != kNowhere; at = stretch.find('<', at + 1)) {
      const std::string_view name =
          stretch.substr(at + 1, stretch.find_first_of(" \t\r\n<>", at + 1) - at - 1);
      const std::size_t prefix_size = name.find(':') + 1;
      if (name.substr(prefix_size) == element) return std::string(name.substr(0, prefix_size));
    }
  }
  return std::nullopt;
}

}  // namespace

MzMLSlicer::MzMLSlicer(const std::string& path, std::size_t slice_bytes)
    : file_(path, slice_bytes) {
  std::string prolog;
  XmlFile(path, kPrologBytes).appendNext(prolog);
  const std::string prefix = prefixOf("mzML", prolog).value_or("");
  tags_ = {.root_start = concat('<', prefix, "mzML"),
           .list_start = concat('<', prefix, "spectrumList"),
           .spectrum_end = concat("</", prefix, "spectrum>"),
           .list_end = concat("</", prefix, "spectrumList>"),
           .closing = concat("</", prefix, "spectrumList></", prefix, "run></", prefix, "mzML>")};
  if (const auto outer = prefixOf("indexedmzML", prolog))
    append(tags_.closing, "</", *outer, "indexedmzML>");
  readHeader();
}

bool MzMLSlicer::readMore(std::string& text) {
  const std::size_t size = text.size();
  if (size > header_.size() + (kMostSpectrumMebibytes << 20)) {
    throw CorruptInput(file_.path(), concat("no mzML spectrum ends within the limit of ",
                                            kMostSpectrumMebibytes, " MiB of text"));
  }
  file_.appendNext(text);
  return text.size() > size;
}

/// If there is no spectrum list, the whole file ends up as one slice.
void MzMLSlicer::readHeader() {
  for (std::size_t searched = 0; readMore(rest_);) {
    const std::size_t name_end = endOfLast(tags_.list_start, rest_, searched);
    const std::size_t end = rest_.find('>', name_end);
    if (end == kNowhere) {
      searched = std::min(name_end, rest_.size());
      continue;
    }
    if (end > kMostHeaderMebibytes << 20) {
      throw CorruptInput(file_.path(), concat("its header is longer than the limit of ",
                                              kMostHeaderMebibytes, " MiB"));
    }
    header_ = rest_.substr(0, end + 1);
    rest_.erase(0, end + 1);
    return;
  }
}

/// Chromatograms and the index can be of any size. All that matters is that the file is whole.
void MzMLSlicer::skipTrailer(std::string text) {
  const std::string_view last_tag =
      std::string_view(tags_.closing).substr(tags_.closing.rfind('<'));
  bool is_whole = false;
  do {
    if (text.find(tags_.root_start) != kNowhere) {
      throw CorruptInput(file_.path(), "it holds more than one mzML document");
    }
    is_whole = is_whole || text.find(last_tag) != kNowhere;
    text.erase(0, text.size() - std::min(text.size(), tags_.closing.size()));
  } while (readMore(text));
  if (!is_whole) throw CorruptInput(file_.path(), "it is cut short after its spectra");
}

void MzMLSlicer::next(Slice& slice) {
  slice.format = SpectraFormat::kMzML;
  std::string& document = slice.text;
  document = header_;
  document += rest_;
  for (std::size_t searched = 0; readMore(document); searched = document.size() - header_.size()) {
    const std::string_view body = std::string_view(document).substr(header_.size());
    if (const std::size_t end = endOfLast(tags_.spectrum_end, body, searched); end != kNowhere) {
      rest_ = body.substr(end);
      document.resize(header_.size() + end);
      document += tags_.closing;
      return;
    }
    if (const std::size_t end = endOfLast(tags_.list_end, body, searched);
        end != kNowhere && !header_.empty()) {
      skipTrailer(std::string(body.substr(end)));
      document.resize(header_.size() + end - tags_.list_end.size());
      document += tags_.closing;
      break;
    }
  }
  at_end_ = true;
}

}  // namespace prefilter
