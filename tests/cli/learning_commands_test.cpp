#include <doctest/doctest.h>

#include <array>
#include <format>
#include <random>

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
  CHECK(run_hyperlz(folder, "cluster p.csv -k 2 --distance cosine").says("--distance does not apply to points"));
  folder.write("named.csv", "name,x\nann,0\nbob,1\n");
  CHECK(run_hyperlz(folder, "cluster named.csv -k 1 -o /dev/stdout").out.starts_with("name,cluster\nann,0\nbob,0\n"));
}

TEST_CASE("hyperlz cluster with weights, given centers and cosine similarity") {
  const scratch_folder folder;
  folder.write("p.csv", "x,y\n1,0\n30,0\n0,2\n0,40\n");
  folder.write("w.csv", "1\n2\n3\n4\n");
  folder.write("c.csv", "Y;X\n0;5\n9;0\n");
  CHECK(run_hyperlz(folder, "cluster p.csv -k 1 --weights w.csv --centers m.csv").status == 0);
  CHECK(folder.read("m.csv") == "x,y\n6.1,16.6\n");
  CHECK(run_hyperlz(folder, "cluster p.csv -k 2 --spherical").value("objective") == doctest::Approx(0));
  CHECK(run_hyperlz(folder, "cluster p.csv --init c.csv").value("clusters") == 2);
  CHECK(run_hyperlz(folder, "cluster p.csv --assign-to c.csv -o l.csv").value("objective") == 16 + 625 + 29 + 961);
  CHECK(folder.read("l.csv") == "name,cluster\n1,0\n2,0\n3,0\n4,1\n");
  CHECK(run_hyperlz(folder, "cluster p.csv --assign-to c.csv --spherical -o l.csv").value("objective") == 0);
  CHECK(folder.read("l.csv") == "name,cluster\n1,0\n2,0\n3,1\n4,1\n");

  CHECK(run_hyperlz(folder, "cluster p.csv").status == 2);
  CHECK(run_hyperlz(folder, "cluster p.csv -k 3 --init c.csv").says("c.csv has 2 centers"));
  CHECK(run_hyperlz(folder, "cluster p.csv --assign-to w.csv").says("w.csv has 1 dimension"));
  CHECK(run_hyperlz(folder, "cluster p.csv --assign-to c.csv --effort 2").says("--effort does not apply"));
  CHECK(run_hyperlz(folder, "cluster p.csv -k 1 --weights c.csv").says("needs one weight for each of 4 points"));
  CHECK(run_hyperlz(folder, "cluster p.csv --init c.csv --centers c.csv").status == 1);
  folder.write("c.csv", "x,z\n0,5\n9,0\n");
  CHECK(run_hyperlz(folder, "cluster p.csv --assign-to c.csv").says("c.csv has no column"));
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

TEST_CASE("labels with no signal score about chance, since folds hold out whole subjects") {
  const scratch_folder folder;
  std::mt19937 random{1};
  std::normal_distribution<double> noise;
  std::string table = "who,x,y,state\n";
  for (int subject = 0; subject < 24; ++subject) {
    const std::array offsets{3 * noise(random), 3 * noise(random)};
    const std::string state = subject < 12 ? "ill" : "well";
    std::string own = "x,y\n";
    for (int row = 0; row < 100; ++row) {
      const std::string values =
          std::format("{:.2f},{:.2f}", offsets[0] + noise(random) / 4, offsets[1] + noise(random) / 4);
      own += values + "\n";
      table += std::format("s{},{},{}\n", subject, values, state);
    }
    folder.write(std::format("study/{}/{}.csv", state, subject), own);
  }
  folder.write("study.csv", table);
  const std::string how = " --window 20 --folds 4 -k 1 --bins 10";
  CHECK(run_hyperlz(folder, "classify study --shuffle-folds" + how).value("accuracy") > 0.85);
  const outcome by_file = run_hyperlz(folder, "classify study" + how);
  CHECK(by_file.value("accuracy") < 0.7);
  CHECK(by_file.says("4 folds, which hold out whole subjects, files or recordings, 24 in all"));
  CHECK(run_hyperlz(folder, "classify study.csv --label state --group who" + how).value("accuracy") < 0.7);
}

TEST_CASE("a model is as private as its data, and labels cannot steer a terminal") {
  namespace fs = std::filesystem;
  const scratch_folder folder;
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  const std::string text = "\033[2Ja\tone one\n\033[2Ja\tone two\nb\tsix ten\nb\tsix six\n";
  folder.write("open.txt", text);
  fs::permissions(folder.write("private.txt", text), owner_only);
  fs::permissions(folder.write("closed/open.txt", text).parent_path(), fs::perms::owner_all);
  const auto permissions_after = [&](const std::string& input) {
    fs::remove(folder / "m");
    CHECK(!run_hyperlz(folder, "classify " + input + " --model m", "chmod 644 open.txt; umask 022;")
               .out.contains('\033'));
    return fs::status(folder / "m").permissions();
  };
  CHECK(permissions_after("private.txt") == owner_only);
  CHECK(permissions_after("closed/open.txt") == owner_only);
  CHECK(permissions_after("open.txt") == (owner_only | fs::perms::group_read | fs::perms::others_read));
}

TEST_CASE("more classes than a confusion matrix takes still give a model and predictions") {
  const scratch_folder folder;
  std::string text;
  for (int item = 0; item < 4200; ++item) text += std::format("c{}\t{}\n", item, item);
  folder.write("train.txt", text);

  folder.write("few.txt", "a\t1\nb\t2\n");
  CHECK(run_hyperlz(folder, "classify few.txt --test train.txt -k 1 --model m -o p.csv").status == 0);
  CHECK(folder.read("p.csv").contains("train.txt:4200,c4199,"));
  CHECK(folder.read("m").starts_with("HLZMODEL"));
  CHECK(run_hyperlz(folder, "classify few.txt --test train.txt -k 1 --plot c.svg").says("--plot does not apply"));
}

TEST_CASE("a model reads new files as it read its own") {
  const scratch_folder folder;
  std::string text = "400,500,600\n";
  for (int row = 0; row < 40; ++row) text += std::format("0.{},0.{},{}\n", row * row % 7, row % 3, row / 20);
  folder.write("s.csv", text);
  run_hyperlz(folder, "classify s.csv --header yes --label last --window 10 --folds 2 --model m");
  CHECK(run_hyperlz(folder, "predict s.csv --model m -k 1").out.contains("\ns.csv:1:10,1,s.csv:1:10,"));

  folder.write("x/a.fa", ">a\nAACACCAAACCCACAA\n>b\nAACACCAAACCCACAC\n");
  folder.write("x/b.fa", ">c\nTTATTTGATTATTGTT\n>d\nTTATTTGATTATTGTA\n");
  folder.write("new.fa", ">reverse\nUUGUGGGUUUGGUGUU\n");
  run_hyperlz(folder, "classify x -k 1 --model m");
  CHECK(run_hyperlz(folder, "predict new.fa --model m -k 1").out.contains("\nreverse,a,a,"));
  CHECK(run_hyperlz(folder, "predict new.fa --model m --columns 1").says("--columns does not apply"));

  folder.write("r.ts", "@targetLabel true\n@data\n1,2:0\n2,1:0\n1,1:0.5\n");
  CHECK(run_hyperlz(folder, "classify r.ts").says("a regression target"));
}
