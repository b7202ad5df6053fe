#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/archive.hpp>
#include <new>
#include <string>
#include <string_view>

namespace hyperlz::detail {

inline std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::uint32_t group = 0;
    for (std::size_t next = at; next < at + 3; ++next)
      group = group << 8 | (next < bytes.size() ? static_cast<unsigned char>(bytes[next]) : 0U);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += at + digit <= bytes.size() ? digits[group >> (18 - 6 * digit) & 63] : '=';
  }
  return text;
}

/// A `data:` address of a PNG image. `palette` is red, green and blue for each value of a pixel.
inline std::string png_address(const matrix<std::uint8_t>& pixels, const std::string& palette) {
  const auto big_endian = [](std::size_t value) {
    return std::string{static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
                       static_cast<char>(value)};
  };
  const auto chunk = [&](const std::string& kind, const std::string& data) {
    return big_endian(data.size()) + kind + data + big_endian(io::checksum(kind + data));
  };
  std::string rows;
  for (std::size_t row = 0; row < pixels.rows(); ++row)
    (rows += '\0').append(pixels.row(row).begin(), pixels.row(row).end());
  uLongf size = ::compressBound(rows.size());
  std::string packed(size, '\0');
  if (::compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()),
                  rows.size(), 3) != Z_OK)
    throw std::bad_alloc{};
  packed.resize(size);
  return "data:image/png;base64," + base64("\x89PNG\r\n\x1a\n" +
                                           chunk("IHDR", big_endian(pixels.columns()) + big_endian(pixels.rows()) +
                                                             std::string{"\x08\x03\0\0\0", 5}) +
                                           chunk("PLTE", palette) + chunk("IDAT", packed) + chunk("IEND", ""));
}

}  // namespace hyperlz::detail
