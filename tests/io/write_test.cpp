#include <doctest/doctest.h>

#include <future>
#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/io.hpp>

#include "support/scratch_folder.hpp"

using namespace hyperlz;
using namespace hyperlz::test;
namespace fs = std::filesystem;

TEST_CASE("names stay text in a table") {
  const auto cell = [](std::string_view text) {
    std::string out;
    io::append_cell(out, text);
    return out;
  };
  CHECK(cell("plain name") == "plain name");
  CHECK(cell("a,\"b\"\n") == "\"a,\"\"b\"\"\n\"");
  CHECK(cell("=1+1") == "'=1+1");
  CHECK(cell("@a,b") == "\"'@a,b\"");
  CHECK(cell("-2+3") == "'-2+3");
  CHECK(cell("-1") == "-1");
}

TEST_CASE("numbers read back exactly, and whole ones have no exponent") {
  const auto text = [](auto value) {
    std::string out;
    io::append_number(out, value);
    return out;
  };
  CHECK(std::stod(text(1.0 / 3)) == 1.0 / 3);
  CHECK(text(0.1F) == "0.1");
  CHECK(text(1000000.0) == "1000000");
  CHECK(text(1e300) == "1e+300");
}

TEST_CASE("a large table keeps its order on several threads") {
  const scratch_folder folder;
  matrix<int> values{900, 700};
  const std::vector<std::string> rows(900, "r");
  const std::vector<std::string> columns(700, "c");
  std::string expected = "name";
  for (const std::string& column : columns) expected += '\t' + column;
  for (std::size_t at = 0; at < values.values().size(); ++at) {
    values.values()[at] = static_cast<int>(at);
    expected += (at % 700 == 0 ? "\nr\t" : "\t") + std::to_string(at);
  }
  io::output_file file{folder / "t.tsv"};
  io::write_table(thread_pool{2}, file, std::as_const(values).view(), rows, columns, '\t');
  file.commit();
  CHECK((folder.read("t.tsv") == expected + '\n'));
}

TEST_CASE("npy has NumPy's own preamble") {
  const scratch_folder folder;
  const std::array<std::uint32_t, 4> values{1, 9, 2, 9};
  io::output_file file{folder / "a.npy"};
  io::write_npy(file, matrix_view{values.data(), 2, 1, 2});
  file.commit();
  const std::string header = "{'descr': '<u4', 'fortran_order': False, 'shape': (2, 1), }";
  CHECK(folder.read("a.npy") == std::string{"\x93NUMPY\x01\x00\x76\x00", 10} + header +
                                    std::string(117 - header.size(), ' ') + std::string{"\n\x01\0\0\0\x02\0\0\0", 9});
}

TEST_CASE("a file is replaced only on commit, and keeps its links and permissions") {
  const scratch_folder folder;
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("real", "old"), owner_only);
  fs::create_symlink("real", folder / "link");
  io::output_file{folder / "link"}.write("abandoned");
  CHECK(folder.read("real") == "old");
  CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 2);

  io::output_file file{folder / "link"};
  file.write("new");
  file.commit();
  CHECK(folder.read("real") == "new");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(folder / "real").permissions() == owner_only);
}

TEST_CASE("a dangling link is followed, and an open descriptor is written where it stands") {
  const scratch_folder folder;
  fs::create_symlink("later", folder / "link");
  io::output_file linked{folder / "link"};
  linked.write("new");
  linked.commit();
  CHECK(folder.read("later") == "new");
  CHECK(fs::is_symlink(folder / "link"));

  const detail::descriptor log{::open(folder.write("log", "first ").c_str(), O_WRONLY | O_APPEND), "log"};
  io::output_file appended{"/dev/fd/" + std::to_string(log.number())};
  appended.write("second");
  appended.commit();
  CHECK(folder.read("log") == "first second");
}

