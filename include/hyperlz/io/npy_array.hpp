#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <hyperlz/core/float16.hpp>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/core/memory.hpp>
#include <hyperlz/io/detail/cells.hpp>
#include <hyperlz/io/input_file.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace hyperlz::io {

/// A NumPy array of up to three dimensions: booleans, integers, or floats of 16, 32 or 64 bits, in either order.
class npy_array {
 public:
  explicit npy_array(const std::filesystem::path& path) : npy_array{input_file{path}} {}

  explicit npy_array(input_file file) : file_{std::move(file)} {
    const std::string magic = read_exactly(8);
    if (!magic.starts_with("\x93NUMPY") || magic[6] < 1 || magic[6] > 3)
      fail("this is not a .npy file of version 1 to 3");
    std::size_t header_size = 0;
    const std::string size_bytes = read_exactly(magic[6] == 1 ? 2 : 4);
    for (std::size_t at = size_bytes.size(); at-- > 0;)
      header_size = 256 * header_size + static_cast<unsigned char>(size_bytes[at]);
    if (header_size > (1U << 16)) fail("the header is too long");
    const std::string header = read_exactly(header_size);
    offset_ = magic.size() + size_bytes.size() + header_size;

    type_ = field(header, "'descr'", '\'', '\'');
    is_fortran_ = field(header, "'fortran_order'", ':', 'e').find('T') != std::string_view::npos;  // True or False
    detail::for_each_part(field(header, "'shape'", '(', ')'), ",", [&, this](std::string_view part) {
      if (detail::trimmed(part).empty()) return;
      const double extent = detail::parse_number(detail::trimmed(part)).value_or(-1);
      if (extent < 1) fail("the array is empty, or its shape is malformed");
      if (extent * static_cast<double>(size_) > 1e12)
        throw limit_error{file_.name() + ": the header claims more than 10^12 values"};
      size_ *= shape_.emplace_back(static_cast<std::size_t>(extent));
    });
    if (shape_.empty() || shape_.size() > 3) fail("the array must have one to three dimensions");
    if (type_.size() != 3) fail("the type " + detail::in_quotes(type_) + " is not a plain number");
  }

  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] bool fits_float() const { return type_.ends_with("f4") || type_.ends_with("f2"); }

  /// Where the values start in the file, if they lie there as rows of `Real` do in memory.
  template <class Real>
  [[nodiscard]] std::optional<std::size_t> offset_of_rows() const {
    if (type_.substr(1) != 'f' + std::to_string(sizeof(Real)) || is_swapped() || is_fortran_ || shape_.size() != 2 ||
        offset_ % sizeof(Real) != 0 || !file_.is_as_stored() || !file_.may_hold(offset_ + size_ * sizeof(Real)))
      return std::nullopt;
    return offset_;
  }

  /// One row for each index of the first dimension, in C order. Call it once.
  template <std::floating_point Real>
  matrix<Real> read() {
    const std::string_view kind = std::string_view{type_}.substr(1);
    if (kind == "f2") return read_as<float16, Real>();
    if (kind == "f4") return read_as<float, Real>();
    if (kind == "f8") return read_as<double, Real>();
    if (kind == "u1" || kind == "b1") return read_as<std::uint8_t, Real>();
    if (kind == "u2") return read_as<std::uint16_t, Real>();
    if (kind == "u4") return read_as<std::uint32_t, Real>();
    if (kind == "u8") return read_as<std::uint64_t, Real>();
    if (kind == "i1") return read_as<std::int8_t, Real>();
    if (kind == "i2") return read_as<std::int16_t, Real>();
    if (kind == "i4") return read_as<std::int32_t, Real>();
    if (kind == "i8") return read_as<std::int64_t, Real>();
    fail("the type " + detail::in_quotes(type_) + " is not supported");
  }

 private:
  [[nodiscard]] bool is_swapped() const { return type_[0] == (std::endian::native == std::endian::little ? '>' : '<'); }

  [[noreturn]] void fail(const std::string& cause) const { throw input_error{file_.name() + ": " + cause}; }

  std::string read_exactly(std::size_t size) {
    std::string bytes(size, '\0');
    if (file_.read(bytes) != size) fail("the file is cut short");
    return bytes;
  }

  [[nodiscard]] std::string_view field(std::string_view header, std::string_view key, char open, char close) const {
    const std::size_t named = header.find(key);
    const std::size_t begin = named == std::string_view::npos ? named : header.find(open, named + key.size());
    const std::size_t end = begin == std::string_view::npos ? begin : header.find(close, begin + 1);
    if (end == std::string_view::npos) fail("the header has no " + std::string{key});
    return header.substr(begin + 1, end - begin - 1);
  }

  template <class Stored, class Real>
  matrix<Real> read_as() {
    if (!file_.may_hold(size_ * sizeof(Stored))) fail("the file is too short for the shape in its header");
    if (const auto bytes = static_cast<double>(size_ * sizeof(Real));
        bytes > static_cast<double>(memory_budget(0, bytes)))
      throw limit_error{file_.name() + ": the array needs " + detail::describe_bytes(bytes) +
                        " of memory, which is more than there is"};
    auto values = matrix<Real>::for_overwrite(shape_[0], size_ / shape_[0]);
    const std::size_t innermost = shape_.size() == 3 ? shape_[2] : 1;
    std::vector<Stored> block(std::min<std::size_t>(size_, 1U << 16));
    const auto value_at = [&](std::size_t at) {
      return static_cast<Real>(static_cast<std::conditional_t<std::is_class_v<Stored>, float, Stored>>(block[at]));
    };
    for (std::size_t first = 0; first < size_; first += block.size()) {
      const std::size_t count = std::min(block.size(), size_ - first);
      char* bytes = reinterpret_cast<char*>(block.data());
      if (file_.read({bytes, count * sizeof(Stored)}) != count * sizeof(Stored)) fail("the file is cut short");
      for (std::size_t at = 0; at < count && is_swapped(); ++at)
        std::reverse(bytes + at * sizeof(Stored), bytes + (at + 1) * sizeof(Stored));
      for (std::size_t at = 0; at < count && !is_fortran_; ++at) values.values()[first + at] = value_at(at);
      for (std::size_t at = 0; at < count && is_fortran_; ++at) {
        const std::size_t outer = (first + at) / shape_[0];
        const std::size_t middles = values.columns() / innermost;
        values((first + at) % shape_[0], outer % middles * innermost + outer / middles) = value_at(at);
      }
    }
    file_.finish();
    return values;
  }

  input_file file_;
  std::string type_;
  bool is_fortran_ = false;
  std::vector<std::size_t> shape_;
  std::size_t size_ = 1;
  std::size_t offset_ = 0;
};

}  // namespace hyperlz::io
