// Counts the levels above a threshold, by row and by column.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Adds to `by_column`, and overwrites `by_row`.
inline void count_above(const Block& block, size_t level_bytes, int threshold,
                        uint32_t* __restrict by_row, uint32_t* __restrict by_column) {
  with_level(level_bytes, [=](auto level) {
    const auto bar = decltype(level)(threshold);
    for (ptrdiff_t y = 0; y < block.rows; ++y) {
      const auto* __restrict levels =
          reinterpret_cast<decltype(level)*>(block.data + y * block.row_stride);
      uint32_t count = 0;
      for (ptrdiff_t x = 0; x < block.columns; ++x) {
        const uint32_t above = levels[x] > bar;
        count += above;
        by_column[x] += above;
      }
      by_row[y] = count;
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
