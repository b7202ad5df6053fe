#pragma once

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <string>
#include <vector>

// What Linux says of this process's limits. Other systems have no such files, and so no limits.

namespace hyperlz::detail {

/// The number after the word `key` in a file of the kernel's, or its first number if `key` is empty.
inline std::size_t kernel_number(const std::string& path, const std::string& key, std::size_t otherwise, int skip = 0) {
  std::ifstream file{path};
  std::string word;
  while (!key.empty() && file >> word && word != key) {
  }
  while (skip-- > 0) file >> word;
  std::size_t value = 0;
  return file >> value ? value : otherwise;
}

/// The folders of this process's control groups, of version 2 or 1, and of all groups above them.
inline std::vector<std::string> control_groups(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream groups{"/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_1 = line.find(":" + controller + ":") != std::string::npos ||
                              line.find(":" + controller + ",") != std::string::npos;
    if (!is_version_1 && !line.starts_with("0::")) continue;
    const std::string root = is_version_1 ? "/sys/fs/cgroup/" + controller : "/sys/fs/cgroup";
    for (std::string group = line.substr(line.rfind(':') + 1);;
         group.resize(std::min(group.rfind('/'), group.size() - 1))) {
      folders.push_back(root + group);
      if (group.empty()) break;
    }
  }
  return folders;
}

}  // namespace hyperlz::detail
