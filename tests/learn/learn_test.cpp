#include <doctest/doctest.h>

#include <hyperlz/cluster/hscm.hpp>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/learn.hpp>
#include <hyperlz/learn/detail/kernel.hpp>
#include <hyperlz/learn/detail/ridge_regression.hpp>
#include <set>

#include "support/instructions.hpp"
#include "support/points.hpp"
#include "support/scratch_folder.hpp"
#include "support/waves.hpp"

using namespace hyperlz;
using namespace hyperlz::test;
using texts = std::vector<std::string>;

namespace {

std::vector<int> symbols_of(const std::vector<double>& values, const symbolizer_options& options,
                            std::size_t channels = 1) {
  const std::array signals{signal_of(values, channels)};
  const std::u16string symbols = symbolizer::fit(signals, options)(signals[0]);
  return {symbols.begin(), symbols.end()};
}

template <class Value>
matrix<Value> distances_among(const matrix<double>& points) {
  matrix<Value> distances{points.rows(), points.rows()};
  for (std::size_t at = 0; at < distances.values().size(); ++at) {
    distances.values()[at] =
        static_cast<Value>(std::sqrt(squared_gap(points.row(at / points.rows()), points.row(at % points.rows()))));
  }
  return distances;
}

/// Each branch, as the leaves on its side away from leaf 0.
std::set<std::set<std::size_t>> splits_of(const tree& branches, std::size_t leaves) {
  std::vector<std::set<std::size_t>> below(branches.nodes.size());
  std::set<std::set<std::size_t>> splits;
  for (std::size_t node = 0; node + 1 < below.size(); ++node) {
    if (node < leaves) below[node] = {node};
    for (const std::size_t child : branches.nodes[node].children)
      below[node].insert(below[child].begin(), below[child].end());
    std::set<std::size_t> side;
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      if (below[node].contains(leaf) != below[node].contains(0)) side.insert(leaf);
    }
    splits.insert(side);
  }
  return splits;
}

tree plain_neighbor_joining(matrix<double> d) {
  tree result{std::vector<tree::node>(d.rows())};
  std::vector<std::size_t> node = detail::indexes(0, d.rows());
  std::vector<std::size_t> alive = node;
  while (alive.size() > 2) {
    std::vector<double> sums(d.rows());
    for (const std::size_t i : alive) {
      for (const std::size_t j : alive) sums[i] += d(i, j);
    }
    std::tuple<double, std::size_t, std::size_t> best{HUGE_VAL, 0, 0};
    for (const std::size_t i : alive) {
      for (const std::size_t j : alive)
        best =
            i < j ? std::min(best, {static_cast<double>(alive.size() - 2) * d(i, j) - sums[i] - sums[j], i, j}) : best;
    }
    const auto [cost, i, j] = best;
    result.nodes.push_back({{node[i], node[j]}, 0});
    node[i] = result.nodes.size() - 1;
    std::erase(alive, j);
    for (const std::size_t k : alive) d(i, k) = d(k, i) = k == i ? 0 : (d(i, k) + d(j, k) - d(i, j)) / 2;
  }
  result.nodes.push_back({{node[alive[0]], node[alive[1]]}, 0});
  return result;
}

}  // namespace

TEST_CASE("each scheme of symbols") {
  using ints = std::vector<int>;
  CHECK(symbols_of({4, 1, 3, 2, 5}, {.bins = 4}) == ints{3, 0, 2, 1, 3});
  CHECK(symbols_of({0, 7, 10, 7, 5.5, 7}, {.scheme = symbol_scheme::paper}, 2) ==
        ints{'A', 'A', ' ', 'J', 'A', ' ', 'F', 'A'});
  CHECK(symbols_of({1, 9, 2, 8}, {.bins = 2}, 2) == ints{0, 3, 1, 2});
  CHECK(symbols_of({1, 2, 3, 100}, {.scheme = symbol_scheme::median}) == ints{0, 0, 1, 1});
  CHECK(symbols_of({1, 2, 3, 100}, {.scheme = symbol_scheme::mean}) == ints{0, 0, 0, 1});
  CHECK(symbols_of({10, 19, 21, 30}, {.scheme = symbol_scheme::sax, .bins = 4}) == ints{0, 1, 2, 3});
  CHECK(symbols_of({1, 2, 3, 2, 1, 1}, {.scheme = symbol_scheme::ordinal}) == ints{0, 1, 5, 4});
  CHECK(symbols_of({0, 2, 10, 12, 5, 7, 20}, {.bins = 3, .block = 2, .differences = true}) == ints{1, 0, 2});
  CHECK(symbols_of({0, 1, 4, 4, 20}, {.bins = 3, .differences = 2}) == ints{1, 0, 2});
  CHECK(symbols_of({9, 9, 0, 0, 5, 5, 5}, {.bins = 3, .points = 3}) == ints{2, 0, 1});
  CHECK(detail::normal_quantile(0.975) == doctest::Approx(1.959964));
  CHECK_THROWS_AS(symbols_of({1, NAN}, {}), input_error);
  CHECK_THROWS_AS(symbols_of({1, 2}, {.bins = 1}), input_error);
}

