// What every binding needs. Bindings check whatever memory safety rests on; the Python layer adds
// the messages that users see.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/images.hpp"

namespace py = pybind11;

namespace lbpkit {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// A contiguous, aligned array. An argument that is not one is copied.
constexpr int kAligned = py::detail::npy_api::NPY_ARRAY_ALIGNED_;
template <class T>
using Packed = py::array_t<T, py::array::c_style | kAligned>;

template <class T>
bool is_packed(const py::array& array) {
  return py::isinstance<Packed<T>>(array) && (array.flags() & kAligned);
}

// Views (..., H, W), or (..., H, W, channels).
Images view_images(const py::array& array, bool has_channels);

// The same, where the channels must be red, green and blue.
Images view_pictures(const py::array& array, bool colour);

void register_runtime(py::module_& module);
void register_texture(py::module_& module);
void register_arrow(py::module_& module);
void register_morphology(py::module_& module);
void register_circle(py::module_& module);
void register_crop(py::module_& module);
void register_distances(py::module_& module);
void register_pyramid(py::module_& module);
void register_shrink(py::module_& module);
void register_square(py::module_& module);

}  // namespace lbpkit
