#include <doctest/doctest.h>

#include <hyperlz/hyperlz.hpp>
#include <hyperlz/lz/detail/suffix/suffix_sort.hpp>
#include <numeric>

#include "support/brute_force.hpp"
#include "support/generators.hpp"
#include "support/instructions.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("published complexities") {
  CHECK(complexity("0001101001000101") == 6);  // Lempel and Ziv 1976
  CHECK(complexity("ababcabcabcbaa") == 5);    // Ratsaby and Timashkov
  CHECK(complexity("AACGTACCATTG") == 7);      // Otu and Sayood 2003, as are the next two
  CHECK(complexity("AACGTACCATTGACGGTCACCAA") == 10);
  CHECK(complexity("CTAGGGACTTATACGGTCACCAA") == 12);
}

TEST_CASE("an unfinished last phrase counts") {
  CHECK(complexity("") == 0);
  CHECK(complexity("a") == 1);
  CHECK(complexity("aaaaaaaaaa") == 2);
  CHECK(complexity("aba") == 3);
  CHECK(complexity("aab") == 2);
  CHECK(complexity("banana") == 4);
}

TEST_CASE("no symbol is special, and none is cut short") {
  CHECK(complexity(std::vector<std::uint8_t>{0x61, 0, 0x62, 0, 0x61, 0, 0x63}) == 5);
  CHECK(complexity(std::array{std::byte{0x01}, std::byte{0x81}, std::byte{0x01}, std::byte{0x81}}) == 3);
  CHECK(complexity(std::vector{1, 257, 513, 65537, 1, 257}) == 5);
  CHECK(complexity(std::vector<std::uint16_t>{10, 20, 30, 40}) == 4);
  CHECK(complexity(std::array{true, false, true, false}) == 3);
}

TEST_CASE("phrase boundaries") {
  CHECK(phrase_boundaries("ababcabcabcbaa") == std::vector<std::size_t>{0, 1, 2, 5, 12, 14});
  CHECK(phrase_boundaries("") == std::vector<std::size_t>{0});
  for (const std::string& text : all_strings("ab", 10)) REQUIRE(phrase_boundaries(text) == brute_boundaries(text));
}

TEST_CASE("boundaries match brute force at every length and alphabet") {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    const instructions_at_most limit{seed % 3};
    generator make{seed};
    const std::size_t alphabet = std::size_t{2} << (seed % 11);
    const std::size_t length = seed % 4 == 0 ? 1000 + make.below(15000) : make.below(1100);
    for (const symbols& text : {make.uniform(length, alphabet), make.near_periodic(1, 2 * length, alphabet)[0],
                                make.repeat(make.uniform(1 + length / 3, alphabet), length, 20, alphabet)}) {
      const std::vector<std::size_t> expected = brute_boundaries(text);
      REQUIRE(phrase_boundaries(text) == expected);
      REQUIRE(complexity(text) == expected.size() - 1);
    }
  }
}

TEST_CASE("two symbols match brute force at every length, and a third is noticed anywhere") {
  generator make{5};
  for (std::size_t length = 1; length < 140; ++length) {
    CAPTURE(length);
    for (symbols text : {make.uniform(length, 2), make.repeat(make.uniform(1 + length % 5, 2), length, 1, 2)}) {
      REQUIRE(complexity(text) == brute_boundaries(text).size() - 1);
      text[make.below(text.size())] = 200;
      REQUIRE(complexity(text) == brute_boundaries(text).size() - 1);
    }
  }
  const symbols longest = make.uniform(4096, 2);
  CHECK(complexity(longest) == brute_boundaries(longest).size() - 1);
}

TEST_CASE("suffixes are sorted") {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    generator make{seed};
    const symbols text = seed % 5 == 0 ? fibonacci_word(seed * 7) : make.near_periodic(1, 1500, 2 + seed % 3)[0];
    std::vector<std::uint32_t> expected(text.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, [&](std::uint32_t a, std::uint32_t b) {
      return std::lexicographical_compare(text.begin() + a, text.end(), text.begin() + b, text.end());
    });
    serial exec;
    REQUIRE(std::ranges::equal(detail::sort_suffixes(packed_corpus{exec, std::array{text}}[0]), expected));
  }
}

TEST_CASE("normalized complexity") {
  CHECK(normalized_complexity("") == 0);
  CHECK(normalized_complexity("1001111011000010") == doctest::Approx(6 * 4.0 / 16));
  CHECK(normalized_complexity("aaaa") == doctest::Approx(2 * 2.0 / 4));
  CHECK(normalized_complexity("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == doctest::Approx(1));
}

TEST_CASE("an item past the limit is refused before it is read") {
  const char first = 'a';
  const std::vector<std::span<const char>> items{{&first, 1}, {&first, max_sequence_length + 1}};
  const char* message = "item 1 is longer than the limit of 1073741824 symbols an item";
  CHECK_THROWS_WITH_AS(static_cast<void>(complexity(serial{}, items)), message, limit_error);
  CHECK_THROWS_WITH_AS(static_cast<void>(distance_matrix(serial{}, items)), message, limit_error);
}
