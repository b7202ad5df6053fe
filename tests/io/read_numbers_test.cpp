#include <doctest/doctest.h>

#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/io/read_points.hpp>
#include <hyperlz/io/write_npy.hpp>

#include "fuzz/readers.hpp"
#include "support/scratch_folder.hpp"

using namespace hyperlz;
using namespace hyperlz::test;
using texts = std::vector<std::string>;
using numbers = std::vector<double>;

namespace {

numbers values_of(const matrix<double>& values) { return {values.values().begin(), values.values().end()}; }

struct reader : scratch_folder {
  [[nodiscard]] dataset series(const std::string& name, const std::string& text,
                               const io::read_options& options = {}) const {
    return io::read_dataset(serial{}, write(name, text), options);
  }

  [[nodiscard]] numbers points(const std::string& name, const std::string& text,
                               const io::read_options& options = {}) const {
    return values_of(std::get<0>(io::read_points(write(name, text), options).points));
  }

  [[nodiscard]] std::string refusal(const std::string& name, const std::string& text) const {
    return message_of<error>([&, this] { static_cast<void>(points(name, text)); }).substr(path().string().size() + 1);
  }
};

template <class Number>
std::string npy(const std::string& shape, std::vector<Number> values, bool is_fortran = false) {
  std::string bytes = io::npy_preamble<Number>(shape);
  if (is_fortran) bytes.replace(bytes.find("False"), 5, "True ");
  return bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
}

}  // namespace

TEST_CASE_FIXTURE(reader, "a table reads the same however it was saved") {
  for (const std::string text : {
           "x,y,kind\n1.5,-2,left foot\n3,4e1,right\n",
           "\xEF\xBB\xBFx,y,kind\r\n1.5,-2,left foot\r\n3,4e1,right",
           "\"x\",\"y\",\"kind\"\n\"1.5\",\"-2\",\"left foot\"\n\"3\",\"40\",\"right\"\n",
           "x;y;kind\n1,5;-2;left foot\n3;40,0;right\n",
           "x,y,kind\n\"1,5\",-2,left foot\n3,40,right\n",
           "sep=;\nMeasurements of 2024;;\n\nX;Y;Kind\n1,5;-2;left foot\n;;\n3;40;right\n\n",
           "Report, second draft\nx, y, kind\n+1.5, -2, left foot\n3, 40, right\n",
           "# a comment\nx\ty\tkind\n1.5\t-2\tleft foot\n3\t40\tright\n",
           " x   y  kind\n1.5 -2 \"left foot\"\n  3 40 right \n",
           ",x,y,kind,\n0,1.5,-2,left foot,\n1,3,40,right,\n",
           "x,y,kind\nm,m,-\n1.5,-2,left foot\n3,40,right\n",
           "id,note,x,y,kind\n17,a,1.5,-2,left foot\n4,b,3,40,right\n",
           ",0,1,kind\n0,1.5,-2,left foot\n1,3,40,right\n",
       }) {
    CAPTURE(text);
    const io::point_set set = io::read_points(write("T.CSV", text), {.label = "kind"});
    CHECK(values_of(std::get<0>(set.points)) == numbers{1.5, -2, 3, 40});
    CHECK(set.labels == texts{"left foot", "right"});
  }
  CHECK(points("a.csv", "1,2\n3,4\n") == numbers{1, 2, 3, 4});
  CHECK(points("a.csv", "Title\nvalue\n1\n2.5\n") == numbers{1, 2.5});
  CHECK(points("a.csv", "a,b,c,d\n1,2,3,4\n", {.columns = {"D", "1-b"}}) == numbers{4, 1, 2});
}

