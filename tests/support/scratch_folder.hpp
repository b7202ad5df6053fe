#pragma once

#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <system_error>

namespace hyperlz::test {

/// A folder of files that is removed with its owner.
class scratch_folder {
 public:
  scratch_folder() { std::filesystem::create_directories(root_); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  scratch_folder(scratch_folder&&) = delete;
  scratch_folder& operator=(scratch_folder&&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return root_; }
  std::filesystem::path operator/(const std::string& name) const { return root_ / name; }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream{root_ / name, std::ios::binary} << bytes;
    return root_ / name;
  }

  /// Each call adds a gzip member.
  std::filesystem::path append_gzip(const std::string& name, const std::string& bytes) const {
    gzFile file = gzopen((root_ / name).c_str(), "ab");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    return root_ / name;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream{root_ / name, std::ios::binary}.rdbuf();
    return bytes.str();
  }

 private:
  std::filesystem::path root_ =
      std::filesystem::temp_directory_path() / ("hyperlz-test-" + std::to_string(std::random_device{}()));
};

/// The message of the `Error` that `action` throws, or "no error".
template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "no error";
}

}  // namespace hyperlz::test
