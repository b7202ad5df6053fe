#include <doctest/doctest.h>

#include <array>
#include <chrono>
#include <csignal>
#include <hyperlz/core/characters.hpp>
#include <hyperlz/core/sequence.hpp>
#include <hyperlz/io/detail/descriptor.hpp>
#include <thread>

#include "io/reader.hpp"

using namespace hyperlz;
using namespace hyperlz::test;

namespace {

dataset read(const std::filesystem::path& path, io::item_format format = io::item_format::by_extension) {
  return io::read_dataset(serial{}, path, {.format = format, .as_written = true});
}

std::string gzipped(const std::string& text) {
  const scratch_folder folder;
  folder.append_gzip("gz", text);
  return folder.read("gz");
}

/// A gzip member with BGZF's extra field.
std::string bgzf_block(const std::string& text) {
  std::string block = gzipped(text);
  block[3] = 4;
  return block.insert(10, std::string{"\6\0BC\2\0\0\0", 8});
}

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (; !digits.empty(); digits.remove_prefix(2))
    bytes += static_cast<char>(std::stoi(std::string{digits.substr(0, 2)}, nullptr, 16));
  return bytes;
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

TEST_CASE_FIXTURE(reader, "compressed data may expand as far as the memory limit, by any ratio") {
  std::string idle;
  for (const std::string member = gzipped(std::string(1U << 22, 'A')); idle.size() < 9 * member.size();) idle += member;
  CHECK(items("idle.gz", idle).sequences[0].size() == 9U << 22);
  CHECK(refuses("idle.gz", idle, "expands past the 1.0 MiB", {.memory = 1U << 20}));
}

TEST_CASE_FIXTURE(reader, "a damaged member, or BGZF without its end, is no shorter file") {
  const std::string blocks = bgzf_block(">a\nAC\n") + bgzf_block(">b\nGT\n");
  CHECK(items("a.fa.gz", blocks + bgzf_block("")).names == texts{"a", "b"});
  CHECK(refuses("a.fa.gz", blocks, "lacks the empty block"));
  CHECK(refuses("a.fa.gz", gzipped(">a\nAC\n") + "x" + gzipped(">b\nGT\n").substr(1), "damaged"));
  CHECK(items("a.fa.gz", gzipped(">a\nAC\n") + std::string(9, '\0')).size() == 1);
}

TEST_CASE_FIXTURE(reader, "xz, bzip2 and zstd are expanded, or refused by name") {
  for (const auto& [extension, digits] : std::vector<std::pair<std::string, std::string>>{
           {"xz",
            "fd377a585a000004e6d6b4460200210116000000742fe5a301000b3e610a41434754544743410a00b7f4949a4c"
            "4754de0001240ca618d8d81fb6f37d010000000004595a"},
           {"bz2",
            "425a683931415926535966bbf09c0000014f00001000012880040020002000310c010c9e88eb1428baf8bb9229"
            "c2848335df84e0"},
           {"zst", "28b52ffd04586100003e610a41434754544743410a1f3a0259"}}) {
    CAPTURE(extension);
    const std::string bytes = from_hex(digits);
#ifdef HYPERLZ_HAS_LIBARCHIVE
    CHECK(items("a.fa." + extension, bytes + bytes, {.as_written = true}).sequences == texts{"ACGTTGCA", "ACGTTGCA"});
    CHECK(refuses("a.fa." + extension, bytes.substr(0, bytes.size() - 3), "damaged or cut short"));
    CHECK(refuses("a.fa." + extension, bytes + "x" + bytes.substr(1), "damaged or cut short"));
#else
    CHECK(refuses("a.fa." + extension, bytes, "has no libarchive"));
#endif
  }
  CHECK(refuses("a.fa.zip", "PK", "expand it first"));
}

TEST_CASE("a read that a signal interrupts goes on") {
  struct sigaction interrupt{};
  interrupt.sa_handler = [](int) {};
  REQUIRE(::sigaction(SIGUSR1, &interrupt, nullptr) == 0);
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const std::jthread writer{[&, reading = ::pthread_self()] {
    const detail::descriptor end{ends[1], "the pipe"};
    for (int round = 0; round < 20; ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      ::pthread_kill(reading, SIGUSR1);
    }
    end.write("late");
  }};
  CHECK(read("/dev/fd/" + std::to_string(ends[0])).sequences == texts{"late"});
  ::close(ends[0]);
}

TEST_CASE_FIXTURE(reader, "nucleotides are the same in any format and spelling") {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.fa", ">a\nAACGTG\n"},
           {"rna.mfa", ">a\naacgug\n"},
           {"aligned.afa", ">a\n-AAC--GTNNNNG.\n"},
           {"unnamed", ">a\r\nAAC\r\nGTG\r\n"},
           {"a.FQ", "@a lane 1\nAAC\nGTG\n+\n@II\n+II\n"},
           {"reads.txt", "@a\nAACGTG\n+a\nIIIIII\n"},
           {"a.gbk", "LOCUS       a  6 bp\nFEATURES\n     gene 1..6\nORIGIN\n        1 aacg tg\n//\n"},
           {"a.embl", "ID   a; SV 1\nSQ   Sequence 6 BP;\n     aacgtg     6\n//\n"},
       }) {
    CAPTURE(name);
    const dataset set = items(name, text);
    CHECK(set.sequences == texts{"AACGTGCACGTT"});
    CHECK(set.names == texts{"a"});
  }
  CHECK(
      items("g.fa", ">a\naac\n>b\nGN\n", {.fasta_by_file = true, .both_strands = true, .as_written = true}).sequences ==
      texts{"AACGNNCGTT"});
  CHECK(items("p.fa", ">p\nMELNNK\n").sequences == texts{"MELNNK"});
  CHECK(items("p.fa", ">p\nGATC\n", {}, items("q.fa", ">p\nMELNNK\n")).sequences == texts{"GATC"});
  const std::string reads = "@a\nAC\n+\nII\n";
  CHECK(items("b.fq", reads, {}, items("a.fq", reads, {.format = io::item_format::bytes})).sequences == texts{reads});
  CHECK(items("quote.txt", "> so she\nsaid it\n").sequences == texts{"> so she\nsaid it\n"});
  CHECK(refuses("p.faa", ">p\nMEL\n", "'E' is no nucleotide", {.both_strands = true}));
  CHECK(refuses("a.fq", "@a\nACGT\n+\nII", "a.fq:4: the last record is cut short"));
  CHECK(refuses("a.gb", "LOCUS a\nORIGIN\n 1 acgt\n", "cut short"));
  CHECK(refuses("a.bam", "", "convert it to FASTA"));
}

