#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "base/big_vector.h"
#include "kernels/shared/row_rule.h"
#include "peptides/digestion.h"

namespace prefilter {

/// Queues of occurrences that lie back to back, each as a header and its symbols.
class PeptideQueues {
 public:
  PeptideQueues(std::size_t queues, std::size_t most_residues)
      : bytes_each_(bytesEach(queues, most_residues)),
        bytes_(queues * bytes_each_),
        filled_(queues) {}

  static std::size_t bytesEach(std::size_t queues, std::size_t most_residues) {
    const std::size_t longest_entry = sizeof(Header) + most_residues + 2;
    return longest_entry + std::clamp(kBytesOfAll / (queues + 1), kLeastBytesEach, kMostBytesEach);
  }

  [[nodiscard]] bool hasRoom(std::size_t queue, std::span<const Symbol> symbols) const {
    return filled_[queue] + sizeof(Header) + symbols.size() <= bytes_each_;
  }

  void push(std::size_t queue, MirroredPositions positions, std::span<const Symbol> symbols) {
    std::uint8_t* const end = &bytes_[queue * bytes_each_ + filled_[queue]];
    filled_[queue] += static_cast<std::uint32_t>(sizeof(Header) + symbols.size());
    // There are more queues than streams of writes that the processor can follow.
    __builtin_prefetch(end + kBytesAhead, 1);
    const Header header{positions.own << kCountBits | symbols.size(), positions.mirrored};
    std::memcpy(end, &header, sizeof header);
    std::memcpy(end + sizeof header, symbols.data(), symbols.size());
  }

  /// Calls `visit(positions, symbols)` for each occurrence of a queue, and empties it.
  template <typename Visit>
  void drain(std::size_t queue, Visit visit) {
    const std::uint8_t* next = &bytes_[queue * bytes_each_];
    for (const std::uint8_t* const end = next + std::exchange(filled_[queue], 0); next != end;) {
      Header header{};
      std::memcpy(&header, next, sizeof header);
      const std::span<const Symbol> symbols(next + sizeof header,
                                            header.position_and_count % (1U << kCountBits));
      next = symbols.data() + symbols.size();
      visit(MirroredPositions{header.position_and_count >> kCountBits, header.mirrored_position},
            symbols);
    }
  }

 private:
  struct Header {
    std::uint64_t position_and_count;
    Position mirrored_position;
  };

  static constexpr int kCountBits = 16;

  static constexpr std::size_t kBytesOfAll = std::size_t{12} << 20;
  static constexpr std::size_t kLeastBytesEach = 2048;
  static constexpr std::size_t kMostBytesEach = 16'384;
  static constexpr std::size_t kBytesAhead = 64;

  std::size_t bytes_each_;
  BigVector<std::uint8_t> bytes_;
  std::vector<std::uint32_t> filled_;
};

}  // namespace prefilter
