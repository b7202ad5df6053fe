#include <doctest/doctest.h>

#include <format>
#include <hyperlz/io/write_npy.hpp>

#include "fuzz/readers.hpp"
#include "io/reader.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

namespace {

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
           "x,y,kind\n1.5,-2,left foot,\n3,40,right,\n",
           "id,name,x,y,kind\n,,m,m,\n1,a,1.5,-2,left foot\n2,b,3,40,right\n",
           "x\ty\tkind\nfirst\t1.5\t-2\tleft foot\nsecond\t3\t40\tright\n",
           "\"x\n(m)\",y,kind,note\n1.5,-2,left foot,\"two\r\n\"\"lines\"\"\"\n3,40,right,\n",
           "kind,x,y\nleft foot,1.5,-2;\nright,3,40;\n",
           "x,y,kind,event\n1.5,-2,left foot\n3,40,right\n",
           "name,x,y,kind\na,1.5,-2,left foot\n#2 pump,3,40,right\nTotal,4.5,38,\n",
           "Rate,100\nGain,2\nx,y,kind\n1.5,-2,left foot\n3,40,right\n",
           "Device,scope,two\n\nx,y,kind\n1.5,-2,left foot\n3,40,right\n",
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
  CHECK(refusal("a.csv", "1,2\n3,4\n5\n") == "a.csv:3: 1 cell where other rows have 2; the line may be cut short");
  CHECK(refusal("a.csv", "1,2,9\n3,4\n5,6\n") == "a.csv:1: 3 cells where other rows have 2");
  CHECK(refusal("a.csv", "x,y\n1,2\n\n3,4x\n5,6\n") == "a.csv:4: '4x' in column y is not a finite number");
  CHECK(refusal("a.csv", "1,oops\n3,4\n5,6\n") == "a.csv:1: 'oops' in column 2 is not a finite number");
  CHECK(refusal("a.csv", "0\n1\nNaN\n5\n").starts_with("a.csv:3: a value is missing or not finite"));
  CHECK(refusal("a.csv", "inf\n1\n5\n") == "a.csv:1: 'inf' in column 1 is not a finite number");
  CHECK(refusal("a.csv", "x,y\n").starts_with("a.csv: there are no rows"));
  CHECK(refusal("a.tsv", "1,234\t5\n2,000\t6\n")
            .starts_with("a.tsv:1: '1,234' in column 1 may have a decimal comma or a thousands"));
  CHECK(refusal("a.csv", "1,5;2.000\n2,5;3\n").starts_with("a.csv:1: '1,5' in column 1 has a comma, but '2.000'"));
  CHECK(refusal("a.csv", "x\n1,5\n2,25\n")
            .starts_with("a.csv:2: the comma may separate two columns or be a decimal comma"));
  CHECK(points("a.csv", "x\n1,5\n2,25\n", {.separator = ';'}) == numbers{1.5, 2.25});
}

TEST_CASE_FIXTURE(reader, "a first row that may be a header or data is refused until the options say which") {
  for (const std::string text :
       {"0,1\n0.5,2\n3,4.5\n", "0,1\n52,51\n61,52\n", ",0\n1900,8\n1901,3\n", "2020,2021\n5,6\n7,8\n",
        "f,1990,1995\na,5,6\nb,7,3\n", "nm,4.5,5,5.5,6,6.5\na,.3,.1,.2,.5,.1\n",
        "400,500,600\n.1,.2,.3\n.4,.5,.6\n.3,.2,.1\n"}) {
    CAPTURE(text);
    CHECK(refusal("a.csv", text) == "a.csv:1: this row may be a header or data; give --header yes or --header no");
  }
  CHECK(points("a.csv", "0,1\n5,2\n", {.has_header = true}) == numbers{5, 2});
  CHECK(points("a.csv", "0,1\n5,2\n", {.has_header = false}) == numbers{0, 1, 5, 2});
  CHECK(refusal("a.csv", "x,y\n5.5,2,7\n3,4,1\n").starts_with("a.csv:1: 2 names above rows of 3 cells"));
  CHECK(refusal("a.csv", "x,y\n1,\"2\n3,4\n") == "a.csv:2: a quote is not closed");
}

TEST_CASE_FIXTURE(reader, "thousands that are set apart beyond doubt are read") {
  CHECK(points("a.csv", "x,y\n0.5,\"2,515.25\"\n2,\"1,000,000\"\n") == numbers{0.5, 2515.25, 2, 1e6});
  CHECK(points("a.csv", "x;y\n0,5;2.515,25\n2;1 000\n") == numbers{0.5, 2515.25, 2, 1000});
  CHECK(refusal("a.csv", "x;y\n1.234;2.515,25\n").contains("has a decimal point"));
}