TEST_CASE("quantile edges match a full sort") {
  std::mt19937 random{1};
  for (std::size_t round = 0; round < 200; ++round) {
    std::vector<double> values(30 + random() % 900);
    for (double& value : values) value = static_cast<double>(random() % 99999);
    const std::size_t bins = 2 + random() % 12;
    const symbolizer fitted = symbolizer::fit(std::array{signal_of(values)}, {.bins = bins});
    std::ranges::sort(values);
    for (std::size_t edge = 1; edge < bins; ++edge) {
      REQUIRE(fitted.edges[0][edge - 1] ==
              detail::quantile_of_sorted(values, static_cast<double>(edge) / static_cast<double>(bins)));
    }
  }
}

TEST_CASE("a tied value has a symbol of its own, and a series and its negative behave alike") {
  std::mt19937 random{1};
  for (std::size_t round = 0; round < 200; ++round) {
    std::vector<double> values(300);
    for (double& value : values) {
      const auto spike = static_cast<double>(1 + random() % (round % 3 == 0 ? 3 : 9999));
      value = random() % 10 != 0 ? 0 : round % 2 == 0 && random() % 3 == 0 ? -spike / 2 : spike;
    }
    std::vector<double> negated = values;
    for (double& value : negated) value = -value;
    for (const symbolizer_options& options :
         {symbolizer_options{.bins = 3 + round % 9}, {.scheme = symbol_scheme::median}}) {
      const std::vector<int> up = symbols_of(values, options);
      const std::vector<int> down = symbols_of(negated, options);
      const int zero = up[static_cast<std::size_t>(std::ranges::find(values, 0) - values.begin())];
      REQUIRE(std::ranges::min(up) != std::ranges::max(up));
      if (options.scheme == symbol_scheme::median && round % 2 == 0) continue;
      for (std::size_t at = 0; at < values.size(); ++at) {
        REQUIRE(up[at] + down[at] == up[0] + down[0]);
        REQUIRE((up[at] == zero) == (values[at] == 0));
      }
    }
  }
  CHECK(symbols_of({0, 0, 0, 0, 0, 0, 1, 1, 2, 3}, {.bins = 4}) == std::vector{0, 0, 0, 0, 0, 0, 1, 1, 2, 3});
  CHECK(symbolizer::fit(std::array{signal_of({5, 5})})(signal_of({4, 5, 6})) == std::u16string{0, 1, 2});
}

TEST_CASE("every classifier learns waves, and a saved one predicts the same") {
  const scratch_folder folder;
  thread_pool exec{2};
  const measurer measure = measurer_on(exec);
  const dataset test = waves(15, 2);
  for (const classifier_kind kind : {classifier_kind::ridge, classifier_kind::knn, classifier_kind::knn_rows}) {
    for (const std::size_t landmarks : {0U, 9U, 18U}) {
      CAPTURE(landmarks);
      save_model(folder / "m",
                 {classifier::fit(measure, waves(24, 1), {.kind = kind, .landmarks = landmarks}), {.label = "kind"}});
      const model loaded = load_model(folder / "m");
      CHECK(loaded.reading.label == "kind");
      CHECK(loaded.trained.predict(measure, test) == test.labels);
      const prediction first = loaded.trained.explain(measure, test, 2).front();
      CHECK(first.label == "5");
      CHECK(loaded.trained.training.labels[first.nearest[1]] == "5");
    }
  }
  const std::string bytes = folder.read("m");
  const auto refusal = [&](const std::string& changed) {
    return message_of<input_error>([&] { load_model(folder.write("bad", changed)); });
  };
  CHECK(refusal(bytes.substr(0, bytes.size() / 2)).ends_with("the model is damaged or cut short"));
  CHECK(refusal(std::string{bytes}.replace(500, 1, 1, static_cast<char>(bytes[500] ^ 1)))
            .ends_with("damaged or cut short"));
  CHECK(
      refusal(std::string{bytes}.replace(8, 1, "\4")).ends_with("has version 4, which is newer than this program's 3"));
  CHECK(refusal("name,a,b,c,d,e\n").ends_with("this is not a hyperlz model"));
}

