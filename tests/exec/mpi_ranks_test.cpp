#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <hyperlz/exec/mpi_ranks.hpp>
#include <hyperlz/hyperlz.hpp>

#include "cluster/hscm_cases.hpp"
#include "support/generators.hpp"
#include "support/points.hpp"
#include "support/scratch_folder.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("ranks give the matrix and the neighbors of a plain run") {
  // Unequal ranks, and exchanges in many pieces as they are past 2 GiB.
  const communicator peers{std::make_shared<mpi::link>(MPI_COMM_WORLD, 1000)};
  REQUIRE(peers.size() > 1);
  distributed<thread_pool> exec{peers, 1 + peers.rank()};
  const std::vector<symbols> items = generator{1}.near_periodic(260, 300, 4);
  CHECK(distance_matrix(exec, items, cosine{}) == distance_matrix(serial{}, items, cosine{}));
  CHECK(nearest_neighbors(exec, items, 3, lzd{}, automatic{}, {.memory = (2 + peers.rank()) << 20}).indexes ==
        nearest_neighbors(serial{}, items, 3, lzd{}).indexes);
}

TEST_CASE("a rank with an empty sink counts for the others") {
  distributed<thread_pool> exec{mpi::communicator_over(), 2U};
  const std::vector<symbols> items = generator{3}.near_periodic(400, 300, 4);
  const std::vector<symbols> queries{items.begin(), items.begin() + 70};
  const bool writes = exec.peers().rank() == 1;
  matrix<float> result{writes ? queries.size() : 0, writes ? items.size() : 0};
  distance_blocks(exec, queries, items, block_sink<float>{.storage = result.view()}, cosine{});
  CHECK(result == (writes ? distance_matrix(serial{}, queries, items, cosine{}) : matrix<float>{}));
  CHECK_THROWS_AS(distance_blocks(exec, items, block_sink<float>{}), input_error);
}

TEST_CASE("ranks give the clustering of a plain run") {
  distributed<thread_pool> exec{mpi::communicator_over(), 1U};
  for (const blobs& set : {blobs{1200, 2, 1, 4, 0}, blobs{5000, 24, 3, 4, 0.3}}) {
    const hscm method{{.clusters = 12, .effort = 0.2}};
    const clustering shared = method.fit(exec, set.points.view());
    const clustering plain = method.fit(serial{}, set.points.view());
    CHECK(shared.centres == plain.centres);
    CHECK(shared.labels == plain.labels);
  }
}

TEST_CASE("ranks keep far points, and keep to a time limit together") {
  distributed<thread_pool> exec{mpi::communicator_over(), 1U};
  check_far_points(exec, unlimited);
  check_time_limit(exec);
}

TEST_CASE("one rank's failure is every rank's, and the communicator goes on") {
  distributed<thread_pool> exec{mpi::communicator_over(), 2U};
  const bool is_faulty = exec.peers().rank() == 1;
  const std::vector<symbols> items = generator{2}.near_periodic(100, 200, 4);
  const auto faulty = [&](const pair_complexity& counts) { return is_faulty ? throw error{"broken"} : counts.xy; };
  CHECK(message_of<error>([&] { static_cast<void>(distance_matrix(exec, items, faulty)); }) ==
        (is_faulty ? "broken" : "rank 1 failed: broken"));
  CHECK_THROWS_AS(static_cast<void>(pair_counts(exec, items, automatic{}, {[&](progress) { return !is_faulty; }})),
                  error);

  const blobs set{100, 2, 3, 1};
  CHECK_THROWS_AS(static_cast<void>(hscm{{.clusters = is_faulty ? 0U : 3U}}.fit(exec, set.points.view())), error);
  CHECK(hscm{{}}.fit(exec, set.points.view(), {.on_progress = [&](const hscm_progress&) { return !is_faulty; }}).stop ==
        hscm_stop::cancelled);
  CHECK(pair_counts(mpi::ranks<serial>{}, items) == pair_counts(serial{}, items));
}

TEST_CASE("ranks with different inputs are refused") {
  distributed<thread_pool> exec{mpi::communicator_over(), 1U};
  const bool differs = exec.peers().rank() == 1;
  CHECK_THROWS_WITH(static_cast<void>(pair_counts(exec, corpus{"abc", differs ? "abd" : "abe"})),
                    "the ranks were not given the same items");
  blobs set{100, 2, 3, 1};
  CHECK_THROWS_AS(static_cast<void>(hscm{{.seed = differs ? 1U : 0U}}.fit(exec, set.points.view())), input_error);
  set.points(77, 1) += differs ? 1 : 0;
  CHECK_THROWS_AS(static_cast<void>(hscm{{}}.fit(exec, set.points.view())), input_error);
}

TEST_CASE("the caller's messages and the communicator's do not meet") {
  distributed<thread_pool> exec{mpi::communicator_over(), 1U};
  std::vector<char> room(1U << 20);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(room.data(), 1U << 20, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  const std::vector<symbols> items = generator{2}.near_periodic(100, 200, 4);
  CHECK(pair_counts(exec, items) == pair_counts(serial{}, items));
  MPI_Send("mine", 5, MPI_BYTE, static_cast<int>(exec.peers().rank()), 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(std::string{room.data()} == "mine");
}

int main(int argc, char** argv) {
  const mpi::environment mpi;
  return doctest::Context{argc, argv}.run();
}
