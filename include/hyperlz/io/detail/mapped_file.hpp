#pragma once

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <hyperlz/core/error.hpp>
#include <hyperlz/io/detail/descriptor.hpp>
#include <memory>
#include <system_error>

namespace hyperlz::detail {

/// The first `size` bytes of a file, which the system reads as they are used and may drop again.
inline std::shared_ptr<const std::byte> map_file(const std::filesystem::path& path, std::size_t size) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw io_error{path.string() + ": cannot read: " + std::generic_category().message(errno)};
  };
  const int number = uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); });
  require(number >= 0);
  const descriptor file{number, path.string()};
  void* memory = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, number, 0);
  require(memory != MAP_FAILED);
  return {static_cast<const std::byte*>(memory),
          [memory, size](const std::byte* /*bytes*/) { ::munmap(memory, size); }};
}

}  // namespace hyperlz::detail
