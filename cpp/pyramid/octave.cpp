#include "pyramid/octave.hpp"

#include "core/levels.hpp"
#include "core/parallel.hpp"
#include "core/workspace.hpp"
#include "simd/table.hpp"

namespace lbpkit {

void Octave::load(const Images& image, const Levels& levels, int white, int threads) const {
  const int channels = image.first.colour ? kChannels : 1;
  const float gain = float(kPyramidWhite) / float(white);
  // A turned image, such as an upright photograph, is read in squares that stay in cache.
  const ptrdiff_t height = image.column_major() ? 64 : band_rows(),
                  width = image.column_major() ? 64 : columns, across = ceil_divide(columns, width);
  parallel_for(ceil_divide(rows, height) * across, threads, [&](size_t index) {
    const Rect rect =
        Rect{ptrdiff_t(index) / across * height, ptrdiff_t(index) % across * width, height, width}
            .within(image.bounds());
    const ptrdiff_t stride = rect.columns * levels.bytes;
    const Workspace<Octave> memory(2 * rect.rows * stride);
    for (int channel = 0; channel < channels; ++channel) {
      load_levels(image, 0, rect, channel, levels, {memory.data(), stride},
                  memory.data() + rect.rows * stride);
      for (ptrdiff_t y = 0; y < rect.rows; ++y) {
        kernels().pyramid_values(memory.data() + y * stride, levels.bytes, rect.columns, gain,
                                 row(channel, 0, rect.top + y) + rect.left);
      }
    }
    for (ptrdiff_t y = rect.top; channels > 1 && y < rect.bottom(); ++y) {
      kernels().opponent_colours(row(0, 0, y) + rect.left, row(1, 0, y) + rect.left,
                                 row(2, 0, y) + rect.left, rect.columns);
    }
  });
  for (int channel = 0; channel < channels; ++channel) pad(channel, 0);
}

void Octave::halve(const Octave& larger, int channel, int from_ring, int threads) const {
  parallel_for(bands(), threads, [&](size_t index) {
    for (ptrdiff_t y = band(index).top, end = band(index).bottom(); y < end; ++y) {
      kernels().halve_row({larger.row(channel, from_ring, 2 * y), larger.pitch, columns},
                          larger.rows % 2, larger.columns % 2, row(channel, 0, y));
    }
  });
  pad(channel, 0);
}

void Octave::fill(int channel, uint16_t value) const {
  for (int ring = 0; ring < kRings; ++ring) {
    std::fill_n(row(channel, ring, -kPad) - kPad, (rows + 2 * kPad) * pitch, value);
  }
}

// In one run, since a kernel's last vector would spill into another thread's band.
void Octave::smooth(int channel, int ring) const {
  kernels().smooth(run(channel, ring - 1, {0, 0, rows, columns}), ring, row(channel, ring, 0));
  pad(channel, ring);
}

void Octave::pad(int channel, int ring) const {
  uint16_t* const first = row(channel, ring, 0);
  for (uint16_t* line = first; line < first + rows * pitch; line += pitch) {
    std::fill_n(line - kPad, kPad, line[0]);
    std::fill_n(line + columns, kPad, line[columns - 1]);
  }
  for (ptrdiff_t y = 1; y <= kPad; ++y) {
    std::copy_n(first - kPad, pitch, first - kPad - y * pitch);
    std::copy_n(first - kPad + (rows - 1) * pitch, pitch, first - kPad + (rows - 1 + y) * pitch);
  }
}

}  // namespace lbpkit
