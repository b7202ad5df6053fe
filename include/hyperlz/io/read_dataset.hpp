#pragma once

#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/io/detail/dataset_reader.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/io/sources.hpp>
#include <span>

namespace hyperlz::io {

/// Reads the files at once, and gives their items in order. An item with no label of its own takes its
/// subfolder's name or, where there are several files and some hold several items, its file's.
///
/// To compare the items with `earlier` ones, pass those: their format, channels and strands then hold here too.
template <executor Executor>
dataset read_dataset(Executor&& exec, std::span<const source> files, const read_options& options = {},
                     const dataset& earlier = {}) {
  const executor_ref host{exec};
  return detail::dataset_reader{host, files, options,
                                earlier.size() == 0 ? detail::precedent{} : detail::precedent{earlier}}
      .read();
}

template <executor Executor>
dataset read_dataset(Executor&& exec, const std::filesystem::path& file_or_folder, const read_options& options = {},
                     const dataset& earlier = {}) {
  return read_dataset(exec, list_sources({&file_or_folder, 1}), options, earlier);
}

}  // namespace hyperlz::io
