#pragma once

#include <hyperlz/core/dataset.hpp>
#include <hyperlz/io/read_options.hpp>

#include "call.hpp"

// Datasets between the library and Python, where they are the `Cases` of src/hyperlz/_cases.py.
namespace hyperlz::python {

/// Copies the items.
dataset dataset_from(nb::handle cases);

/// `options`, but for what `given` names.
io::read_options read_options_from(nb::handle given, io::read_options options = {});

/// Reads files whose items are to be compared with the `earlier` ones, if there are any.
nb::dict read_files(const call_options& options, nb::handle paths, const io::read_options& reading,
                    std::shared_ptr<const dataset> earlier);

}  // namespace hyperlz::python
