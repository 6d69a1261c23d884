#include "read/packed/unpacker.h"

#ifdef PREFILTER_HAS_ZLIB
#include <zlib.h>
#endif
#ifdef PREFILTER_HAS_BZIP2
#include <bzlib.h>
#endif
#ifdef PREFILTER_HAS_ISAL
#include <isa-l/igzip_lib.h>
#endif
#ifdef PREFILTER_HAS_LZMA
#include <lzma.h>
#endif
#ifdef PREFILTER_HAS_ZSTD
#include <zstd.h>
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <utility>

namespace prefilter {
namespace {

/// Calls `step()` on a stream whose members are named as zlib's are.
template <typename Stream, typename Step>
auto advance(Stream& stream, std::span<char>& packed, std::span<char>& plain, Step step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(packed.data());
  stream.avail_in = static_cast<unsigned>(packed.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(plain.data());
  stream.avail_out = static_cast<unsigned>(plain.size());
  const auto result = step();
  // ISA-L's count can wrap around when it reports damage.
  packed = packed.last(std::min<std::size_t>(stream.avail_in, packed.size()));
  plain = plain.last(stream.avail_out);
  return result;
}

[[maybe_unused]] Unpacker::Status statusOf(int result, int goes_on, int ended) {
  if (result == ended) return Unpacker::Status::kEnded;
  return result == goes_on ? Unpacker::Status::kGoesOn : Unpacker::Status::kDamaged;
}

#ifdef PREFILTER_HAS_ZLIB
class ZlibUnpacker final : public Unpacker {
 public:
  explicit ZlibUnpacker(Codec codec) {
    const int framing =
        codec == Codec::kDeflate ? -MAX_WBITS : MAX_WBITS + (codec == Codec::kGzip ? 16 : 0);
    if (inflateInit2(&stream_, framing) != Z_OK) throw std::bad_alloc();
  }
  ~ZlibUnpacker() override { inflateEnd(&stream_); }

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    const int result =
        advance(stream_, packed, plain, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    return statusOf(result, Z_OK, Z_STREAM_END);
  }

 private:
  z_stream stream_{};
};

std::uint32_t crcWith(std::uint32_t crc, std::span<const char> bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}
#else
std::uint32_t crcWith(std::uint32_t crc, std::span<const char> bytes) {
  static constexpr auto kRemainders = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xEDB88320;
    }
    return table;
  }();
  crc = ~crc;
  for (const char byte : bytes) crc = crc >> 8 ^ kRemainders[(crc ^ byte) & 0xFF];
  return ~crc;
}
#endif

#ifdef PREFILTER_HAS_ISAL
class GzipUnpacker final : public Unpacker {
 public:
  GzipUnpacker() {
    isal_inflate_init(&stream_);
    stream_.crc_flag = ISAL_GZIP;
  }

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    if (advance(stream_, packed, plain, [&] { return isal_inflate(&stream_); }) != ISAL_DECOMP_OK)
      return Status::kDamaged;
    return stream_.block_state == ISAL_BLOCK_FINISH ? Status::kEnded : Status::kGoesOn;
  }

 private:
  inflate_state stream_{};
};
#endif

#ifdef PREFILTER_HAS_BZIP2
class Bzip2Unpacker final : public Unpacker {
 public:
  Bzip2Unpacker() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Unpacker() override { BZ2_bzDecompressEnd(&stream_); }

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    return statusOf(advance(stream_, packed, plain, [&] { return BZ2_bzDecompress(&stream_); }),
                    BZ_OK, BZ_STREAM_END);
  }

 private:
  bz_stream stream_{};
};
#endif

