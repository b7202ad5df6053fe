#include "module.hpp"

#include <nanobind/stl/vector.h>

#include <exception>
#include <hyperlz/exec/available_threads.hpp>

#include "call.hpp"
#include "convert.hpp"

namespace hyperlz::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](PyObject* type, const error& failure) { PyErr_SetObject(type, to_text(failure.what()).ptr()); };
  try {
    std::rethrow_exception(thrown);
  } catch (const io_error& failure) {
    raise(PyExc_OSError, failure);
  } catch (const device_error& failure) {
    raise(failure.is_out_of_memory ? PyExc_MemoryError : PyExc_RuntimeError, failure);
  } catch (const error& failure) {
    raise(PyExc_ValueError, failure);
  }
}

void bind_calls(nb::module_& module) {
  nb::class_<call_options>(module, "CallOptions")
      .def(
          "__init__",
          [](call_options* self, std::vector<int> gpus, bool is_automatic, std::size_t threads, nb::object on_progress,
             bool gets_signals) {
            new (self) call_options{{std::move(gpus), is_automatic, threads}, std::move(on_progress), gets_signals};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("available_threads", [] { return available_threads(); });
  module.def("count_gpus", count_gpus, nb::call_guard<nb::gil_scoped_release>());
  module.def("release_executors", release_executors, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace
}  // namespace hyperlz::python

NB_MODULE(_core, module) {  // NOLINT: nanobind's macro
  using namespace hyperlz::python;
  // A job that is left running at exit still holds its inputs.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = HYPERLZ_VERSION;
  bind_calls(module);
  bind_lz(module);
  bind_clustering(module);
  bind_symbolizing(module);
  bind_reading(module);
  bind_learners(module);
}
