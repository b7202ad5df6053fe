#include <doctest/doctest.h>

#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/read_dataset.hpp>

#include "support/scratch_folder.hpp"

using namespace hyperlz;
using namespace hyperlz::test;
using texts = std::vector<std::string>;

namespace {

dataset read(const std::filesystem::path& path, io::item_format format = io::item_format::by_extension) {
  return io::read_dataset(serial{}, path, {.format = format});
}

}  // namespace

TEST_CASE("FASTA reads the same however it was saved") {
  const scratch_folder folder;
  folder.append_gzip("members.fa.gz", ">one first\nACGTN");
  for (const auto& path : {
           folder.write("clean.fasta", ">one first\nACGTNAC\n>gi|2|\nGG\n>none\n"),
           folder.write("WINDOWS.FA", "\xEF\xBB\xBF>one\r\nacg\r\ntnAC\r\n\r\n>gi|2|\r\ngg\r\n>none"),
           folder.write("mac.fna", "; a comment\r> one\tfirst\rACG TNAC \r>gi|2|\rG\rG\r>none\r"),
           folder.append_gzip("members.fa.gz", "AC\n>gi|2|\nGG\n>none\n"),
       }) {
    CAPTURE(path);
    const dataset items = read(path);
    CHECK(items.sequences == texts{"ACGTNAC", "GG", ""});
    CHECK(items.names == texts{"one", "gi|2|", "none"});
  }
  CHECK(read(folder.write("empty.fa", "")).sequences == texts{""});
}

TEST_CASE("bad FASTA names the file, the line and the cause") {
  const scratch_folder folder;
  const auto message = [&](const std::string& text) {
    return message_of<input_error>([&] { read(folder.write("bad.fa", text)); }).substr(folder.path().string().size());
  };
  CHECK(message("\nACGT\n>a\n").starts_with("/bad.fa:2: text before the first '>'"));
  CHECK(message(">a\nAC\nGT>b\nAC\n").starts_with("/bad.fa:3: a '>' inside a sequence"));
  CHECK(message(">a\nAC\xC3\xA9\n").starts_with("/bad.fa:2: byte 195"));
  CHECK(message("\xFF\xFE>").starts_with("/bad.fa:1: the text is UTF-16"));
}

TEST_CASE("gzip that is cut short or damaged is an error, not a shorter item") {
  const scratch_folder folder;
  folder.append_gzip("whole.gz", ">a\nACGTTGCATTGACCA\n");
  std::string bytes = folder.read("whole.gz");
  for (const std::string name : {"cut.fa.gz", "cut.txt.gz"}) {
    CHECK(message_of<input_error>([&] {
            read(folder.write(name, bytes.substr(0, bytes.size() - 9)));
          }).ends_with("cut short"));
  }
  bytes[bytes.size() - 6] ^= 1;
  CHECK(message_of<input_error>([&] { read(folder.write("bad.fa.gz", bytes)); }).ends_with("damaged"));
}

TEST_CASE("a file is one item of raw bytes") {
  const scratch_folder folder;
  const std::string bytes{"\xEF\xBB\xBF\0a\r\n", 7};
  CHECK(read(folder.write("raw.bin", bytes)).sequences == texts{bytes});
  CHECK(read(folder.write("forced.fa", ">a\nb"), io::item_format::bytes).sequences == texts{">a\nb"});
  const std::string long_text(100'000, 'x');
  const auto zipped = folder.append_gzip("long.txt.gz", long_text);
  CHECK(read(zipped).sequences == texts{long_text});
  CHECK(read(zipped, io::item_format::bytes).sequences == texts{folder.read("long.txt.gz")});
  CHECK(message_of<io_error>([&] {
          read(folder / "missing");
        }).ends_with("missing: cannot read: No such file or directory"));
}

TEST_CASE("a file past the limit is refused unread") {
  const scratch_folder folder;
  std::filesystem::resize_file(folder.write("huge", ""), max_sequence_length + 1);
  CHECK_THROWS_AS(read(folder / "huge"), limit_error);
}

TEST_CASE("gzip that expands without end is refused") {
  const scratch_folder folder;
  folder.append_gzip("member.gz", std::string(1U << 22, 'A'));
  std::string bomb;
  for (int member = 0; member < 1000; ++member) bomb += folder.read("member.gz");
  CHECK(message_of<limit_error>([&] { read(folder.write("bomb.gz", bomb)); }).find("expands more than") !=
        std::string::npos);
}

TEST_CASE("FASTA by file, and on both strands") {
  const scratch_folder folder;
  const auto path = folder.write("g.fa", ">a\naac\n>b\nGN\n");
  CHECK(io::read_dataset(serial{}, path, {.fasta_by_file = true, .both_strands = true}).sequences ==
        texts{"AACGNNCGTT"});
  CHECK_THROWS_AS(io::read_dataset(serial{}, folder.write("p.faa", ">p\nMEL\n"), {.both_strands = true}), input_error);
}

TEST_CASE("labelled lines, and one file a class") {
  const scratch_folder folder;
  const dataset labelled =
      read(folder.write("in/a.txt", "sport\tone\ttwo\r\n\nmoney \tthree\n"), io::item_format::labeled_lines);
  CHECK(labelled.labels == texts{"sport", "money"});
  CHECK(labelled.sequences == texts{"one\ttwo", "three"});
  folder.write("in/b.TXT", "four");
  CHECK(read(folder / "in", io::item_format::lines).labels == texts{"a", "a", "b"});
  CHECK(message_of<input_error>([&] {
          read(folder / "in", io::item_format::labeled_lines);
        }).ends_with("b.TXT:1: there is no tab between a label and a text"));
}

TEST_CASE("a title above labelled lines is not an item") {
  const scratch_folder folder;
  const dataset items =
      read(folder.write("a.txt", "Report\t\r\n\t\r\nx\tone\r\ny\t\r\n"), io::item_format::labeled_lines);
  CHECK(items.labels == texts{"x", "y"});
  CHECK(items.sequences == texts{"one", ""});
}

TEST_CASE("lines") {
  const scratch_folder folder;
  const dataset items = read(folder.write("a.txt", "one\r\n\r\n  \n two\rthree"), io::item_format::lines);
  CHECK(items.sequences == texts{"one", " two", "three"});
  CHECK(items.names[1].ends_with("a.txt:4"));
  // A CRLF on each side of the reader's block boundary.
  for (std::size_t length = 65'533; length < 65'538; ++length) {
    const std::string line(length, 'x');
    const dataset split =
        read(folder.write("b.txt", line + "\r\n" + line + line + "\r\nend\r"), io::item_format::lines);
    REQUIRE(split.sequences == texts{line, line + line, "end"});
    CHECK(split.names[2].ends_with(":3"));
  }
}

TEST_CASE("a folder gives its files in bytewise order, with subfolders as classes") {
  const scratch_folder folder;
  for (const std::string name :
       {"b/2.txt", "b/10.TXT", "b/.DS_Store", "B/x/deep", "README.md", "__MACOSX/b/._2.txt", ".git/HEAD"}) {
    folder.write(name, name);
  }
  folder.write("b/empty", "");
  const dataset items = read(folder / "");
  CHECK(items.names == texts{"B/x/deep", "b/10.TXT", "b/2.txt", "b/empty"});
  CHECK(items.labels == texts{"B", "b", "b", "b"});
  CHECK(items.sequences == texts{"B/x/deep", "b/10.TXT", "b/2.txt", ""});
  CHECK_THROWS_AS(read(folder / "__MACOSX"), input_error);
}