TEST_CASE_FIXTURE(reader, "points keep their names and labels, and lose their identifiers") {
  const auto line = [](int row) {
    return std::format("{},{},{},{},g{}", 70 + wobble(row) * 100 + row, row + 5, row % 3, wobble(row), row % 3);
  };
  const io::point_set set =
      io::read_points(write("p.csv", rows_of("PatientNo,n,code,x,kind", 30, line)), {.label = "kind"});
  CHECK(set.columns == texts{"x"});
  CHECK(set.names[0] == "570");
  CHECK(has_note(set.notes, "'PatientNo' (an identifier)"));
  CHECK(has_note(set.notes, "'n' (it counts the rows)"));
  CHECK(has_note(set.notes, "'code' (constant in each class)"));
  CHECK(points("p.csv", "NO,heat_index\n0.5,7\n1.5,9\n") == numbers{0.5, 7, 1.5, 9});
  CHECK(points("p.csv", "NO,NO2,user\n4,7,1\n4,9,1\n") == numbers{4, 7, 1, 4, 9, 1});
  CHECK(points("p.csv", "movieid,x\n41,7\n3,9\n") == numbers{7, 9});
  CHECK(points("p.csv", "id,x\n4,7\n3,9\n", {.columns = {"id"}}) == numbers{4, 3});
  CHECK(points("p.csv", "name,x\nShell,7\nEni,9\nTotal,5\n") == numbers{7, 9, 5});

  const io::point_set whole =
      io::read_points(write("p.csv", "x,y\n1,2\n3,\n5,6\n"),
                      {.missing = io::missing_rule::drop, .label_file = write("l.txt", "a\nb\nc\n")});
  CHECK(whole.names == texts{"1", "3"});
  CHECK(whole.labels == texts{"a", "c"});
  CHECK(has_note(whole.notes, "1 point, left out"));
  CHECK_THROWS_AS(io::read_points(path() / "p.csv", {.label_file = path() / "none"}), io_error);
}

TEST_CASE_FIXTURE(reader, "only measurements become channels") {
  const auto line = [](int row) {
    return std::format("{},{},{},{},{},{},{},{}", 1 + row / 200, row * 2, wobble(row), row / 200 * 5,
                       row == 300 ? "7" : "", row == 300 ? "door opened" : "", wobble(row + 1),
                       row / 200 == 0 ? "walk" : "run");
  };
  const dataset set =
      items("s.csv", rows_of("activity_id,t,x,gain,marker,note,y,activity", 400, line), {.label = "activity"});
  CHECK(set.channels == texts{"x", "y"});
  for (const char* note : {"'activity_id' (an identifier)", "'t' (a time", "'gain' (constant in each recording)",
                           "'marker' (nearly empty)", "'note' (text)", "channels: 'x', 'y'", "read as table"})
    CHECK(has_note(set.notes, note));

  const dataset numbered =
      items("n.csv", rows_of("", 20, [](int row) { return std::format("{},5,{}", row + 7, wobble(row)); }));
  CHECK(numbered.channel_name(0) == "2");
  CHECK(numbered.channel_name(1) == "3");

  for (const int file : {1, 2})
    write(std::format("in/{}.csv", file),
          rows_of("x,mode", 20, [&](int row) { return std::format("{},{}", wobble(row), file); }));
  CHECK(io::read_dataset(serial{}, path() / "in").channels == texts{"x"});
}

TEST_CASE_FIXTURE(reader, "no kind of note hides another") {
  for (int file = 0; file < 12; ++file) {
    const auto line = [&](int row) {
      return std::format("{},{},{}", row, wobble(row), file == 11 && row > 1 ? "" : std::to_string(wobble(row + 2)));
    };
    write(std::format("in/{}/{:02}.csv", file < 2 ? "short" : "long", file),
          rows_of("time,x,y", file < 2 ? 10 : 40, line));
  }
  const texts notes = io::read_dataset(serial{}, path() / "in", {.window = 20}).notes;
  CHECK(notes.size() == 6);
  CHECK(has_note(notes, "and 11 others: not using 'time'"));
  CHECK(has_note(notes, "11.csv: 38 missing values, interpolated"));
  CHECK(has_note(notes, "class 'short': lost"));
}

