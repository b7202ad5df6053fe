#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>

// The permissions that a copy of some files may have, if it is to let no more users read.
namespace hyperlz::detail {

/// The members of the copy's group may do only what all may, unless it is the file's group too.
inline std::filesystem::perms granted_by(const struct stat& file, ::mode_t to_group, ::mode_t to_others) {
  using std::filesystem::perms;
  static const ::gid_t own_group = ::getegid();
  const bool for_others = (file.st_mode & to_others) != 0;
  const bool for_group = file.st_gid == own_group ? (file.st_mode & to_group) != 0 : for_others;
  return perms::owner_all | (for_group ? perms::group_all : perms::none) |
         (for_others ? perms::others_all : perms::none);
}

inline std::filesystem::perms granted_by_file(const struct stat& file) { return granted_by(file, S_IRGRP, S_IROTH); }

/// The folder in which a file really lies.
inline std::filesystem::path folder_of(const std::filesystem::path& file) {
  std::error_code failure;
  return (std::filesystem::is_symlink(file, failure) ? std::filesystem::canonical(file, failure) : file).parent_path();
}

/// Each folder on the way to these counts, unless it also holds the working folder.
inline std::filesystem::perms granted_by_folders(const std::set<std::filesystem::path>& folders) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::path here = fs::current_path(failure);
  fs::perms granted = fs::perms::all;
  struct stat about{};
  for (const fs::path& named : folders) {
    for (fs::path folder = fs::canonical(named, failure);
         std::ranges::mismatch(folder, here).in1 != folder.end() && folder.has_relative_path();
         folder = folder.parent_path()) {
      if (::stat(folder.c_str(), &about) == 0) granted &= granted_by(about, S_IXGRP, S_IXOTH);
    }
  }
  return granted;
}

}  // namespace hyperlz::detail
