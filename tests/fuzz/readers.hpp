#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <hyperlz/exec/serial.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/io/read_points.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <string>
#include <vector>

namespace hyperlz::test {

inline std::vector<std::string> fuzz_seeds() {
  return {
      "Title\nt,x,y,class\n0,1.5,2,a\n1,?,4,\"b\"\n2,5,6,a\n",
      "1,5;2\n3;4,25\n",
      "id\tlabel\ttext\n1\ta\t\"x\ny\"\n#2\tb\tz\nTotal\t3\t\n",
      "@r\nACGT\n+\nIIII\n",
      "LOCUS a\nORIGIN\n 1 acgt\n//\n",
      ">a b\nACGT\n;c\n>d\nnn\n",
      "@timeStamps true\n@classLabel true a\n@data\n(0,1),(1,?):(0,2),(1,3):a\n",
      "@classLabel true a\n@data\n1,2:3,?:a\n",
      "@attribute s relational\n@attribute x numeric\n@attribute y numeric\n@attribute c {a}\n@data\n'1,2\\n3,4','a'\n",
      "DIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 1e1 3\nEOF\n",
      io::npy_preamble<std::uint8_t>("2, 3") + "abcdef"};
}

/// Reads a file in every format, with options picked by the bits of `flags`. Returns how many refused it.
/// What is accepted must be whole and finite.
inline std::size_t read_every_way(const std::filesystem::path& path, std::uint8_t flags) {
  const auto has = [&](int bit) { return (flags >> bit & 1) != 0; };
  io::read_options options{.label = has(0) ? "last" : "",
                           .window = has(1) ? 2U : 0U,
                           .keep_remainder = has(2),
                           .missing = has(3) ? io::missing_rule::drop : io::missing_rule::interpolate,
                           .as_written = has(4)};
  if (has(5)) options.columns = {"1-2"};
  if (has(7)) options.has_header = has(0);
  std::size_t refused = 0;
  for (auto format = static_cast<int>(io::item_format::lines); format <= static_cast<int>(io::item_format::genbank);
       ++format) {
    options.format = static_cast<io::item_format>(format);
    options.label_is_optional = false;
    try {
      if (has(6) && options.format >= io::item_format::table) io::read_points(path, options);
      const dataset items = io::read_dataset(serial{}, path, options);
      if (items.labels.size() != items.size() || items.sequences.size() + items.signals.size() != items.size())
        std::abort();
      options.label_is_optional = true;
      if (io::read_dataset(serial{}, path, options, items).has_series() != items.has_series()) std::abort();
      for (const shared_series& signal : items.signals) {
        if (!std::ranges::all_of(signal.values(), [](double value) { return std::isfinite(value); })) std::abort();
      }
    } catch (const error&) {
      ++refused;
    }
  }
  return refused;
}

}  // namespace hyperlz::test
