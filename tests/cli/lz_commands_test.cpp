#include <doctest/doctest.h>

#include "command.hpp"

using namespace hyperlz::test;

TEST_CASE("hyperlz complexity") {
  const scratch_folder folder;
  folder.write("in.fa", ">x\nabab\n>empty\n");
  const outcome result = run_hyperlz(folder, "complexity in.fa --threads 1");
  CHECK(result.out == "name,length,complexity,normalized\nx,4,3,1.5\nempty,0,0,0\n");
  CHECK(result.err == "in.fa: read as fasta\nin.fa: the letters as they stand\n2 items, 4 symbols; on 1 CPU thread\n");
  CHECK(run_hyperlz(folder, "complexity - -q <in.fa").out == result.out);
}

TEST_CASE("hyperlz matrix") {
  const scratch_folder folder;
  folder.write("in/a", "a");
  folder.write("in/b", "ab");
  for (const std::string searcher : {"automatic", "automaton", "suffix-array", "scan"}) {
    CHECK(run_hyperlz(folder, "matrix in --searcher " + searcher).out == "name,a,b\na,1,0.5\nb,1,0.5\n");
  }
  CHECK(run_hyperlz(folder, "matrix in --counts").out == "name,a,b\na,2,2\nb,3,3\n");
  CHECK(run_hyperlz(folder, "matrix in --against in/b --distance lzd-symmetric").out == "name,in/b\na,0.75\nb,0.5\n");

  CHECK(run_hyperlz(folder, "matrix in -o d.TSV").out.empty());
  CHECK(folder.read("d.TSV") == "name\ta\tb\na\t1\t0.5\nb\t1\t0.5\n");
  run_hyperlz(folder, "matrix in -o d.npy");
  CHECK(folder.read("d.npy").size() == 128 + 4 * sizeof(double));
  run_hyperlz(folder, "matrix in -o d.npy --float32");
  CHECK(folder.read("d.npy").size() == 128 + 4 * sizeof(float));
}

TEST_CASE("hyperlz complexity of a series, by channel and sliding window") {
  const scratch_folder folder;
  folder.write("eeg.csv", "time,Fz,Cz\n0,1,5\n1,9,6\n2,1,7\n3,9,8\n4,1,9\n5,9,9\n6,1,9\n");
  CHECK(run_hyperlz(folder, "complexity eeg.csv --window 4 --step 2 --symbols median").out ==
        "name,length,complexity,normalized\neeg.csv:0:Fz,4,3,1.5\neeg.csv:0:Cz,4,3,1.5\neeg.csv:2:Fz,4,3,1.5\neeg.csv:"
        "2:Cz,4,3,1.5\n");
  CHECK(run_hyperlz(folder, "complexity eeg.csv --window 4 --preset paper").out.find("eeg.csv:4,8,") !=
        std::string::npos);
}

TEST_CASE("hyperlz neighbors and tree") {
  const scratch_folder folder;
  folder.write("in.fa", ">a\nACGTTGCAAC\n>b\nACGTTGCAAG\n>c(1)\nTTTATTCTTT\n");
  const std::string nearest = run_hyperlz(folder, "neighbors in.fa -k 1").out;
  CHECK(nearest.starts_with("name,rank,neighbor,distance\na,1,b,"));
  CHECK(nearest.find("\nb,1,a,") != std::string::npos);
  CHECK(run_hyperlz(folder, "neighbors in.fa -k 3").says("cannot find 3 neighbors among 2"));
  const std::string newick = run_hyperlz(folder, "tree in.fa --plot t.svg").out;
  CHECK(newick.starts_with("(a:"));
  CHECK(newick.find(",'c(1)':") != std::string::npos);
  CHECK(folder.read("t.svg").find(">c(1)</text>") != std::string::npos);
  CHECK(run_hyperlz(folder, "matrix in.fa -o m.phy --distance lzd").says("symmetric"));
}

