#include <doctest/doctest.h>

#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/learn.hpp>
#include <random>
#include <set>

#include "support/instructions.hpp"
#include "support/waves.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

TEST_CASE("a learned letter is the centre nearest to its window") {
  const dataset items = waves(6, 1, 100);
  symbolizer_options options = usual_learned_view;
  options.span = 0.45;
  options.norm = window_norm::both;
  const symbolizer view = symbolizer::fit(items.signals, options);
  const auto& [shape, softening, centres] = view.alphabet;
  REQUIRE(shape.dilation == 3);
  const shared_series& signal = items.signals[4];
  const auto mean_at = [&](int middle) {
    double sum = 0;
    for (int at = -1; at <= 1; ++at)
      sum += signal(static_cast<std::size_t>(std::clamp(std::clamp(middle, 0, 99) + at, 0, 99)), 0);
    return sum / 3 * shape.scales[0];
  };
  for (unsigned level = 0; level < 2; ++level) {
    const instructions_at_most lowered{level};
    const std::u16string text = view(signal);
    // Windows span 21 instants, and start from 5 before the first, 2 apart.
    REQUIRE(text.size() == 45);
    for (std::size_t window = 0; window < text.size(); ++window) {
      std::array<double, 8> values{};
      for (std::size_t tap = 0; tap < 8; ++tap) values[tap] = mean_at(static_cast<int>(2 * window + 3 * tap) - 5);
      const double mean = std::accumulate(values.begin(), values.end(), 0.0) / 8;
      for (double& value : values) value -= mean;
      const double size = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)) + softening;
      std::vector<double> squares(centres.rows());
      for (std::size_t at = 0; at < centres.values().size(); ++at)
        squares[at / 8] += std::pow(values[at % 8] / size - centres.values()[at], 2);
      CHECK(squares[text[window]] < std::ranges::min(squares) + 1e-5);
    }
  }
}

TEST_CASE("learned alphabets take short, flat, empty and shifted series, and refuse what is not a number") {
  const auto texts_of = [](const std::vector<std::vector<double>>& all) {
    std::vector<series> signals;
    for (const std::vector<double>& values : all) signals.push_back(signal_of(values));
    std::vector<std::u16string> found;
    for (const symbolizer_options& options : learned_views(7))
      found.push_back(symbolizer::fit(signals, options)(signals.front()));
    return found;
  };
  CHECK(texts_of({{3}, {4}}).back().size() == 1);
  CHECK(texts_of({{}, {1, 2, 3}, {}}).back().empty());
  for (const std::u16string& text : texts_of({std::vector<double>(50, 7)}))
    CHECK(std::set(text.begin(), text.end()).size() <= 4);
  std::vector<double> values(40);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<double>(at * at % 17);
  const std::vector<std::u16string> plain = texts_of({values});
  for (double& value : values) value = (value + 0x1p40) * 0x1p500;
  CHECK(texts_of({values}) == plain);
  values[17] = NAN;
  CHECK_THROWS_AS(texts_of({values}), input_error);
}

TEST_CASE("the default views leave no channel out") {
  for (const std::size_t channels : {2U, 48U, 150U}) {
    const std::array signals{series{4, channels}};
    std::set<std::size_t> seen;
    for (const symbolizer_options& options : learned_views()) {
      for (const std::size_t channel : symbolizer::fit(signals, options).alphabet.shape.channels) seen.insert(channel);
    }
    CHECK(seen.size() == channels);
  }
}

TEST_CASE("a longer recording of the same activity keeps its class") {
  thread_pool exec{2};
  const measurer measure = measurer_on(exec);
  dataset mixed = waves(9, 3, 150);
  for (const dataset& more : {waves(9, 4, 40), waves(9, 5, 80)}) {
    for (std::size_t item = 0; item < more.size(); ++item) mixed.add(more.signals[item], "", more.labels[item]);
  }
  for (const dataset& training : {waves(12, 1), mixed}) {
    const classifier learned = classifier::fit(measure, training);
    for (const std::size_t length : {90U, 2000U}) {
      const dataset test = waves(9, 2, length);
      CHECK(learned.predict(measure, test) == test.labels);
    }
  }
  const classifier learned = classifier::fit(measure, waves(12, 1));
  const auto nearest = [&](std::size_t length) {
    return learned.explain(measure, waves(1, 2, length), 1).front().distances[0];
  };
  CHECK(nearest(2000) < 1.2 * nearest(60));
}

TEST_CASE("a classifier's scores and distances agree with its predictions, on any number of threads") {
  serial alone;
  thread_pool exec{3};
  const measurer measure = measurer_on(exec);
  const dataset test = waves(6, 2);
  const classifier learned = classifier::fit(measure, waves(12, 1), {.seed = 5});
  CHECK(learned.symbolizers.size() == 32);
  const matrix<float> distances = learned.distances(measure, test);
  CHECK(classifier::fit(measurer_on(alone), waves(12, 1), {.seed = 5}).distances(measurer_on(alone), test) ==
        distances);
  CHECK(classifier::fit(measure, waves(12, 1)).distances(measure, test) != distances);
  CHECK(model_from_bytes(to_bytes(model{learned, {}})).trained.distances(measure, test) == distances);
  const prediction last = learned.explain(measure, test, 1).back();
  CHECK(last.distances[0] == std::ranges::min(distances.row(5)));
  CHECK(std::ranges::equal(last.scores, learned.scores(measure, test).row(5)));
}

TEST_CASE("a ridge predicts a rare class whose evidence is weak") {
  // Items of a class are a little nearer to each other, under much noise.
  std::vector<std::uint32_t> classes(160);
  std::fill_n(classes.begin(), 10, 1);
  std::mt19937 random{1};
  std::normal_distribution<float> noise{0, 0.1F};
  const auto draw = [&] {
    matrix<float> distances{classes.size(), classes.size()};
    for (std::size_t row = 0; row < classes.size(); ++row) {
      for (std::size_t column = 0; column < classes.size(); ++column)
        distances(row, column) = noise(random) + (classes[row] == classes[column] ? 0.77F : 0.8F);
    }
    return distances;
  };
  const kernel_ridge ridge = kernel_ridge::fit(draw(), detail::indexes(0, classes.size()), classes, 2);
  const std::vector<std::uint32_t> found = ridge.predict(draw());
  CHECK(std::count(found.begin(), found.begin() + 10, 1) >= 3);
  CHECK(std::count(found.begin() + 10, found.end(), 1) <= 10);
}

TEST_CASE("precision, recall and balanced accuracy") {
  const std::vector<std::string> truth{"a", "a", "a", "a", "b"};
  const std::vector<std::string> predicted{"a", "a", "b", "c", "b"};
  const std::vector<class_score> scores = class_scores(truth, predicted);
  CHECK(scores[0].precision() == 1);
  CHECK(scores[0].recall() == 0.5);
  CHECK(scores[1].precision() == 0.5);
  CHECK(scores[2].recall() == 0);
  CHECK(balanced_accuracy(truth, predicted) == 0.75);
}
