// Views a Pillow image's memory through the Arrow C data interface. Copying it out instead would
// take longer than describing it.
#include <string_view>

#include "bindings/common.hpp"

namespace lbpkit {
namespace {

// The leading members of the interface's two structures, whose layout is fixed.
struct Schema {
  const char *format, *name, *metadata;
  int64_t flags, child_count;
  const Schema* const* children;
};

struct Values {
  int64_t length, null_count, offset, buffer_count, child_count;
  const void* const* buffers;
  const Values* const* children;
};

template <class Structure>
const Structure& opened(const py::capsule& capsule, const char* name) {
  const void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (!pointer) throw py::error_already_set();
  return *static_cast<const Structure*>(pointer);
}

// uint8 of shape (pixels, 4).
py::array view_quads(const py::capsule& schema_capsule, const py::capsule& values_capsule) {
  const auto& schema = opened<Schema>(schema_capsule, "arrow_schema");
  const auto& values = opened<Values>(values_capsule, "arrow_array");
  require(std::string_view(schema.format) == "+w:4" && schema.child_count == 1 &&
              std::string_view(schema.children[0]->format) == "C" && values.child_count == 1,
          "the array must hold lists of four bytes");
  const Values& bytes = *values.children[0];
  require(values.offset == 0 && bytes.offset == 0 && bytes.buffer_count == 2,
          "the array must be whole");
  return py::array_t<uint8_t>(std::vector<py::ssize_t>{py::ssize_t(bytes.length / 4), 4},
                              static_cast<const uint8_t*>(bytes.buffers[1]), values_capsule);
}

}  // namespace

void register_arrow(py::module_& module) { module.def("view_quads", view_quads); }

}  // namespace lbpkit