TEST_CASE("segments have their own symbols, and views count by how well they tell the classes apart") {
  const series signal = signal_of({0, 9, 0, 9, 0});
  CHECK(symbolizer::fit(std::array{signal}, {.scheme = symbol_scheme::mean, .segments = 2})(signal) ==
        std::u16string{0, 1, 0, 3, 2});

  // Only the half in which a burst lies tells its class.
  dataset items;
  std::mt19937 random{1};
  for (std::size_t item = 0; item < 30; ++item) {
    std::vector<double> values(80);
    for (std::size_t at = 0; at < 12; ++at) values[item % 2 * 40 + 14 + at] = static_cast<double>(random() % 2);
    items.add(signal_of(values), "", item % 2 == 0 ? "early" : "late");
  }
  serial exec;
  const classifier learned = classifier::fit(
      measurer_on(exec), items,
      {.views = {{.scheme = symbol_scheme::mean, .block = 80}, {.scheme = symbol_scheme::mean, .segments = 2}}});
  CHECK(learned.symbolizers[0].weight == 0);
  CHECK(learned.symbolizers[1].weight == 1);
  CHECK(learned.predict(measurer_on(exec), items) == items.labels);
}

TEST_CASE_TEMPLATE("eigenvectors and products match Eigen's", Real, float, double) {
  thread_pool pool{3};
  const executor_ref exec{pool};
  for (const Eigen::Index size : {1, 2, 3, 17, 70, 131}) {
    CAPTURE(size);
    const instructions_at_most limit{static_cast<unsigned>(size % 3)};
    // Of low rank too, so that many eigenvalues are equal.
    const Eigen::MatrixXd factor =
        Eigen::MatrixXd::NullaryExpr(size, size % 2 == 0 ? 2 : 600, [](Eigen::Index row, Eigen::Index column) {
          return std::sin(static_cast<double>((row + 1) * (column * column + 3)));
        });
    const Eigen::MatrixXd symmetric = detail::dense_product(exec, factor, factor.transpose());
    REQUIRE(symmetric.isApprox(factor * factor.transpose()));
    const detail::eigensystem<Real> found{exec, symmetric};
    const double error = 100 * std::numeric_limits<Real>::epsilon();
    CHECK((found.vectors * found.values.matrix().asDiagonal() * found.vectors.transpose()).isApprox(symmetric, error));
    CHECK(found.vectors.isUnitary(error));
  }
  CHECK(detail::eigensystem<Real>{exec, Eigen::MatrixXd::Zero(5, 5)}.values.isZero());
}

TEST_CASE("the ridge does not amplify noise in a direction that its kernel hardly has") {
  // Items 0 to 2 are of one class. The first pattern tells that weakly, and the other two are noise.
  const std::array<std::array<double, 6>, 3> patterns{
      {{1, 1, 1, -1, -1, -1}, {1, -1, 0, 1, -1, 0}, {1, 1, -2, 1, 1, -2}}};
  const std::array<double, 3> sizes{0.002, -0.03, -0.01};
  matrix<float> distances{6, 6, 0.5F};
  for (std::size_t row = 0; row < 6; ++row) {
    for (std::size_t column = 0; column < 6; ++column) {
      for (std::size_t at = 0; at < 3; ++at)
        distances(row, column) -= static_cast<float>(sizes[at] * patterns[at][row] * patterns[at][column]);
    }
  }
  CHECK(detail::noise_in(Eigen::Array4d{5, -1, -2, -40}) == 4);
  CHECK(detail::noise_in(Eigen::Array2d{5, 0}) == 0);
  const Eigen::MatrixXd kernel = detail::centred_kernel{distances}.values;
  const detail::eigensystem<double> spectrum{{}, kernel};
  const Eigen::MatrixXd targets = Eigen::Map<const Eigen::VectorXd>{patterns[0].data(), 6};
  const auto gain = [&](double least_penalty) {
    return detail::ridge_coordinates({}, spectrum.vectors, spectrum.values.max(0.0), targets, least_penalty)
               .weights.norm() /
           targets.norm();
  };
  CHECK(gain(0) > 80);
  CHECK(gain(detail::noise_in(spectrum.values)) == doctest::Approx(1 / (0.012 + 0.12)).epsilon(1e-3));
}

