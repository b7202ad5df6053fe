#pragma once

#include <zlib.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <hyperlz/core/matrix.hpp>
#include <hyperlz/io/input_file.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// The container of hyperlz's own files: eight bytes that name the kind, a 32-bit version, the fields, and a
// CRC-32 of all that. Numbers are little-endian, and a list starts with its 64-bit length.
namespace hyperlz::io {

static_assert(std::endian::native == std::endian::little);

struct archive_kind {
  std::string_view magic;
  std::uint32_t version;
  std::string_view noun;
};

inline std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// `archive(a, b, ...)` takes numbers, enums, strings, vectors, optionals, matrices, and any type with a
/// `fields(archive, value)` function, which then serves for both writing and reading.
template <bool Reads>
class archive {
 public:
  explicit archive(std::string bytes = {}, std::string damaged = {})
      : bytes_{std::move(bytes)}, damaged_{std::move(damaged)} {}

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  /// For checks of what was read.
  void require(bool holds) const {
    if (Reads && !holds) throw input_error{damaged_};
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::size_t unread() const { return bytes_.size() - position_; }

  std::uint32_t version = 0;  ///< Of the file, so that `fields` can leave out what an older one lacks

 private:
  template <class T>
  static constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

  template <class T>
  void copy(T* values, std::size_t count) {
    if constexpr (Reads) {
      require(count <= unread() / sizeof(T));
      if (count != 0) std::memcpy(values, bytes_.data() + position_, count * sizeof(T));
      position_ += count * sizeof(T);
    } else if (count != 0) {
      bytes_.append(reinterpret_cast<const char*>(values), count * sizeof(T));
    }
  }

  template <class Stored>
  void transfer(Stored& value) {
    using type = std::remove_const_t<Stored>;
    if constexpr (std::is_same_v<type, bool>) {
      std::uint8_t byte = value ? 1 : 0;
      copy(&byte, 1);
      if constexpr (Reads) value = byte != 0;
    } else if constexpr (is_plain<type>) {
      copy(&value, 1);
    } else if constexpr (requires { value.has_value(); }) {
      bool is_set = value.has_value();
      transfer(is_set);
      if constexpr (Reads) value = is_set ? type{std::in_place} : std::nullopt;
      if (is_set) transfer(*value);
    } else if constexpr (requires { type::for_overwrite(0, 0); }) {
      transfer_matrix(value);
    } else if constexpr (requires { value.data(); }) {
      transfer_list(value);
    } else {
      fields(*this, value);
    }
  }

  template <class Matrix>
  void transfer_matrix(Matrix& value) {
    std::uint64_t rows = value.rows();
    std::uint64_t columns = value.columns();
    (*this)(rows, columns);
    require(rows == 0 || (columns != 0 && rows <= unread() / columns));
    if constexpr (Reads) value = Matrix::for_overwrite(rows, columns);
    copy(value.values().data(), value.values().size());
  }

  /// A list that is read grows an element at a time, so that a false length cannot claim memory.
  template <class List>
  void transfer_list(List& values) {
    std::uint64_t size = values.size();
    transfer(size);
    require(size <= unread());
    if constexpr (is_plain<typename List::value_type>) {
      if constexpr (Reads) values.resize(size);
      copy(values.data(), size);
    } else {
      for (std::size_t at = 0; at < size; ++at) {
        if constexpr (Reads) values.resize(at + 1);
        transfer(values[at]);
      }
    }
  }

  std::string bytes_;
  std::string damaged_;
  std::size_t position_ = 0;
};

template <class... Values>
std::string to_archive(const archive_kind& kind, const Values&... values) {
  archive<false> out{std::string{kind.magic}};
  out.version = kind.version;
  out(kind.version, values...);
  const std::uint32_t sum = checksum(out.bytes());
  out(sum);
  return out.bytes();
}

/// Reads no further than the first bytes of a file of another kind.
inline std::string read_archive(const std::filesystem::path& path, const archive_kind& kind) {
  input_file file{path, compression::none};
  std::string bytes(kind.magic.size(), '\0');
  bytes.resize(file.read(bytes));
  if (bytes != kind.magic) return bytes;
  for (std::string block(1U << 16, '\0'); !block.empty(); bytes += block) block.resize(file.read(block));
  return bytes;
}

/// Errors start with `name`.
template <class... Values>
void from_archive(std::string bytes, const std::string& name, const archive_kind& kind, Values&... values) {
  const std::string noun{kind.noun};
  if (bytes.size() < 12 || !bytes.starts_with(kind.magic)) throw input_error{name + ": this is not a hyperlz " + noun};
  const std::uint32_t expected = checksum(std::string_view{bytes}.substr(0, bytes.size() - 4));
  const bool is_whole = std::memcmp(&expected, &bytes[bytes.size() - 4], 4) == 0;

  archive<true> in{std::move(bytes), name + ": the " + noun + " is damaged or cut short"};
  std::uint64_t magic = 0;
  in(magic, in.version);
  if (in.version > kind.version) {
    throw input_error{name + ": the " + noun + " has version " + std::to_string(in.version) +
                      ", which is newer than this program's " + std::to_string(kind.version)};
  }
  in.require(is_whole && in.version != 0);
  in(values...);
  in.require(in.unread() == 4);
}

}  // namespace hyperlz::io
