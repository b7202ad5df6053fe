#pragma once

#include <filesystem>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/embedder.hpp>
#include <optional>
#include <string>

namespace hyperlz {

inline constexpr io::archive_kind model_kind{"HLZMODEL", 3, "model"};
/// It is made of a model's parts, so it shares their version.
inline constexpr io::archive_kind embedder_kind{"HLZEMBED", model_kind.version, "embedder"};

/// All that labelling new files needs: the classifier, and how its training files were read.
struct model {
  classifier trained;
  io::read_options reading;
  std::string label_type{};  ///< NumPy's name for the labels' type, if they were not text

  /// For `io::read_dataset`, with `trained.training` as the earlier items.
  [[nodiscard]] io::read_options reading_for_new_files() const { return io::for_new_files(reading, trained.training); }
};

/// The file holds the training items, so it is no more readable than their files were.
void save_model(const std::filesystem::path& path, const model& saved);

/// A model that was trained with a distance of your own needs it again, as `own`.
/// Throws `input_error` for a file that is damaged, newer than this library, no model, or of another distance.
model load_model(const std::filesystem::path& path, const std::optional<any_distance>& own = std::nullopt);

// The same in memory. The bytes of a model are those of its file.

std::string to_bytes(const model& saved);
std::string to_bytes(const embedder& saved);
model model_from_bytes(std::string bytes, const std::optional<any_distance>& own = std::nullopt);
embedder embedder_from_bytes(std::string bytes, const std::optional<any_distance>& own = std::nullopt);

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/model_file_impl.hpp>
#endif
