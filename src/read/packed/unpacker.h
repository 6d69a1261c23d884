// The libraries that unpack a compressed file, behind one interface.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "read/packed/zip_archive.h"

namespace prefilter {

/// The first three are deflate: with gzip's frame, with zlib's, and bare as in zip.
enum class Codec { kGzip, kZlib, kDeflate, kBzip2, kXz, kZstd };

/// Unpacks one stream, such as a member of a gzip file.
class Unpacker {
 public:
  enum class Status { kGoesOn, kEnded, kDamaged };

  Unpacker() = default;
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  virtual ~Unpacker() = default;

  /// Takes what it has read and written off the fronts of the two. Each has under 4 GiB, and the
  /// first `packed` holds the stream's whole header.
  virtual Status unpack(std::span<char>& packed, std::span<char>& plain) = 0;
};

struct Packing {
  std::string_view name;
  /// Each stream starts with it.
  std::string_view signature;
  Codec codec;

  [[nodiscard]] bool isZip() const { return codec == Codec::kDeflate; }
};

/// Sets what serves for the codecs whose libraries the build lacks, before anything is read.
void setSpareUnpackers(std::unique_ptr<Unpacker> (*make)(Codec));
bool canUnpack(Codec codec);
/// Only if it can.
std::unique_ptr<Unpacker> makeUnpacker(Codec codec);

/// That of a file which begins with `start`, or null if it can unpack none.
const Packing* packingOf(std::string_view start);

/// It is to be given only the member's bytes.
std::unique_ptr<Unpacker> makeZipUnpacker(const ZipMember& member);

}  // namespace prefilter
