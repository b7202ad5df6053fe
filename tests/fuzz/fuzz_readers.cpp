// A libFuzzer target for every reader. The first byte picks the reader and its options; docs/development.md has
// the command.

#include <hyperlz/io/partial_matrix.hpp>
#include <hyperlz/learn/model_file.hpp>

#include "fuzz/readers.hpp"
#include "support/scratch_folder.hpp"

namespace {

using namespace hyperlz;

/// The checksum is made right, or no change would get past it.
void read_model(const test::scratch_folder& folder, char version, std::string bytes) {
  bytes.insert(0, std::string{"HLZMODEL"} + version + std::string(3, '\0'));
  const std::uint32_t sum = io::checksum(bytes);
  const model loaded = load_model(folder.write("input", bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum)));
  const auto fill = [](const sequence_list&, const sequence_list*, const any_distance&, matrix_view<float> out) {
    std::fill_n(out.data(), out.rows() * out.columns(), 0.5F);
  };
  static_cast<void>(loaded.trained.explain({fill, {}}, loaded.trained.training, 2));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const test::scratch_folder folder;
  if (size == 0) return 0;
  const std::string bytes{data + 1, data + size};
  try {
    if (data[0] > 255 - model_kind.version) {
      read_model(folder, static_cast<char>(256 - data[0]), bytes);
    } else if (data[0] == 255 - model_kind.version) {
      folder.write("out.partial", std::string{"HLZPARTS\1\0\0\0\0\0\0\0\7\0\0\0\0\0\0\0", 24} + bytes);
      const io::partial_matrix<float> resumed{folder / "out", 7, 4, 4};
    } else {
      test::read_every_way(folder.write("input", bytes), data[0]);
    }
  } catch (const error&) {
    return 0;
  }
  return 0;
}