TEST_CASE("a distance of the user's own trains, predicts and is asked for by its model") {
  dataset items;
  for (const char* text : {"abababababab", "babababababb", "the quick brown fox", "the quick brown dog"})
    items.add(text, text, text[1] == 'h' ? "words" : "pattern");
  serial exec;
  const measurer measure = measurer_on(exec);
  const auto farthest_first = [](const pair_complexity& c) { return -lzd_symmetric{}(c); };
  const classifier trained =
      classifier::fit(measure, items, {.kind = classifier_kind::knn, .distance = farthest_first});
  const texts swapped{"words", "words", "pattern", "pattern"};
  CHECK(trained.predict(measure, items) == swapped);

  const scratch_folder folder;
  save_model(folder / "own", {trained, {}});
  CHECK(load_model(folder / "own", farthest_first).trained.predict(measure, items) == swapped);
  CHECK(message_of<input_error>([&] { load_model(folder / "own"); }).contains("which must be given to load it"));
  CHECK(message_of<input_error>([&] { load_model(folder / "own", cosine{}); }).contains("another distance"));

  save_model(folder / "named", {classifier::fit(measure, items, {.distance = cosine{}}), {}});
  CHECK(load_model(folder / "named").trained.rule.options.distance == distance_name::cosine);
  CHECK_THROWS_AS(load_model(folder / "named", farthest_first), input_error);
}

TEST_CASE("models of earlier versions open, and keep their rules") {
  serial exec;
  dataset items;
  items.add(signal_of({0, 9, 0, 9, 0, 9, 0, 9}), "new");
  for (const char* file : {HYPERLZ_TEST_DATA "/version1.model", HYPERLZ_TEST_DATA "/version2.model"}) {
    const model loaded = load_model(file);
    CHECK(loaded.trained.predict(measurer_on(exec), items) == texts{"zigzag"});
    CHECK(loaded.reading.window == 8);
    CHECK(loaded.reading.join_runs);
    CHECK(loaded.reading.as_written);
  }
  // Its median scheme leaves ties below the median, as it did in training.
  const symbolizer median = load_model(HYPERLZ_TEST_DATA "/version2.model").trained.symbolizers.at(0);
  CHECK(median(signal_of({1, 1, 0, 1})) == std::u16string(4, 0));
}

TEST_CASE("one item more than there are landmarks costs no accuracy") {
  std::mt19937 random{1};
  const auto documents = [&](std::size_t count) {
    dataset set;
    for (std::size_t item = 0; item < count; ++item) {
      std::string text;
      for (std::size_t word = 0; word < 7; ++word) {
        std::minstd_rand letters{1 + (word < 4 ? item % 30 * 20 + random() % 20 : 1000 + random() % 9000)};
        for (letters.discard(3); text.size() % 7 != 6;) text += static_cast<char>('a' + letters() % 26);
        text += ' ';
      }
      set.add(text, "", std::to_string(item % 30));
    }
    return set;
  };
  serial exec;
  const measurer measure = measurer_on(exec);
  const dataset training = documents(241);
  const dataset test = documents(900);
  const auto score = [&](std::size_t landmarks) {
    return accuracy(test.labels, classifier::fit(measure, training, {.landmarks = landmarks}).predict(measure, test));
  };
  CHECK(score(240) > score(241) - 0.015);
}

TEST_CASE("votes and their ties") {
  const std::vector<float> distances{0.5F, 0.1F, 0.6F, 0.1F, 0.7F};
  const std::vector<std::uint32_t> classes{0, 2, 0, 1, 0};
  CHECK(vote(distances, classes, 1, vote_weight::equal) == 2);
  CHECK(vote(distances, classes, 3, vote_weight::equal) == 2);
  CHECK(vote(distances, classes, 4, vote_weight::equal) == 0);
  CHECK(vote(distances, classes, 5, vote_weight::inverse) == 2);
  CHECK(vote(distances, classes, 5, vote_weight::similarity) == 0);
}

