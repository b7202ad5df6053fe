#pragma once

#include <nanobind/nanobind.h>

// NumPy's own interface, for lists of many small arrays: it costs less for each than DLPack or a buffer does.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

namespace hyperlz::python {

/// Each file has its own table of NumPy's functions, which this fills.
static inline void import_numpy() {
  if (PyArray_ImportNumPyAPI() != 0) throw nanobind::python_error{};
}

/// Null if it is no NumPy array.
static inline PyArrayObject* as_array(nanobind::handle value) {
  import_numpy();
  return PyArray_Check(value.ptr()) ? reinterpret_cast<PyArrayObject*>(value.ptr()) : nullptr;
}

}  // namespace hyperlz::python
