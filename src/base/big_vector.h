#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace prefilter {

template <typename T>
struct BigAllocator {
  using value_type = T;

  BigAllocator() = default;
  template <typename U>
  explicit BigAllocator(const BigAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (!isHuge(count)) return std::allocator<T>().allocate(count);
    void* const memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    // Only advice: without huge pages the memory is merely slower.
    madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  void deallocate(T* values, std::size_t count) {
    if (isHuge(count)) {
      munmap(values, count * sizeof(T));
    } else {
      std::allocator<T>().deallocate(values, count);
    }
  }

  template <typename U, typename... Args>
  void construct(U* place, Args&&... args) {
    if constexpr (sizeof...(Args) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      std::construct_at(place, std::forward<Args>(args)...);
    }
  }

  friend bool operator==(const BigAllocator&, const BigAllocator&) = default;

 private:
  static bool isHuge(std::size_t count) { return count * sizeof(T) >= std::size_t{2} << 20; }
};

/// A vector for tables of millions of values. Large ones lie in huge pages, and go back to the
/// system when freed. resize() leaves plain values unset, so the threads that fill the vector take
/// its page faults in parallel, and a tail that is never written costs no memory.
template <typename T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace prefilter