TEST_CASE("folds of windows are contiguous, and no training window overlaps a test window") {
  dataset items;
  for (std::uint64_t window = 0; window < 40; ++window) {
    items.add(std::string{}, "", window < 25 ? "a" : "b");
    items.windows.push_back({window / 25, window % 25 * 5, window % 25 * 5 + 10});
  }
  std::vector<std::size_t> tested;
  for (const fold& split : make_folds(items, {.folds = 5})) {
    REQUIRE(split.test.size() == 8);
    CHECK(split.test[4] - split.test[0] == 4);
    tested.insert(tested.end(), split.test.begin(), split.test.end());
    for (const std::size_t item : split.training) {
      for (const std::size_t held : split.test)
        REQUIRE((item / 25 != held / 25 || std::max(item, held) - std::min(item, held) > 1));
    }
  }
  std::ranges::sort(tested);
  CHECK(tested == detail::indexes(0, 40));
}

TEST_CASE("folds hold out the coarsest unit of which a class has several") {
  // Four subjects have two recordings of each of two classes. A third class has one recording.
  dataset items;
  for (std::uint32_t window = 0; window < 56; ++window) {
    const std::uint32_t recording = std::min(window / 3, 16U);
    items.add(std::string{}, "", recording == 16 ? "c" : recording % 2 == 0 ? "a" : "b");
    items.windows.push_back({recording, window * 10, window * 10 + 10});
  }
  const auto splits = [&](const std::vector<fold>& folds, std::size_t unit_size) {
    return std::ranges::any_of(folds, [&](const fold& split) {
      return std::ranges::any_of(split.test, [&](std::size_t held) {
        return held < 48 && std::ranges::any_of(
                                split.training, [&](std::size_t item) { return item / unit_size == held / unit_size; });
      });
    });
  };
  CHECK(!splits(make_folds(items), 3));
  CHECK(splits(make_folds(items), 12));
  CHECK(splits(make_folds(items, {.shuffle_windows = true}), 3));
  for (std::uint32_t window = 0; window < 56; ++window) items.origins.push_back(window / 12);
  CHECK(!splits(make_folds(items), 12));
  for (const fold& split : make_folds(items, {.folds = 4}))
    CHECK(class_index{items.subset(split.test).labels}.size() == 3);
  for (std::uint32_t window = 0; window < 56; ++window) items.groups.push_back(std::to_string(window / 24));
  CHECK(make_folds(items).size() == 2);
  CHECK(!splits(make_folds(items), 24));
  CHECK(describe_folds(items) == "whole groups, 3 in all; 1 of the classes cannot be predicted from other groups");
  items.groups.assign(56, "one");
  CHECK_THROWS_WITH_AS(make_folds(items), "cannot make 2 folds of 1 group", input_error);
}

TEST_CASE("cross-validation is training and testing on each fold") {
  serial exec;
  const measurer measure = measurer_on(exec);
  dataset words;
  std::mt19937 random{3};
  for (std::size_t item = 0; item < 30; ++item) {
    std::string text;
    while (text.size() < 60) text += std::to_string(random() % 30) + " ";
    words.add(text, "", std::to_string(item % 3));
  }
  const std::vector<fold> folds = make_folds(words, {.folds = 3});
  const texts predicted = cross_validate(measure, words, folds);
  const texts expected =
      classifier::fit(measure, words.subset(folds[1].training)).predict(measure, words.subset(folds[1].test));
  for (std::size_t at = 0; at < expected.size(); ++at) CHECK(predicted[folds[1].test[at]] == expected[at]);
  CHECK(accuracy(words.labels, predicted) < 0.7);
}

TEST_CASE("baselines and scores") {
  dataset training;
  training.add("the cat sat", "", "pets");
  training.add("the bank rate", "", "money");
  training.add("the dog sat", "", "pets");
  CHECK(tfidf_baseline{training}.predict(training.subset(std::array<std::size_t, 2>{1, 2})) == texts{"money", "pets"});
  CHECK(majority_class(training.labels) == "pets");
  CHECK(confusion{texts{"10", "9", "9"}, texts{"9", "9", "9"}}.counts(1, 0) == 1);
  using groups = std::vector<std::uint32_t>;
  CHECK_THROWS_AS(accuracy(texts{"a", "b"}, texts{"a"}), input_error);
  CHECK_THROWS_AS(accuracy(texts{}, texts{}), input_error);
  CHECK_THROWS_AS((confusion{texts{"a", "b"}, texts{"a"}}), input_error);
  CHECK_THROWS_AS(adjusted_rand_index(groups{0, 1}, groups{0}), input_error);
  CHECK(adjusted_rand_index(groups{0, 0, 1, 2}, groups{0, 0, 1, 1}) == doctest::Approx(4.0 / 7));
  CHECK(adjusted_rand_index(groups{0, 0, 1}, groups{5, 5, 2}) == 1);
}

