#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "candidates/protein_database.h"
#include "common/ion_ladder.h"
#include "core/big_vector.h"

namespace prefilter {

/// Where a form lies, and where its mirror image does.
struct FormPlaces {
  Place own = 0;
  Place mirrored = 0;
};

/// Queues of forms that lie back to back, each as a header and its symbols.
class FormQueues {
 public:
  FormQueues(std::size_t queues, std::size_t most_residues)
      : bytes_each_(bytesEach(queues, most_residues)),
        bytes_(queues * bytes_each_),
        filled_(queues) {}

  static std::size_t bytesEach(std::size_t queues, std::size_t most_residues) {
    const std::size_t longest_form = sizeof(Header) + most_residues + 2;
    return longest_form + std::clamp(kBytesOfAll / (queues + 1), kLeastBytesEach, kMostBytesEach);
  }

  [[nodiscard]] bool hasRoom(std::size_t queue, std::span<const Symbol> symbols) const {
    return filled_[queue] + sizeof(Header) + symbols.size() <= bytes_each_;
  }

  void push(std::size_t queue, FormPlaces places, std::span<const Symbol> symbols) {
    std::uint8_t* const end = &bytes_[queue * bytes_each_ + filled_[queue]];
    filled_[queue] += static_cast<std::uint32_t>(sizeof(Header) + symbols.size());
    // There are more queues than streams of writes that the processor can follow.
    __builtin_prefetch(end + kBytesAhead, 1);
    const Header header{places.own << kCountBits | symbols.size(), places.mirrored};
    std::memcpy(end, &header, sizeof header);
    std::memcpy(end + sizeof header, symbols.data(), symbols.size());
  }

  /// Calls `visit(places, symbols)` for each form of a queue, and empties it.
  template <typename Visit>
  void drain(std::size_t queue, Visit visit) {
    const std::uint8_t* next = &bytes_[queue * bytes_each_];
    for (const std::uint8_t* const end = next + std::exchange(filled_[queue], 0); next != end;) {
      Header header{};
      std::memcpy(&header, next, sizeof header);
      const std::span<const Symbol> symbols(next + sizeof header,
                                            header.place_and_count % (1U << kCountBits));
      next = symbols.data() + symbols.size();
      visit(FormPlaces{header.place_and_count >> kCountBits, header.mirrored_place}, symbols);
    }
  }

 private:
  struct Header {
    std::uint64_t place_and_count;
    Place mirrored_place;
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
