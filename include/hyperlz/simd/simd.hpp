#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <hyperlz/core/config.hpp>
#include <type_traits>

namespace hyperlz::detail {

/// A register of elements with the operators of one, so that a formula can be a template over either.
/// The compiler's vector type stays hidden inside the operators, because nvcc rejects any template that
/// kernels might call if it names one. Without AVX2 the compiler splits each operation.
template <class T, std::size_t Bytes = 32>
  requires std::is_arithmetic_v<T>
struct simd {  // NOLINT(*-special-member-functions): a move is a copy
  static constexpr std::size_t size = Bytes / sizeof(T);
  // NOLINTNEXTLINE(modernize-use-using): GCC drops a dependent vector attribute from an alias
  typedef T native __attribute__((vector_size(Bytes), aligned(alignof(T)), may_alias));

  std::array<T, size> elements;

  simd() = default;
  HYPERLZ_INLINE simd(T value) { raw() = value - native{}; }
  HYPERLZ_INLINE explicit simd(const native& value) { raw() = value; }
  // Copied as bytes, a value would move in halves and never stay in a register.
  HYPERLZ_INLINE simd(const simd& other) { raw() = other.raw(); }
  HYPERLZ_INLINE simd& operator=(const simd& other) {
    raw() = other.raw();
    return *this;
  }
  ~simd() = default;

  HYPERLZ_INLINE static simd load(const T* from) { return simd{*reinterpret_cast<const native*>(from)}; }
  HYPERLZ_INLINE void store(T* to) const { *reinterpret_cast<native*>(to) = raw(); }
  [[nodiscard]] HYPERLZ_INLINE native& raw() { return *reinterpret_cast<native*>(this); }
  [[nodiscard]] HYPERLZ_INLINE const native& raw() const { return *reinterpret_cast<const native*>(this); }

  HYPERLZ_INLINE friend simd operator-(const simd& a) { return simd{-a.raw()}; }
  HYPERLZ_INLINE friend simd operator+(const simd& a, const simd& b) { return simd{a.raw() + b.raw()}; }
  HYPERLZ_INLINE friend simd operator-(const simd& a, const simd& b) { return simd{a.raw() - b.raw()}; }
  HYPERLZ_INLINE friend simd operator*(const simd& a, const simd& b) { return simd{a.raw() * b.raw()}; }
  HYPERLZ_INLINE friend simd operator&(const simd& a, const simd& b) { return simd{a.raw() & b.raw()}; }
  HYPERLZ_INLINE friend simd operator|(const simd& a, const simd& b) { return simd{a.raw() | b.raw()}; }
  HYPERLZ_INLINE friend simd operator>>(const simd& a, const simd& b) { return simd{a.raw() >> b.raw()}; }
  HYPERLZ_INLINE friend simd greater(const simd& a, const simd& b) {
    return simd{a.raw() < b.raw() ? b.raw() : a.raw()};
  }
  /// Each element of `mask` is all ones or all zeros.
  HYPERLZ_INLINE friend simd if_set(const simd& mask, const simd& yes, const simd& no) {
    return simd{(mask.raw() & yes.raw()) | (~mask.raw() & no.raw())};
  }
  HYPERLZ_INLINE friend simd ones_if_zero(const simd& a) { return simd{a.raw() == 0}; }
};

HYPERLZ_HOST_DEVICE constexpr std::int32_t if_set(std::int32_t mask, std::int32_t yes, std::int32_t no) {
  return mask != 0 ? yes : no;
}
HYPERLZ_HOST_DEVICE constexpr std::int32_t ones_if_zero(std::int32_t value) { return value == 0 ? -1 : 0; }

}  // namespace hyperlz::detail
