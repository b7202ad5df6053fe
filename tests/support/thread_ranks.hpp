#pragma once

#include <algorithm>
#include <barrier>
#include <cstddef>
#include <hyperlz/exec/communicator.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace hyperlz::test {

/// Ranks as threads of one process, which ThreadSanitizer can follow.
class thread_transport final : public transport {
 public:
  struct board {
    explicit board(std::size_t ranks) : meeting{static_cast<std::ptrdiff_t>(ranks)}, posts(ranks) {}

    std::barrier<> meeting;
    std::vector<const void*> posts;
  };

  thread_transport(board& shared, std::size_t own_rank) : transport{own_rank, shared.posts.size()}, board_{&shared} {}

  std::optional<std::string> first_failure(const std::optional<std::string>& mine) override {
    std::optional<std::string> first;
    swap_posts(mine, [&](std::size_t /*peer*/, const auto& theirs) { first = first ? first : theirs; });
    return first;
  }

  void gather(std::byte* bytes, std::span<const std::size_t> bounds) override {
    swap_posts(bytes, [&, this](std::size_t peer, const std::byte* theirs) {
      if (peer != rank) std::copy(theirs + bounds[peer], theirs + bounds[peer + 1], bytes + bounds[peer]);
    });
  }

  void transfer(std::span<const parcel> parcels) override {
    swap_posts(parcels, [&, this](std::size_t peer, std::span<const parcel> theirs) {
      auto next = parcels.begin();
      for (const parcel& sent : theirs) {
        if (!sent.is_outgoing || sent.peer != rank) continue;
        while (next->is_outgoing || next->peer != peer) ++next;
        std::ranges::copy(sent.bytes, next++->bytes.begin());
      }
    });
  }

 private:
  template <class Post, class Read>
  void swap_posts(const Post& mine, const Read& read) {
    board_->posts[rank] = static_cast<const void*>(&mine);
    board_->meeting.arrive_and_wait();
    for (std::size_t peer = 0; peer < size; ++peer) read(peer, *static_cast<const Post*>(board_->posts[peer]));
    board_->meeting.arrive_and_wait();
  }

  board* board_;
};

/// Calls `work(communicator)` on each of `ranks` threads.
template <std::invocable<const communicator&> Work>
void on_ranks(std::size_t ranks, const Work& work) {
  thread_transport::board shared{ranks};
  std::vector<std::jthread> threads;
  for (std::size_t rank = 0; rank < ranks; ++rank)
    threads.emplace_back([&, rank] { work(communicator{std::make_shared<thread_transport>(shared, rank)}); });
}

}  // namespace hyperlz::test
