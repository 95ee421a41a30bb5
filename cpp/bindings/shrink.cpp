// Shrinking by area.
#include "core/shrink.hpp"

#include "bindings/common.hpp"

namespace lbpkit {
namespace {

// Shape (channels, rows, columns), with the level `white` brought to `new_white`.
py::array shrink(const py::array& image, bool colour, const Levels& levels, ptrdiff_t rows,
                 ptrdiff_t columns, uint16_t white, uint16_t new_white, int threads) {
  const Images images = view_pictures(image, colour);
  require(images.batch.empty(), "one image is shrunk at a time");
  require(rows > 0 && rows <= images.first.rows && columns > 0 && columns <= images.first.columns,
          "the new size must be between one pixel and the old size");
  require(images.bounds().area() < ptrdiff_t(1) << 36, "the image must be below 2^36 pixels");
  require(levels.top <= white && new_white >= 1 && white >= (levels.bytes == 1 ? 1 : 256),
          "white must be at least the highest level");
  py::array out(new_white > 255 ? py::dtype::of<uint16_t>() : py::dtype::of<uint8_t>(),
                std::vector<py::ssize_t>{colour ? 3 : 1, rows, columns});
  const ShrinkTarget target{static_cast<uint8_t*>(out.mutable_data()),
                            rows,
                            columns,
                            size_t(out.itemsize()),
                            white,
                            new_white};
  const py::gil_scoped_release no_gil;
  write_shrunk(images, levels, target, threads);
  return out;
}

}  // namespace

void register_shrink(py::module_& module) { module.def("shrink", shrink); }

}  // namespace lbpkit
