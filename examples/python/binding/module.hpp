#pragma once

#include <nanobind/nanobind.h>

// The parts of hyperlz._core, which src/hyperlz/_core.pyi describes.
namespace hyperlz::python {

void bind_lz(nanobind::module_& module);
void bind_clustering(nanobind::module_& module);
void bind_symbolizing(nanobind::module_& module);
void bind_reading(nanobind::module_& module);
void bind_learners(nanobind::module_& module);

}  // namespace hyperlz::python
