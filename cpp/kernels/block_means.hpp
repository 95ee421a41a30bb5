// The square window itself: nine float32 planes, in the image's own units.
#pragma once

#include "kernels/sweep.hpp"

namespace lbpkit::LBPKIT_TARGET {

// The mean of the Rows x Columns block that starts at each position from `first` to `last`.
template <int Rows, int Columns, class Level>
void mean_plane(const Tile& tile, const MeanOptions& options, int plane, ptrdiff_t first,
                ptrdiff_t last) {
  const Level* __restrict levels = static_cast<const Level*>(tile.levels);
  float* __restrict means = scratch_plane<float>(tile, plane);
  const ptrdiff_t pitch = tile.pitch, end = tile.length + last;
  const double zero = options.zero, unit = options.unit;
  const auto write = [&](auto mean_of) LBPKIT_LAMBDA {
    for (ptrdiff_t i = first; i < end; ++i) {
      int sum = 0;
      for (int row = 0; row < Rows; ++row) {
        for (int column = 0; column < Columns; ++column) sum += levels[i + row * pitch + column];
      }
      means[i] = mean_of(sum);
    }
  };
  if (zero == 0 && unit == 1) return write([](int sum) { return float(sum) / (Rows * Columns); });
  // For sixths and ninths, this product is exact wherever the mean is a whole number.
  write([=](int sum) { return float(zero + sum * (1.0 / (Rows * Columns)) * unit); });
}

// Block 0 must come first for each tile: it leaves the means that the others are shifted from.
inline const float* block_means(const Tile& tile, const MeanOptions& options) {
  const int scale = options.scale, row = options.block / 3 - 1, column = options.block % 3 - 1;
  const ptrdiff_t pitch = tile.pitch, reach = scale / 2 * (pitch + 1);
  if (options.block == 0) {
    with_level(tile.level_bytes, [&](auto level) {
      using Level = decltype(level);
      mean_plane<1, 1, Level>(tile, options, 0, -pitch - 1, pitch + 1);
      if (scale == 5) mean_plane<2, 3, Level>(tile, options, 1, -reach, pitch);
      if (scale == 5) mean_plane<3, 2, Level>(tile, options, 2, -reach, 1 - pitch);
      if (scale == 7) mean_plane<3, 3, Level>(tile, options, 1, -reach, pitch + 1);
    });
  }
  const auto at = [&](int plane, ptrdiff_t top, ptrdiff_t left) {
    return scratch_plane<float>(tile, plane) + top * pitch + left;
  };
  return scale == 3 || (!row && !column) ? at(0, row, column)
         : scale == 7                    ? at(1, 2 * row - 1, 2 * column - 1)
         : row                           ? at(1, row < 0 ? -2 : 1, column - 1)
                                         : at(2, -1, column < 0 ? -2 : 1);
}

}  // namespace lbpkit::LBPKIT_TARGET