TEST_CASE("an embedding recovers points in a plane, with landmarks too") {
  const blobs set{300, 2, 6, 1};
  const matrix<float> distances = distances_among<float>(set.points);
  const std::vector<std::size_t> all = detail::indexes(0, 300);
  for (const auto& references : {all, detail::indexes(0, 100)}) {
    const matrix<float> again =
        distances_among<float>(embed(detail::submatrix(distances, all, references), references, 2));
    for (std::size_t at = 0; at < again.values().size(); at += 37)
      REQUIRE(std::abs(again.values()[at] - distances.values()[at]) < 0.1);
  }
}

TEST_CASE("points in very many dimensions are projected without their covariance matrix") {
#ifdef NDEBUG
  matrix<double> points{3, 200'000};
#else
  matrix<double> points{3, 5'000};
#endif
  points(0, 7) = 3;
  points(1, points.columns() - 1) = 4;
  matrix<double> centre{1, points.columns()};
  project_to_plane(points, centre);
  CHECK(squared_gap(points.row(0), points.row(1)) == doctest::Approx(25));
}

TEST_CASE("an embedder places new items beside their kind, and its own where it did") {
  serial exec;
  const measurer measure = measurer_on(exec);
  const dataset items = waves(12, 5);
  const auto [fitted, points] = embedder::fit(measure, items, {.dimensions = 2, .landmarks = 9});
  const embedder copy = embedder_from_bytes(to_bytes(fitted));
  const matrix<double> again = copy.transform(measure, items);
  const matrix<double> others = copy.transform(measure, waves(12, 6));
  for (std::size_t item = 0; item < items.size(); ++item) {
    CHECK(squared_gap(again.row(item), points.row(item)) < 1e-18);
    CHECK(squared_gap(others.row(item), points.row(item)) < squared_gap(others.row(item), points.row((item + 1) % 12)));
  }
  CHECK_THROWS_AS(model_from_bytes(to_bytes(fitted)), input_error);
}

TEST_CASE("calibration finds the sharpness that the classes were drawn with") {
  std::mt19937 random{3};
  matrix<double> scores{3000, 3};
  std::vector<std::uint32_t> classes;
  for (double& score : scores.values()) score = std::uniform_real_distribution{}(random);
  for (std::size_t item = 0; item < scores.rows(); ++item) {
    std::discrete_distribution<std::uint32_t> draw{std::exp(6 * scores(item, 0)), std::exp(6 * scores(item, 1)),
                                                   std::exp(6 * scores(item, 2))};
    classes.push_back(draw(random));
  }
  CHECK(detail::fit_sharpness(scores, classes) == doctest::Approx(6).epsilon(0.1));
}

TEST_CASE("waves cluster by their period") {
  serial exec;
  const dataset items = waves(24, 5);
  const matrix<double> points = embed_items(measurer_on(exec), items, {.dimensions = 6}).directions;
  const clustering fit = hscm{{.clusters = 3}}.fit(exec, points.view());
  CHECK(adjusted_rand_index(fit.labels, class_index{items.labels}.of_item) == 1);
  CHECK(fit.labels[typical_items(points, fit)[2].value()] == 2);
}

TEST_CASE("neighbor joining") {
  const std::array<double, 25> textbook{0, 5, 9, 9, 8, 5, 0, 10, 10, 9, 9, 10, 0, 8, 7, 9, 10, 8, 0, 3, 8, 9, 7, 3, 0};
  const tree small = neighbor_joining(matrix<double>{matrix_view{textbook.data(), 5, 5}});
  for (std::size_t leaf = 0; leaf < 5; ++leaf)
    CHECK(small.nodes[leaf].length == doctest::Approx(std::array{2, 3, 4, 2, 1}[leaf]));
  CHECK(neighbor_joining({2, 2, 1.0}).nodes[1].length == 0.5);
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    const matrix<double> distances = distances_among<double>(blobs{50, 1 + 2 * seed + 2, 4, seed, 1}.points);
    CHECK(splits_of(neighbor_joining(distances), 50) == splits_of(plain_neighbor_joining(distances), 50));
  }
  const matrix<double> many = distances_among<double>(blobs{600, 3, 4, 1, 1}.points);
  CHECK(splits_of(neighbor_joining(thread_pool{3}, many), 600) == splits_of(plain_neighbor_joining(many), 600));
}