#ifdef PREFILTER_HAS_LZMA
class XzUnpacker final : public Unpacker {
 public:
  XzUnpacker() {
    // Four times what xz -9 needs.
    constexpr std::uint64_t kMostMemory = std::uint64_t{260} << 20;
    if (lzma_stream_decoder(&stream_, kMostMemory, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~XzUnpacker() override { lzma_end(&stream_); }

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    return statusOf(advance(stream_, packed, plain, [&] { return lzma_code(&stream_, LZMA_RUN); }),
                    LZMA_OK, LZMA_STREAM_END);
  }

 private:
  lzma_stream stream_{};
};
#endif

#ifdef PREFILTER_HAS_ZSTD
class ZstdUnpacker final : public Unpacker {
 public:
  ZstdUnpacker() {
    if (!stream_) throw std::bad_alloc();
  }

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{plain.data(), plain.size(), 0};
    const std::size_t left = ZSTD_decompressStream(stream_.get(), &out, &in);
    packed = packed.subspan(in.pos);
    plain = plain.subspan(out.pos);
    if (ZSTD_isError(left) != 0) return Status::kDamaged;
    return left == 0 ? Status::kEnded : Status::kGoesOn;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};
#endif

class ZipUnpacker final : public Unpacker {
 public:
  explicit ZipUnpacker(const ZipMember& member) : member_(member) {}

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    const std::span<char> room = plain;
    const Status status =
        member_.is_deflated ? inflater_->unpack(packed, plain) : copy(packed, plain);
    crc_ = crcWith(crc_, room.first(room.size() - plain.size()));
    return status == Status::kEnded && crc_ != member_.crc ? Status::kDamaged : status;
  }

 private:
  Status copy(std::span<char>& packed, std::span<char>& plain) {
    const std::size_t bytes = std::min(packed.size(), plain.size());
    std::ranges::copy(packed.first(bytes), plain.begin());
    packed = packed.subspan(bytes);
    plain = plain.subspan(bytes);
    member_.begin += bytes;
    return member_.begin == member_.end ? Status::kEnded : Status::kGoesOn;
  }

  ZipMember member_;
  std::unique_ptr<Unpacker> inflater_ = makeUnpacker(Codec::kDeflate);
  std::uint32_t crc_ = 0;
};

using MakeUnpacker = std::unique_ptr<Unpacker> (*)(Codec);

MakeUnpacker& spareUnpackers() {
  static MakeUnpacker make = nullptr;
  return make;
}

template <typename Kind>
std::unique_ptr<Unpacker> unpackerOf(Codec /*codec*/) {
  return std::make_unique<Kind>();
}

/// Null if nothing unpacks it.
MakeUnpacker makerFor([[maybe_unused]] Codec codec) {
#ifdef PREFILTER_HAS_ISAL
  if (codec == Codec::kGzip) return unpackerOf<GzipUnpacker>;
#endif
#ifdef PREFILTER_HAS_ZLIB
  if (codec <= Codec::kDeflate)
    return [](Codec kind) -> std::unique_ptr<Unpacker> {
      return std::make_unique<ZlibUnpacker>(kind);
    };
#endif
#ifdef PREFILTER_HAS_BZIP2
  if (codec == Codec::kBzip2) return unpackerOf<Bzip2Unpacker>;
#endif
#ifdef PREFILTER_HAS_LZMA
  if (codec == Codec::kXz) return unpackerOf<XzUnpacker>;
#endif
#ifdef PREFILTER_HAS_ZSTD
  if (codec == Codec::kZstd) return unpackerOf<ZstdUnpacker>;
#endif
  return spareUnpackers();
}

constexpr std::array kPackings{
    Packing{"gzip", "\x1F\x8B", Codec::kGzip},
    Packing{"zip", "PK\3\4", Codec::kDeflate},
    Packing{"bzip2", "BZh", Codec::kBzip2},
    Packing{"xz", "\xFD\x37zXZ", Codec::kXz},
    Packing{"Zstandard", "\x28\xB5\x2F\xFD", Codec::kZstd},
};

}  // namespace

void setSpareUnpackers(MakeUnpacker make) { spareUnpackers() = make; }
bool canUnpack(Codec codec) { return makerFor(codec) != nullptr; }
std::unique_ptr<Unpacker> makeUnpacker(Codec codec) { return makerFor(codec)(codec); }

std::unique_ptr<Unpacker> makeZipUnpacker(const ZipMember& member) {
  return std::make_unique<ZipUnpacker>(member);
}

const Packing* packingOf(std::string_view start) {
  const auto* const found = std::ranges::find_if(
      kPackings, [&](const Packing& packing) { return start.starts_with(packing.signature); });
  return found == kPackings.end() || !canUnpack(found->codec) ? nullptr : found;
}

}  // namespace prefilter
