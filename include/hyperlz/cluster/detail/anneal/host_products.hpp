#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <hyperlz/cluster/detail/anneal/shortlist.hpp>
#include <hyperlz/core/buffer.hpp>
#include <hyperlz/simd/registers.hpp>
#include <span>

// Shortlists on a CPU. Products of 16-bit integers run twice as fast as those of floats.
namespace hyperlz::detail {

struct integer_format {
  using number = std::int16_t;

  HYPERLZ_INLINE static number round(float value) {
    return static_cast<number>(same_bits<std::uint32_t>(value + 0x1.8p23F));
  }
  HYPERLZ_INLINE static float usual_error(std::size_t dimensions) {
    return std::sqrt(static_cast<float>(dimensions)) / 64000;
  }
  /// The worst case is small enough.
  template <class Loops, class Row>
  HYPERLZ_INLINE static float squared_error(const Row& /*row*/, float /*factor*/, std::size_t dimensions) {
    return 0.26F * static_cast<float>(dimensions);
  }
};

/// Each element of `a` and `b` is two 16-bit integers.
HYPERLZ_INLINE void add_pair_products(simd<std::int32_t, 16>& sums, const simd<std::int32_t, 16>& a,
                                      const simd<std::int32_t, 16>& b) {
  sums.raw() += (a.raw() >> 16) * (b.raw() >> 16) + (a.raw() << 16 >> 16) * (b.raw() << 16 >> 16);
}
#ifdef __x86_64__
HYPERLZ_AVX2 inline void add_pair_products(simd<std::int32_t, 32>& sums, const simd<std::int32_t, 32>& a,
                                           const simd<std::int32_t, 32>& b) {
  sums.raw() += reinterpret_cast<simd<std::int32_t, 32>::native>(
      _mm256_madd_epi16(reinterpret_cast<__m256i>(a.raw()), reinterpret_cast<__m256i>(b.raw())));
}
HYPERLZ_AVX512 inline void add_pair_products(simd<std::int32_t, 64>& sums, const simd<std::int32_t, 64>& a,
                                             const simd<std::int32_t, 64>& b) {
  sums.raw() += reinterpret_cast<simd<std::int32_t, 64>::native>(
      _mm512_madd_epi16(reinterpret_cast<__m512i>(a.raw()), reinterpret_cast<__m512i>(b.raw())));
}
#endif

/// The centres in strips, each of which holds one pair of dimensions after another.
class centre_strips {
 public:
  static constexpr std::size_t width = 16;

  centre_strips(std::size_t centres, std::size_t pairs)
      : pairs_{pairs},
        words_(divide_up(centres, 2 * width) * 2 * width * pairs, 0),
        units_(words_.size() / pairs, narrow_terms{}.unit),
        bases_(units_.size(), narrow_terms{}.base),
        size_{centres} {}

  void set(std::size_t centre, const std::int16_t* row, const narrow_terms& terms) {
    for (std::size_t pair = 0; pair < pairs_; ++pair)
      std::memcpy(&words_[start_of(centre) + pair * width], row + 2 * pair, 4);
    units_[centre] = terms.unit;
    bases_[centre] = terms.base;
  }

  /// The points that `shortlist_points` takes at once. They and their keys stay in the cache while the centres go by.
  static constexpr std::size_t block = 60;

  /// `rows` and `terms` are of a whole block. Each element of a register is a class, and keeps `Depth` keys.
  template <std::size_t Bytes, std::size_t Depth>
  HYPERLZ_INLINE void shortlist_points(const std::int16_t* rows, const narrow_terms* terms,
                                       std::span<shortlist> lists) const {
    using keys = simd<std::int32_t, Bytes>;
    constexpr std::size_t together = Bytes == 64 ? 10 : 5;
    constexpr std::size_t panel = keys::size * key_places;
    for (std::size_t first = 0; first < size_; first += panel) {
      std::array<std::array<keys, Depth>, block> lowest;  // NOLINT(*-member-init)
      for (auto& kept : lowest) kept.fill(filled<Bytes>(no_key));
      for (std::size_t centre = first; centre < lesser(size_, first + panel); centre += 2 * keys::size) {
        for (std::size_t point = 0; point < lists.size(); point += together)
          multiply<Bytes, together>(rows + point * 2 * pairs_, terms + point, centre, &lowest[point]);
      }
      for (std::size_t point = 0; point < lists.size(); ++point) collect(lowest[point], first, lists[point]);
    }
  }

 private:
  /// Keys are compared as integers, which is quicker. That only mixes up the negative ones, which all stand for 0.
  static constexpr std::int32_t no_key = std::bit_cast<std::int32_t>(narrow_terms{}.base);

  [[nodiscard]] std::size_t start_of(std::size_t centre) const {
    return centre / width * width * pairs_ + centre % width;
  }

