#include <doctest/doctest.h>

#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <hyperlz/io/write_table.hpp>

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

TEST_CASE("a failed write names the file and the cause") {
  CHECK_THROWS_WITH_AS(io::output_file{"/dev/full"}.write("x"), "/dev/full: cannot write: No space left on device",
                       io_error);
}
