#include "read/input_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "read/limits.h"

namespace prefilter {
namespace {

constexpr std::size_t kBytesPerFetch = 1 << 18;
// A gzip header has up to 64 KiB of extras, a name and a comment.
constexpr std::size_t kMostHeaderBytes = kBytesPerFetch / 2;
constexpr std::size_t kMostBytesPerStep = 1 << 30;

[[noreturn]] void failWithErrno(const std::string& path) {
  throw CorruptInput(path, std::generic_category().message(errno));
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)), file_(nullptr, std::fclose) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
  file_.reset(std::fopen(path_.c_str(), "re"));
  if (!file_) failWithErrno(path_);
  std::array<char, 16> start{};
  packing_ = packingOf({start.data(), readStored(0, start)});
  if (!isPacked()) return;
  fetched_.resize(kBytesPerFetch);
  end_ = size_;
  if (!packing_->isZip()) return;
  const ZipMember member = onlyMemberOf(*this);
  offset_ = member.begin;
  end_ = member.end;
  unpacker_ = makeZipUnpacker(member);
}

std::size_t InputFile::read(std::span<char> buffer) {
  if (isPacked()) return unpack(buffer);
  const std::size_t bytes = readStored(offset_, buffer);
  offset_ += bytes;
  return bytes;
}

std::size_t InputFile::unpack(std::span<char> buffer) {
  std::size_t size = 0;
  while (size < buffer.size() && (unpacker_ || startStream())) {
    refill(1);
    const std::size_t had = packed_.size();
    const std::size_t room = std::min(buffer.size() - size, kMostBytesPerStep);
    std::span<char> plain = buffer.subspan(size, room);
    const Unpacker::Status status = unpacker_->unpack(packed_, plain);
    size += room - plain.size();
    if (status == Unpacker::Status::kEnded) {
      unpacker_.reset();
    } else if (status == Unpacker::Status::kDamaged ||
               (packed_.size() == had && plain.size() == room)) {
      failToUnpack();
    }
  }
  unpacked_bytes_ += size;
  if (unpacked_bytes_ > std::max(kFreeUnpackedMebibytes << 20, kMostPackingRatio * position())) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostPackingRatio,
                                     " times its size; if that is right, unpack it first"));
  }
  return size;
}

void InputFile::refill(std::size_t least_bytes) {
  if (packed_.size() >= least_bytes || offset_ >= end_) return;
  const std::size_t kept = packed_.size();
  if (packed_.data() != fetched_.data()) std::ranges::copy(packed_, fetched_.begin());
  const std::size_t bytes = readStored(
      offset_, std::span(fetched_).subspan(
                   kept, std::min<std::uint64_t>(fetched_.size() - kept, end_ - offset_)));
  offset_ += bytes;
  packed_ = std::span(fetched_).first(kept + bytes);
}

bool InputFile::startStream() {
  for (;; packed_ = packed_.subspan(1)) {
    refill(kMostHeaderBytes);
    if (packed_.empty()) return false;
    // Padding may follow a stream. To skip anything else would lose all of b after `cat a.gz b`.
    if (const char c = packed_.front(); c != 0 && c != '\n' && c != '\r') break;
  }
  if (packingOf({packed_.data(), packed_.size()}) != packing_ || packing_->isZip()) failToUnpack();
  unpacker_ = makeUnpacker(packing_->codec);
  return true;
}

void InputFile::failToUnpack() const {
  throw CorruptInput(path_, concat("its ", packing_->name,
                                   " data is damaged, cut short, or followed by other data"));
}

std::size_t InputFile::readStored(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t size = 0;
  while (size < buffer.size()) {
    const ssize_t bytes = pread(fileno(file_.get()), &buffer[size], buffer.size() - size,
                                static_cast<off_t>(offset + size));
    if (bytes == 0) break;
    if (bytes < 0 && errno != EINTR) failWithErrno(path_);
    size += std::max<ssize_t>(bytes, 0);
  }
  return size;
}

double InputFile::fractionAt(std::uint64_t position) const {
  return position >= size_ ? 1 : static_cast<double>(position) / static_cast<double>(size_);
}

}  // namespace prefilter
