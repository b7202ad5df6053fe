#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace hyperlz {

/// The first nodes are the items, a node comes after its children, and the last is the root.
struct tree {
  struct node {
    std::vector<std::size_t> children;
    double length = 0;  ///< Of the branch to its parent
  };

  std::vector<node> nodes;

  /// Calls `enter(node)` before each node's children and `leave(node)` after them. It does not recurse, since
  /// a tree can be as deep as it has leaves.
  template <class Enter, class Leave>
  void walk(const Enter& enter, const Leave& leave) const {
    if (nodes.empty()) return;
    enter(nodes.size() - 1);
    for (std::vector<std::pair<std::size_t, std::size_t>> path{{nodes.size() - 1, 0}}; !path.empty();) {
      const auto [at, done] = path.back();
      if (done == nodes[at].children.size()) {
        leave(at);
        path.pop_back();
      } else {
        ++path.back().second;
        enter(nodes[at].children[done]);
        path.emplace_back(nodes[at].children[done], 0);
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> leaves_in_order() const {
    std::vector<std::size_t> leaves;
    walk([](std::size_t /*node*/) {},
         [&, this](std::size_t at) {
           if (nodes[at].children.empty()) leaves.push_back(at);
         });
    return leaves;
  }
};

}  // namespace hyperlz
