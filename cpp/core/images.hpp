// A view of a batch of images with any strides.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/arguments.hpp"

namespace lbpkit {

struct Rect {
  ptrdiff_t top, left, rows, columns;

  ptrdiff_t bottom() const { return top + rows; }
  ptrdiff_t right() const { return left + columns; }
  ptrdiff_t area() const { return rows * columns; }

  Rect grown(ptrdiff_t by) const { return {top - by, left - by, rows + 2 * by, columns + 2 * by}; }

  Rect within(const Rect& other) const {
    const ptrdiff_t y = std::max(top, other.top), x = std::max(left, other.left);
    return {y, x, std::max<ptrdiff_t>(std::min(bottom(), other.bottom()) - y, 0),
            std::max<ptrdiff_t>(std::min(right(), other.right()) - x, 0)};
  }
};

struct Images {
  struct Axis {
    ptrdiff_t length, stride;
  };

  PixelRows first;  // the whole of the first image
  size_t item_bytes;
  std::vector<Axis> batch;

  size_t count() const {
    size_t product = 1;
    for (const Axis& axis : batch) product *= axis.length;
    return product;
  }

  Rect bounds() const { return {0, 0, first.rows, first.columns}; }

  PixelRows crop(size_t image, const Rect& rect) const {
    PixelRows pixels = first;
    for (auto axis = batch.rbegin(); axis != batch.rend(); ++axis) {
      pixels.data += ptrdiff_t(image % axis->length) * axis->stride;
      image /= axis->length;
    }
    pixels.data += rect.top * first.row_stride + rect.left * first.column_stride;
    pixels.rows = rect.rows;
    pixels.columns = rect.columns;
    return pixels;
  }

  // True where neighbours in a column are closer in memory than neighbours in a row.
  bool column_major() const {
    return first.row_stride != 0 && first.rows >= 16 &&
           std::abs(first.row_stride) < std::abs(first.column_stride);
  }
};

}  // namespace lbpkit
