#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/output_file.hpp>
#include <span>
#include <string>
#include <type_traits>

namespace hyperlz::io {

/// The bytes before the data of a C-ordered array in NumPy's format 1.0. `shape` is a tuple's inside: `3, 4`.
template <class Number>
  requires std::is_arithmetic_v<Number>
std::string npy_preamble(const std::string& shape) {
  constexpr char order = std::endian::native == std::endian::little ? '<' : '>';
  constexpr char kind = std::floating_point<Number> ? 'f' : std::is_signed_v<Number> ? 'i' : 'u';
  std::string preamble{"\x93NUMPY\x01\x00??", 10};
  preamble += std::string{"{'descr': '"} + order + kind + std::to_string(sizeof(Number)) +
              "', 'fortran_order': False, 'shape': (" + shape + "), }";
  preamble.append(63 - preamble.size() % 64, ' ') += '\n';
  preamble[8] = static_cast<char>((preamble.size() - 10) % 256);
  preamble[9] = static_cast<char>((preamble.size() - 10) / 256);
  return preamble;
}

template <class Number>
void write_npy(const output_file& file, matrix_view<const Number> values) {
  file.write(npy_preamble<Number>(std::to_string(values.rows()) + ", " + std::to_string(values.columns())));
  const std::size_t rows_at_once = values.stride() == values.columns() ? values.rows() : 1;
  for (std::size_t row = 0; row < values.rows(); row += rows_at_once) {
    file.write(
        {reinterpret_cast<const char*>(values.row(row).data()), rows_at_once * values.columns() * sizeof(Number)});
  }
}

template <class Number>
void write_npy(const output_file& file, std::span<const Number> values) {
  file.write(npy_preamble<Number>(std::to_string(values.size()) + ","));
  file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace hyperlz::io