TEST_CASE("a genome is near its reverse complement, but counts are of the letters as they stand") {
  const scratch_folder folder;
  folder.write("in.fa", ">a\nAACACCAAACCCACAA\n>reverse\nTTGTGGGTTTGGTGTT\n>other\nAACACCATAGCTACAA\n");
  CHECK(run_hyperlz(folder, "neighbors in.fa -k 1").out.contains("\na,1,reverse,"));
  CHECK(run_hyperlz(folder, "neighbors in.fa -k 1 --as-written").out.contains("\na,1,other,"));
  CHECK(run_hyperlz(folder, "complexity in.fa").out.contains("\na,16,"));
  CHECK(run_hyperlz(folder, "complexity in.fa --both-strands").out.contains("\na,32,"));
  CHECK(run_hyperlz(folder, "matrix in.fa --counts").out ==
        run_hyperlz(folder, "matrix in.fa --counts --as-written").out);
}

TEST_CASE("characters count as one symbol each") {
  const scratch_folder folder;
  folder.write("a/in.txt", "éèéè\n😀好😀好世界世界\n");
  folder.write("b/in.txt", "abab\ncdcdefef\n");
  for (const std::string command : {"complexity", "matrix"})
    CHECK(run_hyperlz(folder, command + " a --format lines --characters").out ==
          run_hyperlz(folder, command + " b --format lines").out);
}

TEST_CASE("the normalized complexity of a series has the scheme's base, in batches too") {
  const scratch_folder folder;
  std::string text = "x\n";
  for (int row = 0; row < 3000; ++row) text += std::to_string(row < 16 ? row % 2 : row * row % 97) + "\n";
  folder.write("s.csv", text);
  CHECK(run_hyperlz(folder, "complexity s.csv --window 16 --bins 256").out.contains("\ns.csv:0,16,3,0.09375\n"));
  const std::string sliding = "complexity s.csv --window 500 --step 1";
  CHECK((run_hyperlz(folder, sliding + " --memory 2M").out == run_hyperlz(folder, sliding).out));
  CHECK(run_hyperlz(folder, "neighbors s.csv --window 500 --step 1 -k 1 --memory 2M").says("their symbols need"));
}

TEST_CASE("a tree that cannot be meant is refused") {
  const scratch_folder folder;
  folder.write("list.txt", "a.fa\nb.fa\n");
  CHECK(run_hyperlz(folder, "tree list.txt").says("a tree needs several"));
  for (const std::string file : {"a", "b", "c"}) {
    folder.write("same/" + file + ".fa", ">consensus\nACGT\n");
    folder.write("assemblies/" + file + ".fa", ">" + file + "1\nACGTACGGTA\n>" + file + "2\nACG\n");
  }
  for (const std::string input : {"same", "assemblies"}) {
    CHECK(run_hyperlz(folder, "tree " + input).says("--by-file"));
    CHECK(run_hyperlz(folder, "tree --by-file " + input).out.starts_with("(a.fa:"));
  }
}

TEST_CASE("a failed run says why and leaves earlier output intact") {
  const scratch_folder folder;
  folder.write("good", "abc");
  folder.write("bad.fa", "oops\n");
  folder.write("out.csv", "earlier");
  const auto fails = [&](const std::string& arguments, const std::string& words) {
    const outcome result = run_hyperlz(folder, "matrix " + arguments, "CUDA_VISIBLE_DEVICES=");
    INFO(arguments, ": ", result.err);
    CHECK(result.status != 0);
    CHECK(result.says(words));
    CHECK(folder.read("out.csv") == "earlier");
  };
  fails("good bad.fa -o out.csv", "bad.fa:1: ");
  fails("good missing -o out.csv", "missing: cannot read");
  fails("good out.csv -o out.csv", "is one of the inputs");
  fails("- -o out.csv <out.csv", "is one of the inputs");
  fails("good -o out.csv --symbols median", "--symbols does not apply to good");
  fails("good -o out.csv --as-written", "--as-written does not apply");
  fails("good -o out.csv --order 4", "--order does not apply");
  fails("good -o out.csv --class-column", "--class-column does not apply");
  fails("good -o out.xlsx", "must be one of .csv");
  fails("good -o nowhere/out.csv", "nowhere/out.csv: cannot write");
  fails("good -o out.csv --device gpu", "GPU");
  fails("good -o out.csv --device 0,x", "--device takes");
  fails("good -o out.csv --distance euclid", "euclid");
}

