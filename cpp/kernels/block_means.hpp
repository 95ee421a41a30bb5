// The square window itself: nine float32 values for each pixel, in the image's own units.
#pragma once

#include "kernels/sweep.hpp"

namespace lbpkit::LBPKIT_TARGET {

// The mean of the Rows x Columns block that starts at each position from `first` to `last`.
template <int Rows, int Columns, class Level>
const float* mean_plane(const Tile& tile, const MeanOptions& options, int plane, ptrdiff_t first,
                        ptrdiff_t last) {
  const Level* __restrict levels = static_cast<const Level*>(tile.levels);
  float* __restrict means = scratch_plane<float>(tile, plane);
  const ptrdiff_t pitch = tile.pitch;
  const double zero = options.zero, unit = options.unit;
  for (ptrdiff_t i = first; i < tile.length + last; ++i) {
    int sum = 0;
    for (int row = 0; row < Rows; ++row) {
      for (int column = 0; column < Columns; ++column) sum += levels[i + row * pitch + column];
    }
    means[i] = float(zero + sum / double(Rows * Columns) * unit);
  }
  return means;
}

inline void block_means(const Tile& tile, const MeanOptions& options, const Codes& out) {
  with_level(tile.level_bytes, [&](auto level) {
    using Level = decltype(level);
    const ptrdiff_t pitch = tile.pitch, reach = options.scale / 2 * (pitch + 1);
    const float* centre = mean_plane<1, 1, Level>(tile, options, 0, -pitch - 1, pitch + 1);
    // The blocks of the top and bottom rows, those of the middle row, and where each kind starts.
    const float *outer = centre, *sides = centre;
    ptrdiff_t north = -pitch, south = pitch, across = 1, west = -1, east = 1;
    if (options.scale == 5) {
      outer = mean_plane<2, 3, Level>(tile, options, 1, -reach, pitch) - 1;
      sides = mean_plane<3, 2, Level>(tile, options, 2, -reach, 1 - pitch) - pitch;
      north = -2 * pitch, west = -2;
    } else if (options.scale == 7) {
      outer = sides = mean_plane<3, 3, Level>(tile, options, 1, -reach, pitch + 1) - pitch - 1;
      north = -2 * pitch, south = 2 * pitch, across = 2, west = -2, east = 2;
    }
    const float* const blocks[9] = {outer + north - across, outer + north, outer + north + across,
                                    sides + west,           centre,        sides + east,
                                    outer + south - across, outer + south, outer + south + across};
    float* __restrict to = static_cast<float*>(out.values);
    for (ptrdiff_t i = 0; i < tile.length; ++i) {
      for (int block = 0; block < 9; ++block) to[9 * i + block] = blocks[block][i];
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