  /// Some points by two registers of centres.
  template <std::size_t Bytes, std::size_t Points, std::size_t Depth>
  HYPERLZ_INLINE void multiply(const std::int16_t* rows, const narrow_terms* terms, std::size_t centre,
                               std::array<simd<std::int32_t, Bytes>, Depth>* lowest) const {
    using words = simd<std::int32_t, Bytes>;
    using reals = simd<float, Bytes>;
    std::array<words, 2 * Points> sums;  // NOLINT(*-member-init)
    unrolled<2 * Points>([&](std::size_t at) HYPERLZ_INLINE_LAMBDA { sums[at] = filled<Bytes>(0); });
    const std::int32_t* left = &words_[start_of(centre)];
    const std::int32_t* right = &words_[start_of(centre + words::size)];
    for (std::size_t pair = 0; pair < pairs_; ++pair) {
      const words first = words::load(left + pair * width);
      const words second = words::load(right + pair * width);
      unrolled<Points>([&, this](std::size_t point) HYPERLZ_INLINE_LAMBDA {
        std::int32_t both = 0;
        std::memcpy(&both, rows + 2 * (point * pairs_ + pair), sizeof both);
        const words spread = filled<Bytes>(both);
        add_pair_products(sums[2 * point], spread, first);
        add_pair_products(sums[2 * point + 1], spread, second);
      });
    }
    unrolled<Points>([&, this](std::size_t point) HYPERLZ_INLINE_LAMBDA {
      const auto key_of = [&, this](std::size_t half) HYPERLZ_INLINE_LAMBDA {
        const std::size_t at = centre + half * words::size;
        const reals products{__builtin_convertvector(sums[2 * point + half].raw(), typename reals::native)};
        const reals bounds = reals::load(&bases_[at]) + filled<Bytes>(terms[point].base) -
                             products * reals::load(&units_[at]) * filled<Bytes>(terms[point].unit);
        return (words{reinterpret_cast<typename words::native>(bounds.raw())} &
                filled<Bytes>(-std::int32_t{key_places})) |
               filled<Bytes>(static_cast<std::int32_t>(at / words::size % key_places));
      };
      unrolled<2>([&](std::size_t half) HYPERLZ_INLINE_LAMBDA {
        words key = key_of(half);
        unrolled<Depth>([&](std::size_t level) HYPERLZ_INLINE_LAMBDA {
          const words old = lowest[point][level];
          lowest[point][level] = lower(old, key);
          key = higher(old, key);
        });
      });
    });
  }

  /// Takes the lowest keys of all classes.
  template <std::size_t Bytes, std::size_t Depth>
  HYPERLZ_INLINE void collect(std::array<simd<std::int32_t, Bytes>, Depth> kept, std::size_t first,
                              shortlist& list) const {
    using keys = simd<std::int32_t, Bytes>;
    const auto least_key = [](const keys& some)
                               HYPERLZ_INLINE_LAMBDA { return same_bits<float>(least_element(some).raw()[0]); };
    shortlist found;
    if constexpr (Depth >= exact_depth) found.floor = bound_of_key(least_key(kept[Depth - 1]));
    keys elements;  // NOLINT(*-member-init)
    unrolled<keys::size>([&](std::size_t at)
                             HYPERLZ_INLINE_LAMBDA { elements.raw()[at] = static_cast<std::int32_t>(at); });
    const keys none = filled<Bytes>(no_key);
    unrolled<shortlist::length>([&, this](std::size_t at) HYPERLZ_INLINE_LAMBDA {
      const keys least = least_element(kept[0]);
      const keys marked = if_less(least, kept[0], none, elements);
      const keys element = least_element(marked);
      unrolled<Depth>([&](std::size_t level) HYPERLZ_INLINE_LAMBDA {
        kept[level] = if_less(element, marked, kept[level], level + 1 < Depth ? kept[level + 1] : none);
      });
      const auto key = same_bits<float>(least.raw()[0]);
      found.bounds[at] = lesser(bound_of_key(key), shortlist::unused);
      const std::size_t centre = first + place_of_key(key) * keys::size + static_cast<std::size_t>(element.raw()[0]);
      found.centres[at] = static_cast<std::uint32_t>(lesser(centre, size_ - 1));
    });
    if constexpr (Depth >= exact_depth) found.floor = lesser(found.floor, bound_of_key(least_key(kept[0])));
    if (first == 0) {
      list = found;
      return;
    }
    for (std::size_t at = 0; at < shortlist::length; ++at) list.offer(found.bounds[at], found.centres[at]);
    list.floor = lesser(list.floor, found.floor);
  }

  std::size_t pairs_;
  buffer<std::int32_t> words_;
  buffer<float> units_;
  buffer<float> bases_;
  std::size_t size_;
};

}  // namespace hyperlz::detail