TEST_CASE("a program that ends in the middle of a file leaves nothing behind") {
  const scratch_folder folder;
  const io::output_file file{folder / "out"};
  file.write("half");
  io::remove_drafts();
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("a terminal gets no control characters") {
  CHECK(detail::printable("\033]0;a\a\xC2\x9B é\n", "\n") == "?]0;a?? é\n");
}

TEST_CASE("a run that waits for another one never writes into its result") {
  const scratch_folder folder;
  const tile all{{0, 1}, {0, 1}};
  const auto run = [&](std::uint64_t fingerprint) {
    return io::partial_matrix<float>{folder / "m.npy", fingerprint, 1, 1};
  };
  std::future<void> second;
  {
    auto first = run(1);
    second = std::async(std::launch::async, [&] { run(2).take(all, matrix<float>{1, 1, 2}.view()); });
    std::this_thread::sleep_for(std::chrono::milliseconds{30});
    first.take(all, matrix<float>{1, 1, 1}.view());
    first.commit();
  }
  second.wait();
  CHECK(io::npy_array{folder / "m.npy"}.read<float>()(0, 0) == 1);
}

TEST_CASE("a failed write names the file and the cause") {
  CHECK_THROWS_WITH_AS(io::output_file{"/dev/full"}.write("x"), "/dev/full: cannot write: No space left on device",
                       io_error);
}

TEST_CASE("names stay text in ARFF, PHYLIP, Newick and SVG") {
  const scratch_folder folder;
  const std::vector<std::string> names{"it's <a>&\xff", "long (name) one", "long (name) two"};
  const std::vector<std::string> labels{"left foot", "a,b'", ""};
  const matrix<double> values{3, 3, 0.5};
  const auto written = [&](const auto& write) {
    io::output_file file{folder / "out"};
    write(file);
    file.commit();
    return folder.read("out");
  };
  CHECK(
      written([&](auto& file) { io::write_arff(serial{}, file, values.view().block(0, 0, 3, 1), names, labels); }) ==
      "@relation hyperlz\n\n@attribute '1 it\\'s <a>&\xff' numeric\n@attribute class {'a,b\\'','left foot'}\n\n@data\n"
      "0.5,'left foot'\n0.5,'a,b\\''\n0.5,?\n");
  CHECK(written([&](auto& file) { io::write_phylip(serial{}, file, values.view(), names); }) ==
        "    3\nit_s_<a>&_ 0 0.5 0.5\nlong__na~2 0.5 0 0.5\nlong__na~3 0.5 0.5 0\n");

  const tree star{{{{}, 1}, {{}, 0.5}, {{}, 2}, {{0, 1, 2}, 0}}};
  CHECK(io::to_newick(star, std::vector<std::string>{"a.1", "it's", "b_c"}) == "(a.1:1,'it''s':0.5,'b_c':2);\n");
  const io::heat_map_axis axis{names, labels, {2, 0, 1}};
  for (const std::string& page :
       {io::tree_svg("", star, names, labels), io::heat_map_svg("", values.view(), axis, axis),
        io::confusion_svg("", {3, 3, 1}, names), io::to_svg({"", values.view(), class_index{names}})}) {
    CHECK(page.find(">it's &lt;a&gt;&amp;?</text>") != std::string::npos);
    CHECK(page.find("nan") == std::string::npos);
  }
}

TEST_CASE("a partial matrix keeps only the blocks that are whole and are this job's") {
  const scratch_folder folder;
  const matrix<float> half{1, 2, 0.5F};
  const tile top{{0, 1}, {0, 2}};
  const tile bottom{{1, 2}, {0, 2}};
  const auto reopen = [&](std::uint64_t fingerprint) {
    return io::partial_matrix<float>{folder / "m.npy", fingerprint, 2, 2};
  };
  const auto write_both = [&] {
    auto partial = reopen(7);
    partial.take(top, half.view());
    partial.take(bottom, half.view());
    CHECK_THROWS_AS(reopen(7), io_error);
  };
  write_both();
  CHECK(reopen(7).progress().finished().size() == 2);
  fs::resize_file(folder / "m.npy.partial", fs::file_size(folder / "m.npy.partial") - 3);
  CHECK(reopen(7).progress().has(top));
  CHECK(!reopen(7).progress().has(bottom));
  folder.write("m.npy.partial.npy", std::string(144, 'x'));
  CHECK(reopen(7).progress().finished().empty());
  write_both();
  CHECK(reopen(8).progress().finished().empty());

  write_both();
  CHECK(!fs::exists(folder / "m.npy"));
  reopen(7).commit();
  CHECK(io::npy_array{folder / "m.npy"}.read<float>() == matrix<float>{2, 2, 0.5F});
  CHECK(std::distance(fs::directory_iterator{folder.path()}, {}) == 1);
  folder.write("m.npy.partial", "someone's notes");
  CHECK_THROWS_AS(reopen(7), io_error);
}
