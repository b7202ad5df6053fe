#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <hyperlz/core/digest.hpp>
#include <hyperlz/core/error.hpp>
#include <hyperlz/core/tile.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hyperlz {

/// Another rank failed. The message names it and gives its reason.
struct remote_error : error {
  using error::error;
};

/// Bytes on their way to or from another rank.
struct parcel {
  std::span<std::byte> bytes;
  std::size_t peer;
  bool is_outgoing;
};

/// How ranks reach each other. All of them make the same calls in the same order.
class transport {
 public:
  transport(std::size_t own_rank, std::size_t ranks) : rank{own_rank}, size{ranks} {}
  transport(const transport&) = delete;
  transport& operator=(const transport&) = delete;
  transport(transport&&) = delete;
  transport& operator=(transport&&) = delete;
  virtual ~transport() = default;

  /// The failure of the first rank that has one, on all ranks.
  virtual std::optional<std::string> first_failure(const std::optional<std::string>& mine) = 0;

  /// Rank r has written the bytes from `bounds[r]` to `bounds[r + 1]`. Afterwards all ranks have all of them.
  virtual void gather(std::byte* bytes, std::span<const std::size_t> bounds) = 0;

  /// Sends and receives all at once. Both ends list their parcels for each other in the same order.
  virtual void transfer(std::span<const parcel> parcels) = 0;

  const std::size_t rank;
  const std::size_t size;

 private:
  friend class communicator;
  std::size_t depth_ = 0;
  bool failure_is_known_ = false;
};

/// Ranks: processes that make the same call with the same input, share its work, and all get its result. By default
/// it is this process alone. Call it only from the thread that made the call, never from a task.
class communicator {
 public:
  communicator() = default;
  explicit communicator(std::shared_ptr<transport> link) : link_{link->size > 1 ? std::move(link) : nullptr} {}

  [[nodiscard]] std::size_t rank() const { return link_ ? link_->rank : 0; }
  [[nodiscard]] std::size_t size() const { return link_ ? link_->size : 1; }

  /// Where a rank's equal share of `count` tasks starts.
  [[nodiscard]] std::size_t first_of(std::size_t count, std::size_t member) const { return count * member / size(); }
  [[nodiscard]] item_range my_share(std::size_t count) const {
    return {first_of(count, rank()), first_of(count, rank() + 1)};
  }

  /// Each rank has written the values from `start_of(rank)` to `start_of(rank + 1)`, and gets the others'.
  template <class T, std::invocable<std::size_t> StartOf>
  void exchange(T* values, const StartOf& start_of) const {
    if (!link_ || values == nullptr) return;
    std::vector<std::size_t> bounds(size() + 1);
    for (std::size_t member = 0; member <= size(); ++member) bounds[member] = start_of(member) * sizeof(T);
    agree(std::nullopt);
    link_->gather(reinterpret_cast<std::byte*>(values), bounds);
  }

  /// Afterwards each rank has the sums of all ranks' values.
  template <std::integral T>
  void add_up(std::span<T> values) const {
    if (!link_) return;
    // In pieces, since every rank holds every rank's piece.
    constexpr std::size_t piece = std::size_t{1} << 18;
    for (std::size_t first = 0; first < values.size(); first += piece) {
      const std::span<T> own = values.subspan(first, std::min(piece, values.size() - first));
      std::vector<T> all(size() * own.size());
      std::ranges::copy(own, &all[rank() * own.size()]);
      exchange(all.data(), [&](std::size_t member) { return member * own.size(); });
      for (std::size_t at = own.size(); at < all.size(); ++at) all[at % own.size()] += all[at];
      std::copy_n(all.begin(), own.size(), own.begin());
    }
  }

  void transfer(std::span<const parcel> parcels) const {
    agree(std::nullopt);
    link_->transfer(parcels);
  }

  [[nodiscard]] std::uint64_t least(std::uint64_t mine) const {
    if (!link_) return mine;
    std::vector<std::uint64_t> all(size(), mine);
    exchange(all.data(), [](std::size_t member) { return member; });
    return std::ranges::min(all);
  }

  [[nodiscard]] std::uint64_t most(std::uint64_t mine) const { return ~least(~mine); }
  [[nodiscard]] bool any(bool mine) const { return most(mine ? 1 : 0) != 0; }

  /// Throws `input_error` on all ranks unless `describe(digest)` adds the same on each. Alone, it is not called.
  template <std::invocable<digest&> Describe>
  void require_same(const std::string& what, const Describe& describe) const {
    if (!link_) return;
    digest sum;
    describe(sum);
    if (least(sum.value()) != most(sum.value())) throw input_error{"the ranks were not given the same " + what};
  }

  /// Runs `work`. If it throws on any rank, the others throw `remote_error` at their next exchange or at the
  /// end, instead of waiting for ever.
  template <std::invocable Work>
  void together(const Work& work) const {
    if (!link_) return work();
    link_->failure_is_known_ &= link_->depth_++ != 0;
    try {
      work();
      agree(std::nullopt);
    } catch (const std::exception& failure) {
      give_up(failure.what());
      throw;
    } catch (...) {
      give_up("an unknown exception");
      throw;
    }
    --link_->depth_;
  }

 private:
  void agree(const std::optional<std::string>& mine) const {
    const std::optional<std::string> first = link_->first_failure(mine);
    link_->failure_is_known_ = first.has_value();
    if (first && !mine) throw remote_error{*first};
  }

  void give_up(const std::string& reason) const {
    --link_->depth_;
    if (!link_->failure_is_known_) agree("rank " + std::to_string(rank()) + " failed: " + reason);
  }

  std::shared_ptr<transport> link_;
};

namespace detail {

template <class Executor>
concept has_peers = requires(const Executor& exec) { exec.peers(); };

template <class Executor>
communicator peers_of(const Executor& exec) {
  if constexpr (has_peers<Executor>) {
    return exec.peers();
  } else {
    return {};
  }
}

}  // namespace detail
}  // namespace hyperlz
