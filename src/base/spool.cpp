#include "base/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/errors.h"

namespace prefilter {

Spool::Spool(std::string output_path, std::uint64_t most_in_memory)
    : output_path_(std::move(output_path)), room_in_memory_(most_in_memory) {
  std::error_code error;
  std::string name =
      std::filesystem::weakly_canonical(output_path_, error).replace_filename(".spool.XXXXXX");
  if (error) throw CannotWrite(output_path_, error.message());
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  // Without a name it goes with the process, however that ends.
  require(descriptor_ >= 0 && unlink(name.c_str()) == 0);
}

Spool::~Spool() { close(descriptor_); }

Spool::Block Spool::put(std::string_view bytes) {
  if (std::unique_lock lock(mutex_); bytes.size() <= room_in_memory_) {
    room_in_memory_ -= bytes.size();
    std::string& held = held_.emplace_back();
    // Fresh memory is slow to fill, and the other threads need not wait for that.
    lock.unlock();
    return {.held = held.assign(bytes).data(), .bytes = bytes.size()};
  }
  const Block block{.begin = file_bytes_.fetch_add(bytes.size()), .bytes = bytes.size()};
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t size = pwrite(descriptor_, &bytes[done], bytes.size() - done,
                                static_cast<off_t>(block.begin + done));
    require(size > 0);
    done += size;
  }
  return block;
}

std::string_view Spool::get(Block block, std::string& buffer) const {
  if (block.held != nullptr) return {block.held, block.bytes};
  buffer.resize(block.bytes);
  for (std::size_t done = 0; done < block.bytes;) {
    const ssize_t size = pread(descriptor_, &buffer[done], block.bytes - done,
                               static_cast<off_t>(block.begin + done));
    require(size > 0);
    done += size;
  }
  return buffer;
}

void Spool::require(bool succeeded) const {
  if (!succeeded) throw CannotWrite(output_path_, std::generic_category().message(errno));
}

}  // namespace prefilter
