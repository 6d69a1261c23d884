#include "io/line_reader.h"

#include <QTextCodec>
#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "io/limits.h"

namespace prefilter {
namespace {

constexpr int kBlockBytes = 1 << 16;
// Files that were joined with `cat` have one at the start of each part.
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(std::string path) : file_(std::move(path)) {}

LineReader::~LineReader() = default;

bool LineReader::readMore() {
  QByteArray block(kBlockBytes, Qt::Uninitialized);
  block.resize(static_cast<int>(file_.read({block.data(), kBlockBytes})));
  if (block.isEmpty()) return false;
  if (std::exchange(is_at_start_, false)) {
    if (const QTextCodec* const codec = QTextCodec::codecForUtfText(block, nullptr)) {
      decoder_.reset(codec->makeDecoder());
      encoder_.reset(QTextCodec::codecForName("UTF-8")->makeEncoder(QTextCodec::IgnoreHeader));
    }
  }
  if (decoder_) block = encoder_->fromUnicode(decoder_->toUnicode(block));
  if (std::exchange(ended_with_return_, block.endsWith('\r')) && block.startsWith('\n')) {
    block.remove(0, 1);
  }
  if (block.contains('\r')) block.replace("\r\n", "\n").replace('\r', '\n');
  text_.append(block.constData(), block.size());
  return true;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = text_.find('\n', position_);
  while (end == std::string::npos) {
    text_.erase(0, std::exchange(position_, 0));
    const std::size_t searched = text_.size();
    if (searched > kMostLineMebibytes << 20) {
      throw CorruptInput(file_.path(),
                         concat("line ", lines_read_ + 1, " is longer than the limit of ",
                                kMostLineMebibytes, " MiB"));
    }
    if (!readMore()) {
      if (text_.empty()) return std::nullopt;
      text_ += '\n';
    }
    end = text_.find('\n', searched);
  }
  std::string_view line = std::string_view(text_).substr(position_, end - position_);
  position_ = end + 1;
  ++lines_read_;
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return trimmed(line);
}

}  // namespace prefilter
