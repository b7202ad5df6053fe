#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "support/scratch_folder.hpp"

namespace hyperlz::test {

struct outcome {
  int status;
  std::string out;
  std::string err;

  /// The number on the line of standard output that starts with `name: `.
  [[nodiscard]] double value(const std::string& name) const {
    return std::stod(out.substr(("\n" + out).find("\n" + name + ": ") + name.size() + 2));
  }

  [[nodiscard]] bool says(const std::string& words) const { return err.contains(words); }
};

/// Runs the built command from inside `folder`. `prefix` goes before it, and `suffix` on its name.
inline outcome run_hyperlz(const scratch_folder& folder, const std::string& arguments, const std::string& prefix = "",
                           const std::string& suffix = "") {
  const std::string line = "cd '" + folder.path().string() + "' && " + prefix + " '" HYPERLZ_COMMAND + suffix + "' " +
                           arguments + " >.out 2>.err";
  const int status = std::system(line.c_str());  // NOLINT(*-command-processor,concurrency-mt-unsafe)
  return {WEXITSTATUS(status), folder.read(".out"), folder.read(".err")};
}

}  // namespace hyperlz::test
