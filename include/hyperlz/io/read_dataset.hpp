#pragma once

#include <filesystem>
#include <hyperlz/core/dataset.hpp>
#include <hyperlz/core/executor.hpp>
#include <hyperlz/exec/executor_ref.hpp>
#include <hyperlz/io/read_options.hpp>
#include <hyperlz/io/sources.hpp>
#include <span>

namespace hyperlz {
namespace detail {

dataset read_files(const executor_ref& exec, std::span<const io::source> files, const io::read_options& options,
                   const dataset& earlier);

}  // namespace detail

namespace io {

/// Reads the files at once, and gives their items in order. An item with no label of its own takes its
/// subfolder's name or, where there are several files and some hold several items, its file's.
///
/// To compare the items with `earlier` ones, pass those: their format, channels and strands then hold here too.
template <executor Executor>
dataset read_dataset(Executor&& exec, std::span<const source> files, const read_options& options = {},
                     const dataset& earlier = {}) {
  return detail::read_files(detail::host_of(exec), files, options, earlier);
}

template <executor Executor>
dataset read_dataset(Executor&& exec, const std::filesystem::path& file_or_folder, const read_options& options = {},
                     const dataset& earlier = {}) {
  return read_dataset(exec, list_sources({&file_or_folder, 1}), options, earlier);
}

}  // namespace io
}  // namespace hyperlz

#ifndef HYPERLZ_COMPILED_IO
#include <hyperlz/io/detail/read_dataset_impl.hpp>
#endif