TEST_CASE_FIXTURE(reader, "series by row are not taken for channels") {
  const std::string text =
      rows_of("", 6, [](int row) { return std::format("{},9,4,7,1,8,{},5,3,6", 1 + row % 2, wobble(row)); });
  CHECK(refuses("s.csv", text, "--format rows"));
  CHECK(refuses("s.csv", text, "--format rows", {.label = "1"}));
  CHECK(items("s.csv", text, {.format = io::item_format::rows}).size() == 6);
  CHECK(items("s.csv", text, {.format = io::item_format::table}).size() == 1);
}

TEST_CASE_FIXTURE(reader, "subjects and groups part recordings") {
  const auto line = [](int row) { return std::format("S{},{},{}", row / 20, wobble(row), row < 40 ? "ill" : "well"); };
  const dataset found = items("s.csv", rows_of("Subject,x,state", 80, line), {.label = "state", .window = 15});
  CHECK(found.origins == std::vector<std::uint32_t>{0, 1, 2, 3});
  const std::string text = rows_of("who,x,state", 80, line);
  CHECK(items("s.csv", text, {.label = "state", .window = 15, .group = "who"}).groups == texts{"S0", "S1", "S2", "S3"});
  CHECK(items("s.csv", text, {.label = "state", .window = 10, .group_file = write("g", "a\na\nb\nb\n")}).groups ==
        texts{"a", "a", "a", "a", "b", "b", "b", "b"});
  CHECK(refuses("s.csv", text, "g has 4 lines for 1 item", {.group_file = path() / "g"}));
}

TEST_CASE_FIXTURE(reader, "recordings in one table are told apart by names, numbers and clocks") {
  const auto recordings = [this](const std::string& header, const auto& mark_of) {
    const auto line = [&](int row) {
      return std::format("{},{},{}", mark_of(row), wobble(row), row < 60 ? "ill" : "well");
    };
    const dataset set = items("s.csv", rows_of(header, 120, line), {.label = "last", .window = 20});
    CHECK(set.signals[0].columns() == 1);
    return set.windows.back().recording + 1;
  };
  CHECK(recordings("trial,x,state", [](int row) { return row / 30 % 2; }) == 4);
  CHECK(recordings("file,x,state", [](int row) { return std::format("take {}.wav", row / 30); }) == 4);
  CHECK(recordings("t,x,state", [](int row) { return row % 30; }) == 4);
  CHECK(recordings("", [](int row) { return 7 + row / 30; }) == 4);
  CHECK(recordings("door,x,state", [](int row) { return row / 30 % 2 == 0 ? "open" : "shut"; }) == 2);
  CHECK(
      items("s.csv", rows_of("id,x", 40, [](int row) { return std::format("{},{}", row / 10, wobble(row)); })).size() ==
      4);
  CHECK(items("s.csv", "label,subject,a,b\n1,7,5,3\n2,7,4,2\n1,9,3,3\n", {.format = io::item_format::rows}).origins ==
        std::vector<std::uint32_t>{0, 0, 1});
  CHECK(refuses("s.csv", "time,state\n0,on\n1,off\n2,on\n", "the only numbers are times"));
  CHECK(has_note(items("s.csv", "x,y\n1,5\n,\n\n3,2\n").notes, "1 row, of empty cells"));
}

TEST_CASE_FIXTURE(reader, "new files are read as the earlier ones were, with or without labels") {
  const dataset steady =
      items("a.csv", rows_of("temp,x", 20, [](int row) { return std::format("{},{}", wobble(row), wobble(row + 1)); }));
  const std::string rising = rows_of("temp,z,x", 20, [](int row) { return std::format("{},{},3", row, wobble(row)); });
  const dataset later = items("b.csv", rising, {}, steady);
  CHECK(values_of(later.signals[0].part(5, 6)) == numbers{5, 3});
  CHECK(has_note(later.notes, "not using 'z'"));

  const dataset rows = items("a_TRAIN.tsv", "1\t1\t5\t3\n0\t0\t4\t2\n");
  CHECK(values_of(items("with.tsv", "1\t1\t5\t3\n", {.label_is_optional = true}, rows).signals[0]) == numbers{1, 5, 3});
  CHECK(values_of(items("without.tsv", "1\t5\t3\n", {.label_is_optional = true}, rows).signals[0]) == numbers{1, 5, 3});

  CHECK(items("shorter.tsv", "7\t0.5\t3\n", {.label_is_optional = true}, rows).labels == texts{"7"});
  CHECK(values_of(items("c_TEST.tsv", "0.5\t5\t3\n").signals[0]) == numbers{0.5, 5, 3});

  const dataset plain = items("a.csv", "7,1,5,3\n7,1,4,2\n", {.label = "2", .columns = {"3-4"}});
  const io::read_options optional{.label = "2", .label_is_optional = true, .columns = {"3-4"}};
  CHECK(items("b.csv", "7,5,3\n7,4,2\n", optional, plain).signals[0] == plain.signals[0]);
}

