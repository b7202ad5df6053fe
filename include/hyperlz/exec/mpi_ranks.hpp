#pragma once

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX
#endif
#include <mpi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <hyperlz/core/error.hpp>
#include <hyperlz/exec/distributed.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace hyperlz::mpi {

/// Starts MPI for a program's lifetime, for use from its main thread.
class environment {
 public:
  environment() {
    int provided = 0;
    ::MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  environment(const environment&) = delete;
  environment& operator=(const environment&) = delete;
  environment(environment&&) = delete;
  environment& operator=(environment&&) = delete;
  ~environment() { ::MPI_Finalize(); }
};

/// `MPI_Wait` spins, which takes a core from the lanes. This sleeps once the wait proves long.
inline void wait_for(MPI_Request& request) {
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds{100};
  for (int done = 0; ::MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (std::chrono::steady_clock::now() > patience) std::this_thread::sleep_for(std::chrono::microseconds{100});
  }
}

/// A transport over its own duplicate of `comm`, so that its messages cannot meet the caller's. All ranks make it
/// together. A failure of MPI itself goes to its error handler.
class link final : public transport {
 public:
  /// MPI counts in `int`, so an exchange goes in pieces of at most `piece` bytes.
  explicit link(MPI_Comm comm, std::size_t piece = std::size_t{1} << 30)
      : transport{ask(::MPI_Comm_rank, comm), ask(::MPI_Comm_size, comm)}, piece_{piece} {
    ::MPI_Comm_dup(comm, &comm_);
  }

  link(const link&) = delete;
  link& operator=(const link&) = delete;
  link(link&&) = delete;
  link& operator=(link&&) = delete;

  ~link() override {
    int has_ended = 0;
    ::MPI_Finalized(&has_ended);
    if (has_ended == 0) ::MPI_Comm_free(&comm_);
  }

  std::optional<std::string> first_failure(const std::optional<std::string>& mine) override {
    int first = static_cast<int>(mine ? rank : size);
    MPI_Request request = MPI_REQUEST_NULL;
    ::MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_, &request);
    wait_for(request);
    if (static_cast<std::size_t>(first) == size) return std::nullopt;
    std::array<char, 1024> message{};
    mine.value_or("").copy(message.data(), message.size() - 1);
    ::MPI_Bcast(message.data(), message.size(), MPI_CHAR, first, comm_);
    return message.data();
  }

  void gather(std::byte* bytes, std::span<const std::size_t> bounds) override {
    std::vector<int> starts(size);
    std::vector<int> counts(size);
    for (std::size_t first = bounds.front(); first < bounds.back(); first += piece_) {
      const auto in_piece = [&, this](std::size_t bound) {
        return static_cast<int>(std::clamp(bound, first, first + piece_) - first);
      };
      for (std::size_t member = 0; member < size; ++member) {
        starts[member] = in_piece(bounds[member]);
        counts[member] = in_piece(bounds[member + 1]) - starts[member];
      }
      ::MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, bytes + first, counts.data(), starts.data(), MPI_BYTE,
                       comm_);
    }
  }

  void transfer(std::span<const parcel> parcels) override {
    constexpr int tag = 1976;
    std::vector<MPI_Request> requests;
    for (const parcel& each : parcels) {
      for (std::size_t first = 0; first < each.bytes.size(); first += piece_) {
        const auto count = static_cast<int>(std::min(piece_, each.bytes.size() - first));
        const auto peer = static_cast<int>(each.peer);
        MPI_Request* request = &requests.emplace_back();
        each.is_outgoing ? ::MPI_Isend(&each.bytes[first], count, MPI_BYTE, peer, tag, comm_, request)
                         : ::MPI_Irecv(&each.bytes[first], count, MPI_BYTE, peer, tag, comm_, request);
      }
    }
    for (MPI_Request& request : requests) wait_for(request);
  }

 private:
  static std::size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm comm) {
    int answer = 0;
    ::MPI_Initialized(&answer);
    if (answer == 0) throw error{"MPI has not been started; make an mpi::environment first"};
    question(comm, &answer);
    return static_cast<std::size_t>(answer);
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  std::size_t piece_;
};

inline communicator communicator_over(MPI_Comm comm = MPI_COMM_WORLD) {
  return communicator{std::make_shared<link>(comm)};
}

/// `Local` on every rank of `MPI_COMM_WORLD`; the arguments go to it. All ranks make the same calls with the same
/// inputs, and all get the result. For other ranks, use `distributed<Local>{communicator_over(comm)}`.
template <executor Local>
class ranks : public distributed<Local> {
 public:
  template <class... Arguments>
  explicit ranks(Arguments&&... arguments)
      : distributed<Local>{communicator_over(), std::forward<Arguments>(arguments)...} {}
};

}  // namespace hyperlz::mpi
