#pragma once

#include <hyperlz/core/executor.hpp>
#include <hyperlz/core/team.hpp>
#include <utility>

namespace hyperlz {

/// An executor in each process of a team. Matrices, neighbors and clusterings are shared out over the team.
template <executor Local>
class distributed : public Local {
 public:
  template <class... Arguments>
  explicit distributed(team peers, Arguments&&... arguments)
      : Local(std::forward<Arguments>(arguments)...), peers_{std::move(peers)} {}

  [[nodiscard]] const team& peers() const { return peers_; }

 private:
  team peers_;
};

}  // namespace hyperlz