TEST_CASE_FIXTURE(reader, "records get names that tell them apart, and indexes beside them are skipped") {
  write("in/a.fa", ">Homo sapiens mitochondrion\nAC\n>Pan paniscus\nAG\n");
  write("in/b.fa", ">Homo erectus\nAT\n");
  write("in/a.fa.fai", "Homo\t2\t28\t2\t3\n");
  const dataset set = io::read_dataset(serial{}, path() / "in");
  CHECK(set.names == texts{"Homo sapiens", "Pan", "Homo erectus"});
  CHECK(has_note(set.notes, "a.fa.fai: skipped"));
  write("in/letter.txt", "three records");
  CHECK_THROWS_AS(io::read_dataset(serial{}, path() / "in"), input_error);
}

TEST_CASE_FIXTURE(reader, "an option that applies to no file is an error") {
  CHECK(refuses("a.txt", "text", "a.txt is read as bytes, to which --both-strands does not apply",
                {.both_strands = true}));
  CHECK(refuses("a.txt", "text", "--by-file", {.fasta_by_file = true}));
  CHECK(refuses("a.fa", ">a\nAC\n", "--columns", {.columns = {"1"}}));
  CHECK(refuses("a.ts", "@data\n1,2\n", "--label", {.label = "1"}));
  CHECK(refuses("a.csv", "1,2\n3,4\n", "--characters", {.characters = true}));
}

TEST_CASE_FIXTURE(reader, "texts are the same in lines and in a table") {
  const texts wanted{"goal, and what a goal", "\"bake\" it slowly", "they lost the match"};
  const std::string lines = "sport\t" + wanted[0] + "\nfood\t" + wanted[1] + "\nsport\t" + wanted[2] + "\n";
  const std::string quoted =
      "sport,\"goal, and what a goal\"\nfood,\"\"\"bake\"\" it slowly\"\nsport,they lost the match\n";
  for (const dataset& set : {items("a.tsv", lines), items("a.tsv", "Label\tText\n" + lines), items("a.csv", quoted),
                             items("a.txt", "label\ttext\n" + lines, {.format = io::item_format::labeled_lines}),
                             items("a.csv", "kind,words\n" + quoted, {.label = "kind", .columns = {"words"}})}) {
    CHECK(set.sequences == wanted);
    CHECK(set.labels == texts{"sport", "food", "sport"});
  }
  CHECK(items("a.tsv", "1\tthey lost the match\n0\tbake it slowly\n").labels == texts{"1", "0"});
  CHECK(has_note(items("a.tsv", lines + "Food\tfry it\n").notes, "'food' beside 'Food'"));
  CHECK(items("train.tsv", "\tsentence\tlabel\n0\tthey lost\t1\n1\tbake it\t0\n").labels == texts{"1", "0"});
  CHECK(refuses("a.txt", lines, "before its first tab", {.format = io::item_format::lines, .label = "2"}));
  CHECK(refuses("a.tsv", "to\tbe\n" + lines, "--header"));

  const dataset known = items("a.tsv", lines);
  const dataset fresh = items("new.txt", "salt\tand pepper\nfood\tsoup\nrice\n", {.label_is_optional = true}, known);
  CHECK(fresh.sequences == texts{"salt\tand pepper", "soup", "rice"});
  CHECK(items("new.txt", "?\tsoup\n?\trice\n", {.label_is_optional = true}, known).sequences == texts{"soup", "rice"});
}

TEST_CASE_FIXTURE(reader, "characters, and a line end that counts") {
  CHECK(characters_of("aé你😀", "text") == U"aé你😀");
  CHECK(refuses("a.txt", "caf\xE9s", "a.txt: byte 4 is not UTF-8", {.characters = true}));
  CHECK(has_note(items("a.txt", "0110\n").notes, "--format lines drops it"));
  CHECK(!has_note(items("a.txt", "01\n10\n").notes, "--format lines"));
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
