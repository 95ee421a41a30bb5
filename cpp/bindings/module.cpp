#include "bindings/common.hpp"

PYBIND11_MODULE(_core, module) {
  module.doc() = "lbpkit's kernels. Private: use the functions of the lbpkit package.";
  lbpkit::register_runtime(module);
  lbpkit::register_texture(module);
  lbpkit::register_arrow(module);
  lbpkit::register_morphology(module);
  lbpkit::register_circle(module);
  lbpkit::register_crop(module);
  lbpkit::register_distances(module);
  lbpkit::register_pyramid(module);
  lbpkit::register_shrink(module);
  lbpkit::register_square(module);
}
