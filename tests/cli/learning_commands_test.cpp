#include <doctest/doctest.h>

#include "command.hpp"

using namespace hyperlz::test;

namespace {

/// Two channels that repeat with the class's period.
std::string recording(const std::string& header, bool swapped, bool labelled) {
  std::string text = header + "\n";
  for (int row = 0; row < 400; ++row) {
    const int period = row < 200 ? 3 : 8;
    const std::string saw = std::to_string(row % period * 10 + row * row % 7);
    const std::string square = std::to_string(row / period % 2);
    text += (swapped ? square + "," + saw : saw + "," + square) +
            (labelled ? row < 200 ? ",quick step" : ",slow" : "") + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("hyperlz cluster on points") {
  const scratch_folder folder;
  folder.write("p.csv", "x;y;kind\n0;0;a\n1;0;a\n10;5;b\n11;5;b\n");
  for (const std::string more : {"", "--optimizer bfgs", "--method paper"}) {
    const outcome result =
        run_hyperlz(folder, "cluster p.csv -k 2 --label kind -o l.csv --centers c.tsv --plot p.svg " + more);
    CHECK(result.value("objective") == doctest::Approx(1));
    CHECK(result.value("adjusted Rand index") == 1);
  }
  run_hyperlz(folder, "cluster p.csv -k 1 -o l.csv --centers c.tsv");
  CHECK(folder.read("l.csv") == "name,cluster\n1,0\n2,0\n3,0\n4,0\n");
  CHECK(folder.read("c.tsv") == "x\ty\n5.5\t2.5\n");
  CHECK(run_hyperlz(folder, "cluster p.csv -k 5").says("cannot make 5 clusters of 4 points"));
  CHECK(run_hyperlz(folder, "cluster p.csv -k 0").says("at least 1"));
  CHECK(run_hyperlz(folder, "cluster p.csv -k 3 --columns y").says("only 2 distinct points"));
}

TEST_CASE("hyperlz classify, predict and cluster on a recording") {
  const scratch_folder folder;
  folder.write("train.csv", recording("saw,square,gait", false, true));
  const outcome trained =
      run_hyperlz(folder, "classify train.csv --label gait --window 40 --folds 5 --tfidf --model m --plot c.svg");
  CHECK(trained.says("10 items, 2 channels, 2 classes"));
  CHECK(trained.value("accuracy") == 1);
  CHECK(trained.value("majority baseline") == 0.5);
  CHECK(trained.value("TF-IDF baseline") == 1);

  folder.write("new.csv", recording("square,saw", true, false));
  const std::string predicted = run_hyperlz(folder, "predict new.csv --model m -k 1").out;
  CHECK(predicted.starts_with("name,predicted,nearest1,distance1\nnew.csv:0,quick step,train.csv:quick step:0,"));
  CHECK(predicted.find("\nnew.csv:360,slow,train.csv:slow:") != std::string::npos);
  CHECK(run_hyperlz(folder, "predict new.csv --model train.csv").says("not a hyperlz model"));
  CHECK(run_hyperlz(folder, "classify train.csv --label 3 --window 40 --preset paper --test train.csv")
            .value("instances") == 10);
  CHECK(run_hyperlz(folder, "cluster train.csv --label gait --window 40 -k 2").value("adjusted Rand index") == 1);
}

TEST_CASE("hyperlz classify on labelled lines") {
  const scratch_folder folder;
  folder.write(
      "train.txt",
      "pets\tthe cat and the dog\nmoney\tbank rates rise\npets\ta dog and a cat\nmoney\trates at the bank fall\n");
  folder.write("test.txt", "money\tthe bank rates\npets\tthe cat and a dog\n");
  CHECK(run_hyperlz(folder, "classify train.txt --test test.txt -k 1 -o p.csv").value("accuracy") == 1);
  CHECK(folder.read("p.csv") == "name,class,predicted\ntest.txt:1,money,money\ntest.txt:2,pets,pets\n");
}