TEST_CASE_FIXTURE(reader, "a row that starts with # is not lost as a comment") {
  CHECK(refusal("a.csv", "1,2\n#DIV/0!,4\n5,6\n") == "a.csv:2: '#DIV/0!' in column 1 is not a finite number");
  CHECK(refusal("a.csv", "1 2\n#NAME? 4\n5 6\n") == "a.csv:2: '#NAME?' in column 1 is not a finite number");
  CHECK(points("a.csv", "tag,x\nplain,1\n#red,2\n", {.label = "tag"}) == numbers{1, 2});
  CHECK(points("a.csv", "color,x\n#ff0000,1\n#000000,2\n#808080,3\n", {.label = "color"}) == numbers{1, 2, 3});
  CHECK(points("a.csv", "#x,y\n1,2\n#7,8\n# run 2, again\n####\n3,4\n") == numbers{1, 2, 3, 4});
}

TEST_CASE_FIXTURE(reader, "times do not become channels, and a class's rows are cut into windows") {
  std::string text;
  for (int row = 0; row < 12; ++row) {
    text += std::to_string(row) + ".5," + std::to_string(633790226051280329 + row * 1000) + "," +
            std::to_string(row * 7 % 5) + (row % 6 < 4 ? ",1.0\n" : ",b\n");
  }
  const dataset set = items("s.csv", text, {.label = "last", .window = 3});
  CHECK(set.labels == texts{"1", "1"});
  CHECK(values_of(set.signals[1]) == numbers{2, 4, 1});
  CHECK(set.windows[0].recording != set.windows[1].recording);
  CHECK(set.names[1].ends_with("s.csv:1:4"));
  CHECK(has_note(set.notes, "2 instants, dropped"));
  CHECK(has_note(set.notes, "class 'b': lost"));
  CHECK(items("s.csv", text, {.label = "last"}).labels == texts{"1", "b", "1", "b"});

  const dataset joined =
      items("s.csv", text, {.label = "last", .window = 3, .keep_remainder = true, .join_runs = true});
  CHECK(joined.labels == texts{"1", "1", "1", "b", "b"});
  CHECK(values_of(joined.signals[1]) == numbers{1, 2, 4});
}

TEST_CASE_FIXTURE(reader, "overlapping windows share their samples") {
  const dataset set =
      items("s.csv", rows_of("x", 30, [](int row) { return std::to_string(wobble(row)); }), {.window = 10, .step = 1});
  REQUIRE(set.size() == 21);
  CHECK(set.signals[20].values().data() == set.signals[0].values().data() + 20);
  CHECK(set.signals[4].overlap_with(set.signals[1]) == 7);
}

TEST_CASE_FIXTURE(reader, "missing values follow the rule, and are reported") {
  const std::string text = "a,b\n?,1\n2,NA\n4,nan\n,7\n";
  const dataset filled = items("s.csv", text);
  CHECK(values_of(filled.signals[0]) == numbers{2, 1, 2, 3, 4, 5, 4, 7});
  CHECK(has_note(filled.notes, "4 missing values, interpolated"));
  CHECK(values_of(items("s.csv", "1,2\n3,\n5,6\n", {.missing = io::missing_rule::drop}).signals[0]) ==
        numbers{1, 2, 5, 6});
  CHECK(message_of<input_error>([&, this] {
          static_cast<void>(items("s.csv", text, {.missing = io::missing_rule::refuse}));
        }).ends_with("s.csv:2: a value is missing"));
}

TEST_CASE_FIXTURE(reader, "files with their columns in another order agree by name") {
  write("in/a.csv", "x,y\n1,2\n");
  write("in/b.csv", "Y,x\n2,1\n");
  const dataset set = io::read_dataset(serial{}, path() / "in");
  CHECK(set.signals[0] == set.signals[1]);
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
    const dataset set = items(name, text);
    CHECK(set.labels == texts{"1", "2"});
    CHECK(values_of(set.signals[0]) == numbers{1, 4, 2, 5, 3, 6});
    CHECK(values_of(set.signals[1]) == numbers{7, 9, 8, 10});
  }
  const dataset rows = items("Set_TRAIN.tsv", "2\t0.5\t1\t3\n1\t4\t5\tNaN\n");
  CHECK(rows.labels == texts{"2", "1"});
  CHECK(values_of(rows.signals[1]) == numbers{4, 5});
  CHECK_THROWS_AS(static_cast<void>(items("cut.ts", "@classLabel true a\n@data\n1,2:3,4:a\n1,2:3,")), input_error);
}