TEST_CASE_FIXTURE(reader, "a bad or ambiguous table names the line and the cause") {
  CHECK(refusal("a.csv", "1,2\n3,4\n5\n") == "a.csv:3: 1 cells where other rows have 2; the line may be cut short");
  CHECK(refusal("a.csv", "1,2,9\n3,4\n5,6\n") == "a.csv:1: 3 cells where other rows have 2");
  CHECK(refusal("a.csv", "x,y\n1,2\n\n3,4x\n5,6\n") == "a.csv:4: '4x' in column y is not a finite number");
  CHECK(refusal("a.csv", "1,oops\n3,4\n5,6\n") == "a.csv:1: 'oops' in column 2 is not a finite number");
  CHECK(refusal("a.csv", "0\n1\nNaN\n5\n") == "a.csv:3: a value is missing or not finite");
  CHECK(refusal("a.csv", "inf\n1\n5\n") == "a.csv:1: 'inf' in column 1 is not a finite number");
  CHECK(refusal("a.csv", "x,y\n").starts_with("a.csv: there are no rows"));
  CHECK(refusal("a.tsv", "1,234\t5\n2,000\t6\n")
            .starts_with("a.tsv:1: '1,234' in column 1 may have a decimal comma or a thousands"));
  CHECK(refusal("a.csv", "1,5;2.000\n2,5;3\n").starts_with("a.csv:1: '1,5' in column 1 has a comma, but '2.000'"));
  CHECK(refusal("a.csv", "x\n1,5\n2,25\n")
            .starts_with("a.csv:2: the comma may separate two columns or be a decimal comma"));
  CHECK(points("a.csv", "x\n1,5\n2,25\n", {.separator = ';'}) == numbers{1.5, 2.25});
}

TEST_CASE_FIXTURE(reader, "a row that starts with # is not lost as a comment") {
  CHECK(refusal("a.csv", "1,2\n#DIV/0!,4\n5,6\n") == "a.csv:2: '#DIV/0!' in column 1 is not a finite number");
  CHECK(refusal("a.csv", "1 2\n#NAME? 4\n5 6\n") == "a.csv:2: '#NAME?' in column 1 is not a finite number");
  CHECK(points("a.csv", "tag,x\nplain,1\n#red,2\n", {.label = "tag"}) == numbers{1, 2});
  CHECK(points("a.csv", "#x,y\n1,2\n#7,8\n# run 2, again\n####\n3,4\n") == numbers{1, 2, 3, 4});
}

TEST_CASE_FIXTURE(reader, "times do not become channels, and a class's rows are cut into windows") {
  std::string text;
  for (int row = 0; row < 12; ++row) {
    text += std::to_string(row) + ".5," + std::to_string(633790226051280329 + row * 1000) + "," +
            std::to_string(row * 7 % 5) + (row % 6 < 4 ? ",1.0\n" : ",b\n");
  }
  const dataset items = series("s.csv", text, {.label = "last", .window = 3});
  CHECK(items.labels == texts{"1", "1", "b"});
  CHECK(values_of(items.signals[1]) == numbers{1, 2, 4});
  CHECK(items.notes.back() == "dropped 3 instants that fill no whole window");
  CHECK(series("s.csv", text, {.label = "last", .window = 3, .keep_remainder = true}).size() == 5);
  CHECK(series("s.csv", text, {.label = "last"}).labels == texts{"1", "b", "1", "b"});
}

TEST_CASE_FIXTURE(reader, "missing values follow the rule, and are reported") {
  const std::string text = "a,b\n?,1\n2,NA\n4,nan\n,7\n";
  const dataset filled = series("s.csv", text);
  CHECK(values_of(filled.signals[0]) == numbers{2, 1, 2, 3, 4, 5, 4, 7});
  CHECK(filled.notes.back().ends_with("4 missing values, interpolated"));
  CHECK(values_of(series("s.csv", "1,2\n3,\n5,6\n", {.missing = io::missing_rule::drop}).signals[0]) ==
        numbers{1, 2, 5, 6});
  CHECK(message_of<input_error>([&, this] {
          static_cast<void>(series("s.csv", text, {.missing = io::missing_rule::refuse}));
        }).ends_with("s.csv:2: a value is missing"));
}

TEST_CASE_FIXTURE(reader, "files with their columns in another order agree by name") {
  write("in/a.csv", "x,y\n1,2\n");
  write("in/b.csv", "Y,x\n2,1\n");
  const dataset items = io::read_dataset(serial{}, path() / "in");
  CHECK(items.signals[0] == items.signals[1]);
}

