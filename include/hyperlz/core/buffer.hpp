#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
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

  /// Aligned by hand: glibc seldom reuses its own aligned blocks, and a job of many small steps grew fortyfold.
  [[nodiscard]] T* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
    auto* block = static_cast<std::byte*>(::operator new(bytes + alignment));
    std::byte* memory = block + (alignment - reinterpret_cast<std::uintptr_t>(block) % alignment);
    std::memcpy(memory - sizeof block, static_cast<const void*>(&block), sizeof block);
    ask_for_huge_pages(memory, bytes);
    return reinterpret_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t /*count*/) noexcept {
    void* block = nullptr;
    std::memcpy(static_cast<void*>(&block), reinterpret_cast<std::byte*>(memory) - sizeof block, sizeof block);
    ::operator delete(block);
  }

  template <class U>
  void construct(U* place) noexcept {
    ::new (static_cast<void*>(place)) U;
  }

  friend bool operator==(const bulk_allocator&, const bulk_allocator&) = default;

 private:
  static constexpr std::size_t cache_line = 64;
};

/// A vector whose elements start unwritten unless given a value.
template <class T>
  requires std::is_trivially_copyable_v<T>
using buffer = std::vector<T, bulk_allocator<T>>;

}  // namespace hyperlz::detail