TEST_CASE_FIXTURE(reader, "a .ts header's promises are checked") {
  CHECK(refuses("a.ts", "@equalLength true\n@seriesLength 3\n@data\n1,2,3\n4,3",
                "a.ts:5: 2 values where the header says 3"));
  CHECK(items("a.ts", "@equalLength false\n@seriesLength 3\n@data\n1,2,3\n4,3").size() == 2);
  CHECK(refuses("a.ts", "@classLabel true walk run\n@data\n1,2:WALK\n2,1:wa",
                "a.ts:4: the header does not declare the class 'wa'"));
  CHECK(refuses("a.ts", "@dimensions 3\n@data\n1,2:3,4\n", "2 channels where the header says 3"));
  CHECK(refuses("a.ts", "@data\n1,2,3,4:5,6\n", "the channels differ in length"));
  CHECK(items("a.ts", "@targetLabel true\n@data\n1,2:0.5\n").has_targets);
}

TEST_CASE_FIXTURE(reader, "ARFF is read as WEKA reads it") {
  const std::string head = "@relation r\n@attribute a numeric % first\n@ATTRIBUTE 'b c' REAL\n@attribute class ";
  for (const std::string rest : {"{0,9} % two\n@data\n1,2,9 % one\n", "{'0', '9'}\n@data\n1\t2\t9\n",
                                 "{0,9}\n@data\n1,2,9, {5}\n", "numeric\n@data\n1,2,9.0\n"}) {
    CAPTURE(rest);
    const dataset set = items("a.arff", head + rest);
    CHECK(values_of(set.signals.at(0)) == numbers{1, 2});
    CHECK(set.labels == texts{"9"});
    CHECK(!set.has_targets);
  }
  CHECK(items("a.arff", head + "numeric\n@data\n1,2,0.5\n").has_targets);
  CHECK(refuses("a.arff", head + "{0,9}\n@data\n1,2,7\n", "does not declare the class '7'"));
  CHECK(refuses("a.arff", head + "{0,9}\n@data\n1,9\n", "2 values where the header says 3"));
}

TEST_CASE_FIXTURE(reader, "an array's axes are the usual ones, or named, or refused") {
  using enum io::axis_order;
  const std::string last = npy<float>("1, 3, 2", {1, 4, 2, 5, 3, 6});
  CHECK(refuses("a.npy", last, "1 item by 3 channels by 2 instants; give --axes channels-last"));
  CHECK(values_of(items("a.npy", last, {.axes = channels_last}).signals[0]) == numbers{1, 4, 2, 5, 3, 6});
  const std::string wide = npy<float>("2, 3", {1, 2, 3, 4, 5, 6});
  CHECK(refuses("a.npy", wide, "--axes channels-first", {.window = 2}));
  CHECK(values_of(items("a.npy", wide, {.window = 2, .axes = channels_first}).signals[0]) == numbers{1, 4, 2, 5});
  CHECK(items("a.npy", wide, {.window = 2, .axes = no_channels}).size() == 2);
  CHECK(refuses("a.npy", npy<float>("30, 2", std::vector<float>(60)), "--axes channels-last"));
  const std::string distances = npy<float>("3, 3", {0, 5, 6, 5, 0, 7, 6, 7, 0});
  CHECK(refuses("a.npy", distances, "a matrix of distances"));
  CHECK(items("a.npy", distances, {.axes = no_channels}).size() == 3);
}

TEST_CASE_FIXTURE(reader, "float16") {
  std::string bytes = npy<std::uint16_t>("2, 2", {0x3C00, 0xC500, 0x0001, 0x7BFF});
  const io::point_set set = io::read_points(write("a.npy", bytes.replace(bytes.find("<u2"), 3, "<f2")));
  CHECK(std::ranges::equal(std::get<1>(set.points).values(), std::array{1.F, -5.F, 0x1p-24F, 65504.F}));
  bytes.back() = '\x7C';
  CHECK(refusal("a.npy", bytes).contains("row 2: a value is missing or not finite"));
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
  CHECK(values_of(items("a.npy", npy<float>("1, 2, 3", {1, 4, 2, 5, 3, 6}, true)).signals[0]) ==
        numbers{1, 4, 2, 5, 3, 6});
  CHECK(refusal("a.npy", npy<double>("2,", {1, NAN})).starts_with("a.npy: row 2: a value is missing or not finite"));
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
