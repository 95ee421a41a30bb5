#include "core/levels.hpp"

#include "simd/table.hpp"

namespace lbpkit {

void load_levels(const Images& images, size_t image, const Rect& rect, int channel,
                 const Levels& levels, const LevelRows& to, uint8_t* spare) {
  PixelRows pixels = images.crop(image, rect);
  if (channel != kGrey) {
    pixels.data += channel * pixels.channel_stride;
    pixels.colour = false;
  }
  const bool turned = spare && images.column_major();
  if (turned) {
    std::swap(pixels.rows, pixels.columns);
    std::swap(pixels.row_stride, pixels.column_stride);
  }
  const LevelRows first = turned ? LevelRows{spare, pixels.columns * ptrdiff_t(levels.bytes)} : to;
  if (!kernels().load_levels(pixels, levels, first)) throw ValueOutOfRange();
  if (!turned) return;
  kernels().transpose({spare, pixels.rows, pixels.columns, first.row_stride},
                      {to.data, rect.rows, rect.columns, to.row_stride}, levels.bytes);
}

}  // namespace lbpkit