TEST_CASE("hyperlz pairs and dedupe") {
  const scratch_folder folder;
  const std::string cat = "the cat sat on a mat";
  const std::string hat = "the cat sat on a hat";
  folder.write("t.txt", cat + "\n\n0123456789\n" + hat + "\r\n" + cat + "\n");
  const outcome pairs = run_hyperlz(folder, "pairs t.txt --format lines --within 0");
  CHECK(pairs.out.starts_with("first,second,distance\nt.txt:1,t.txt:5,"));
  CHECK(pairs.says("found 1 pair"));
  CHECK(run_hyperlz(folder, "pairs t.txt --against t.txt --format lines --within 0.2").says("found 10 pairs"));
  CHECK(
      run_hyperlz(folder, "pairs t.txt --format lines --within 0.2 --distance cosine").says("all pairs are measured"));
  CHECK(run_hyperlz(folder, "dedupe t.txt --format lines --within 0.2").out ==
        "name,representative\nt.txt:1,t.txt:1\nt.txt:3,t.txt:3\nt.txt:4,t.txt:1\nt.txt:5,t.txt:1\n");
  CHECK(run_hyperlz(folder, "dedupe t.txt --format lines --within 0.2 --kept t.txt").status == 1);

  const auto kept = [&](const std::string& name, const std::string& contents, const std::string& more = "") {
    folder.write(name, contents);
    REQUIRE(run_hyperlz(folder, "dedupe " + name + " --within 0.2 --kept kept.out " + more).status == 0);
    return folder.read("kept.out");
  };
  CHECK(kept("t.txt", cat + "\n\n0123456789\n" + hat + "\n", "--format lines") == cat + "\n\n0123456789\n");
  CHECK(kept("t.csv", "stars,text\n1,\"a cat,\nand a mat\"\n2,\"a cat,\nand a mat\"\n3,no more\n", "--columns text") ==
        "stars,text\n1,\"a cat,\nand a mat\"\n3,no more\n");
  CHECK(kept("t.fa", ">a x\nMKVL\nAAGW\n>b\nMKVLAAGW\n>c\nPQRSTHDE\n") == ">a x\nMKVL\nAAGW\n>c\nPQRSTHDE\n");
  CHECK(kept("t.fq", "@a\nACGT\n+\n@III\n@b\nACGT\n+\nIIII\n") == "@a\nACGT\n+\n@III\n");
#ifdef HYPERLZ_HAS_SIMDJSON
  CHECK(kept("t.jsonl",
             R"({"id": 1, "body": "caf\u00e9 noir"})"
             "\n"
             R"({"body":"café noir","id":2})"
             "\n",
             "--field body") == R"({"id": 1, "body": "caf\u00e9 noir"})"
                                "\n");
  CHECK(run_hyperlz(folder, "dedupe t.jsonl --within 0").says("t.jsonl:1: there is no string in a field"));
  folder.write("t.jsonl", "{\"text\": \"a\"}\n{\"text\": \"b\"\n");
  CHECK(run_hyperlz(folder, "dedupe t.jsonl --within 0").says("t.jsonl:2: the line is not one JSON object"));
#endif

  folder.write("docs/a", cat);
  folder.write("docs/more/b", hat);
  folder.write("docs/more/c", "0123456789");
  CHECK(run_hyperlz(folder, "dedupe docs --within 0.2 --kept fewer").says("kept 2 of 3 items"));
  CHECK(folder.read("fewer/more/c") == "0123456789");
  CHECK(!exists(folder / "fewer/more/b"));
  CHECK(run_hyperlz(folder, "dedupe docs --within 0.2 --kept fewer").status == 1);
}