TEST_CASE_FIXTURE(reader, "the archives' formats agree") {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.ts", "# about\n% more\n@ClassLabel TRUE 1 2\n@DATA\n1,2,3:4,?,6:1\n7,8:9,10:2\n"},
           {"b.TS",
            "@timeStamps true\n@classLabel true 1 2\n@data\n(2007-01-01 "
            "00:00:00,1),(0:1,2),(2,3):(0,4),(1,5),(2,6):1\n(0,7),(1,8):(0,9),(1,10):2\n"},
           {"c.arff",
            "@relation r\n@attribute s relational\n@attribute a numeric\n@attribute b numeric\n@attribute c "
            "numeric\n@end s\n"
            "@attribute class {1,2}\n@data\n'1,2,3\\n4,5,6',1\n\"7,8,?\\n9,10,?\",'2'\n"},
       }) {
    CAPTURE(name);
    const dataset items = series(name, text);
    CHECK(items.labels == texts{"1", "2"});
    CHECK(values_of(items.signals[0]) == numbers{1, 4, 2, 5, 3, 6});
    CHECK(values_of(items.signals[1]) == numbers{7, 9, 8, 10});
  }
  const dataset rows = series("Set_TRAIN.tsv", "2\t0.5\t1\t3\n1\t4\t5\tNaN\n");
  CHECK(rows.labels == texts{"2", "1"});
  CHECK(values_of(rows.signals[1]) == numbers{4, 5});
  CHECK_THROWS_AS(static_cast<void>(series("cut.ts", "@classLabel true a\n@data\n1,2:3,4:a\n1,2:3,")), input_error);
}

TEST_CASE_FIXTURE(reader, "TSPLIB") {
  CHECK(
      points("a.tsp",
             "NAME : a\nDIMENSION: 2 \nFIXED_EDGES_SECTION\n1 2\n-1\nNODE_COORD_SECTION \n 1 1.5e+01 2 \n0002\t3 4") ==
      numbers{15, 2, 3, 4});
  CHECK(refusal("a.tsp", "DIMENSION : 3\nNODE_COORD_SECTION\n1 1 2\nEOF\n") ==
        "a.tsp:4: 1 nodes where DIMENSION says 3");
  CHECK(refusal("a.tsp", "EDGE_WEIGHT_SECTION\n0 1 0\n").starts_with("a.tsp: there are no coordinates"));
}

TEST_CASE_FIXTURE(reader, "npy") {
  CHECK(points("a.npy", npy<std::int16_t>("2, 3", {1, 4, 2, 5, 3, 6}, true)) == numbers{1, 2, 3, 4, 5, 6});
  CHECK(values_of(series("a.npy", npy<float>("1, 2, 3", {1, 4, 2, 5, 3, 6}, true)).signals[0]) ==
        numbers{1, 4, 2, 5, 3, 6});
  CHECK(refusal("a.npy", npy<double>("2,", {1, NAN})) == "a.npy: row 2: a value is missing or not finite");
  CHECK(refusal("a.npy", npy<double>("100000, 1000000", {1})) ==
        "a.npy: the file is too short for the shape in its header");
  CHECK(refusal("a.npy", npy<double>("99999999999, 99999999999", {1})).starts_with("a.npy: the header claims"));
}

TEST_CASE_FIXTURE(reader, "damaged files give the library's errors and nothing worse") {
  std::mt19937 random{1};
  std::size_t refused = 0;
  const texts seeds = fuzz_seeds();
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = seeds[random() % seeds.size()];
    for (std::size_t edits = random() % 4; edits != 0; --edits) {
      bytes.replace(random() % bytes.size(), random() % 2, 1 + random() % 2, ",;:\"'\n\t ()@.-e9?\\\0"[random() % 18]);
    }
    refused += read_every_way(write("input", bytes), static_cast<std::uint8_t>(random()));
  }
  CHECK(refused > 1500);
}
