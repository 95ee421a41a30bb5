// Instruction sets, threads and Ctrl-C.
#include "bindings/common.hpp"
#include "core/parallel.hpp"
#include "simd/dispatch.hpp"
#include "simd/table.hpp"

namespace lbpkit {

void register_runtime(py::module_& module) {
  module.attr("MAX_THREADS") = kMaxThreads;
  module.def("instruction_sets", instruction_sets);
  module.def("instruction_set", [] { return kernels().name; });
  module.def("use_instruction_set", use_instruction_set);
  module.def("default_threads", default_threads);
  module.def("has_openmp", has_openmp);
  set_interrupt_check([] {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
}

}  // namespace lbpkit
