#pragma once

#include <filesystem>
#include <hyperlz/io/archive.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <optional>

namespace hyperlz {

inline constexpr io::archive_kind model_kind{"HLZMODEL", 3, "model"};

/// All that labelling new files needs: the classifier, and how its training files were read.
struct model {
  classifier trained;
  io::read_options reading;

  /// For `io::read_dataset`, with `trained.training` as the earlier items. New files need no labels.
  [[nodiscard]] io::read_options reading_for_new_files() const {
    io::read_options options = reading;
    options.label_is_optional = true;
    options.label_file = options.group_file = "";
    // Names find the channels wherever they stand.
    if (!trained.training.channels.empty()) options.columns.clear();
    return options;
  }
};

/// The file holds the training items, so it is no more readable than their files were.
void save_model(const std::filesystem::path& path, const model& saved);

/// A model that was trained with a distance of your own needs it again, as `own`.
/// Throws `input_error` for a file that is damaged, newer than this library, no model, or of another distance.
model load_model(const std::filesystem::path& path, const std::optional<any_distance>& own = std::nullopt);

}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_LEARN
#include <hyperlz/learn/detail/model_file_impl.hpp>
#endif
