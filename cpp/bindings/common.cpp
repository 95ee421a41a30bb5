#include "bindings/common.hpp"

namespace lbpkit {
namespace {

PixelType pixel_type(char kind, py::ssize_t bytes) {
  const int size = bytes == 1 ? 0 : bytes == 2 ? 1 : bytes == 4 ? 2 : bytes == 8 ? 3 : -1;
  if (kind == 'b' && size == 0) return PixelType::boolean;
  if (kind == 'u' && size >= 0) return PixelType(int(PixelType::u8) + size);
  if (kind == 'i' && size >= 0) return PixelType(int(PixelType::i8) + size);
  if (kind == 'f' && size >= 1) return PixelType(int(PixelType::f16) + size - 1);
  throw py::type_error("pixels must be bool, integers, or floats of at most 64 bits");
}

}  // namespace

Images view_images(const py::array& array, bool colour) {
  const py::ssize_t row_axis = array.ndim() - (colour ? 3 : 2);
  require(row_axis >= 0, "an image needs rows and columns");
  const py::ssize_t *shape = array.shape() + row_axis, *strides = array.strides() + row_axis;
  require(!colour || shape[2] == 3, "a colour image needs three channels");
  const py::dtype dtype = array.dtype();

  Images images;
  images.item_bytes = dtype.itemsize();
  images.first = {static_cast<const uint8_t*>(array.data()),
                  pixel_type(dtype.kind(), dtype.itemsize()),
                  dtype.byteorder() == '>',  // every supported CPU is little-endian
                  colour,
                  shape[0],
                  shape[1],
                  strides[0],
                  strides[1],
                  colour ? strides[2] : 0};
  for (py::ssize_t axis = 0; axis < row_axis; ++axis) {
    images.batch.push_back({array.shape(axis), array.strides(axis)});
  }
  return images;
}

}  // namespace lbpkit
