#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <hyperlz/lz/detail/single/single_tuning.hpp>
#include <hyperlz/lz/distances.hpp>
#include <hyperlz/simd/cpu_dispatch.hpp>
#include <optional>
#include <span>

// c(S) for a short item of two symbols, such as a signal cut at its median. A place's window is its next 16 symbols,
// with the first as the highest bit. The earlier place that matches longest then differs least in its window.
namespace hyperlz::detail {

#ifdef __x86_64__
class binary_parse {
 public:
  /// Nothing if there are more than two symbols.
  HYPERLZ_AVX2 std::optional<count_t> count(std::span<const std::uint8_t> text) {
    if (text.empty() || !write_windows(text)) return std::nullopt;
    const auto size = static_cast<std::uint32_t>(text.size());
    count_t phrases = 0;
    for (std::uint32_t start = 0; start < size; ++phrases) {
      std::uint32_t matched = 0;
      std::uint16_t least = least_difference<true>(start, 0);
      while (least == 0 && start + (matched += width) < size) least = least_difference<false>(start, matched);
      start += matched + static_cast<std::uint32_t>(std::countl_zero(least)) + 1;
    }
    return phrases;
  }

 private:
  static constexpr std::uint32_t width = 16;
  static constexpr std::size_t room = single_tuning::most_bit_set_length + 2 * std::size_t{width};

  /// The item is taken to go on with its first symbol, which can only lengthen its last phrase.
  HYPERLZ_AVX2 bool write_windows(std::span<const std::uint8_t> text) {
    const __m128i backward = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m256i shifts =
        _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);
    std::array<std::uint8_t, 2 * std::size_t{width}> tail{};
    const std::size_t whole = text.size() / width * width;
    tail.fill(text.front());
    std::ranges::copy(text.subspan(whole), tail.begin());

    const __m128i zero = _mm_set1_epi8(static_cast<char>(text.front()));
    std::optional<std::uint8_t> one;
    __m256i earlier = _mm256_setzero_si256();
    for (std::size_t first = 0; first <= whole + width; first += width) {
      const std::uint8_t* from = first < whole ? &text[first] : &tail[first - whole];
      const __m128i symbols = _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)), backward);
      const auto bits = static_cast<std::uint16_t>(~_mm_movemask_epi8(_mm_cmpeq_epi8(symbols, zero)));
      if (!one && bits != 0) one = from[std::countl_zero(bits)];
      if (one && bits != _mm_movemask_epi8(_mm_cmpeq_epi8(symbols, _mm_set1_epi8(static_cast<char>(*one)))))
        return false;
      const __m256i later = _mm256_set1_epi16(static_cast<std::int16_t>(bits));
      if (first != 0) store(&windows_[first - width], _mm256_or_si256(earlier, _mm256_mulhi_epu16(later, shifts)));
      earlier = _mm256_mullo_epi16(later, shifts);
    }
    store(&windows_[whole + width], earlier);
    return true;
  }

  /// Compares the windows that lie `matched` symbols on, for the places before `start` that have matched so far.
  template <bool IsFirst>
  HYPERLZ_AVX2 std::uint16_t least_difference(std::uint32_t start, std::uint32_t matched) {
    const __m256i wanted = _mm256_set1_epi16(static_cast<std::int16_t>(windows_[start + matched]));
    const __m256i steps = _mm256_setr_epi16(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    __m256i left = _mm256_set1_epi16(static_cast<std::int16_t>(start));
    __m256i least = _mm256_set1_epi16(-1);
    for (std::uint32_t place = 0; place < start; place += width) {
      const __m256i is_out =
          IsFirst ? _mm256_cmpgt_epi16(steps, left)
                  : _mm256_xor_si256(_mm256_cmpeq_epi16(load(&differences_[place]), _mm256_setzero_si256()),
                                     _mm256_set1_epi16(-1));
      const __m256i difference = _mm256_or_si256(_mm256_xor_si256(load(&windows_[place + matched]), wanted), is_out);
      store(&differences_[place], difference);
      least = _mm256_min_epu16(least, difference);
      left = _mm256_sub_epi16(left, _mm256_set1_epi16(width));
    }
    const __m128i half = _mm_min_epu16(_mm256_castsi256_si128(least), _mm256_extracti128_si256(least, 1));
    return static_cast<std::uint16_t>(_mm_cvtsi128_si32(_mm_minpos_epu16(half)));
  }

  HYPERLZ_AVX2 static __m256i load(const std::uint16_t* from) {
    return _mm256_load_si256(reinterpret_cast<const __m256i*>(from));
  }
  HYPERLZ_AVX2 static void store(std::uint16_t* to, __m256i values) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(to), values);
  }

  alignas(32) std::array<std::uint16_t, room> windows_;
  alignas(32) std::array<std::uint16_t, room> differences_;
};
#endif

/// Nothing unless the item has two symbols at most and the processor has AVX2.
inline std::optional<count_t> count_binary_phrases([[maybe_unused]] std::span<const std::uint8_t> text) {
#ifdef __x86_64__
  binary_parse parse;  // NOLINT(*-member-init): it writes what it reads
  if (has_avx2()) return parse.count(text);
#endif
  return std::nullopt;
}

}  // namespace hyperlz::detail
