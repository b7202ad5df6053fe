#pragma once

#include <hyperlz/io/detail/dataset_reader.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <span>

namespace hyperlz::detail {

HYPERLZ_IMPL dataset read_files(const executor_ref& exec, std::span<const io::source> files,
                                const io::read_options& options, const dataset& earlier) {
  return dataset_reader{exec, files, options, earlier.size() == 0 ? precedent{} : precedent{earlier}}.read();
}

}  // namespace hyperlz::detail
