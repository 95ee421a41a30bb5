#include "bindings/common.hpp"

namespace lbpkit {

static PixelType pixel_type(const py::dtype& dtype) {
  const char kind = dtype.kind();
  const py::ssize_t bytes = dtype.itemsize();
  const int size = bytes == 1 ? 0 : bytes == 2 ? 1 : bytes == 4 ? 2 : bytes == 8 ? 3 : -1;
  if (kind == 'b' && size == 0) return PixelType::boolean;
  if (kind == 'u' && size >= 0) return PixelType(int(PixelType::u8) + size);
  if (kind == 'i' && size >= 0) return PixelType(int(PixelType::i8) + size);
  if (kind == 'f' && size >= 1) return PixelType(int(PixelType::f16) + size - 1);
  throw py::type_error("pixels must be bool, integers, or floats of at most 64 bits");
}

Images view_images(const py::array& array, bool has_channels) {
  const py::ssize_t row_axis = array.ndim() - (has_channels ? 3 : 2);
  require(row_axis >= 0, "an image needs rows and columns");
  const py::ssize_t *shape = array.shape() + row_axis, *strides = array.strides() + row_axis;
  const py::dtype dtype = array.dtype();

  Images images;
  images.item_bytes = dtype.itemsize();
  images.first = {static_cast<const uint8_t*>(array.data()),
                  pixel_type(dtype),
                  dtype.byteorder() == '>',  // every supported CPU is little-endian
                  has_channels,
                  shape[0],
                  shape[1],
                  strides[0],
                  strides[1],
                  has_channels ? strides[2] : 0};
  for (py::ssize_t axis = 0; axis < row_axis; ++axis) {
    images.batch.push_back({array.shape(axis), array.strides(axis)});
  }
  return images;
}

Images view_pictures(const py::array& array, bool colour) {
  Images images = view_images(array, colour);
  require(!colour || array.shape(array.ndim() - 1) == 3, "a colour image needs three channels");
  return images;
}

}  // namespace lbpkit
