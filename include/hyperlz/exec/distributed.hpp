#pragma once

#include <hyperlz/core/executor.hpp>
#include <hyperlz/exec/communicator.hpp>
#include <utility>

namespace hyperlz {

/// An executor on each rank of a communicator. The ranks share the work of matrices, neighbors and clusterings.
template <executor Local>
class distributed : public Local {
 public:
  template <class... Arguments>
  explicit distributed(communicator peers, Arguments&&... arguments)
      : Local(std::forward<Arguments>(arguments)...), peers_{std::move(peers)} {}

  [[nodiscard]] const communicator& peers() const { return peers_; }

 private:
  communicator peers_;
};

}  // namespace hyperlz
