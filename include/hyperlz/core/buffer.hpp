#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace hyperlz::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

inline void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

/// Leaves new elements unwritten, so that the threads that fill an array also take its page faults, and
/// asks for huge pages, without which random access to an index is bound by the TLB.
template <class T>
struct bulk_allocator {
  using value_type = T;

  bulk_allocator() = default;
  template <class U>
  explicit bulk_allocator(const bulk_allocator<U>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
    ask_for_huge_pages(memory, count * sizeof(T));
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) noexcept { ::operator delete(memory, alignment(count)); }

  template <class U>
  void construct(U* place) noexcept {
    ::new (static_cast<void*>(place)) U;
  }

  friend bool operator==(const bulk_allocator&, const bulk_allocator&) = default;

 private:
  static constexpr std::size_t cache_line = 64;

  static bool is_huge(std::size_t count) { return count * sizeof(T) >= huge_page; }
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{is_huge(count) ? huge_page : cache_line};
  }
};

/// A vector whose elements start unwritten unless given a value.
template <class T>
  requires std::is_trivially_copyable_v<T>
using buffer = std::vector<T, bulk_allocator<T>>;

}  // namespace hyperlz::detail
