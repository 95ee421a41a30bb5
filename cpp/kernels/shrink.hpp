// Shrinks an image by area: each new pixel is the exact mean of what it covers, rounded once.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

inline void add_weighted_row(const void* row, size_t level_bytes, ptrdiff_t columns, double weight,
                             bool first, double* __restrict sums) {
  with_level(level_bytes, [=](auto level) {
    const auto* __restrict levels = static_cast<const decltype(level)*>(row);
    for (ptrdiff_t x = 0; x < columns; ++x) {
      sums[x] = (first ? 0.0 : sums[x]) + double(int32_t(levels[x])) * weight;
    }
  });
}

// On a line of columns * new_columns units, an old pixel is new_columns long and a new one columns
// long, so that every overlap is a whole number. Overwrites `sums`.
inline void shrink_row(double* sums, const ShrinkOptions& options, void* out) {
  const ptrdiff_t columns = options.columns, new_columns = options.new_columns;
  double gain = options.gain;
  if (columns == new_columns) {
    gain *= double(columns);
  } else if (columns == 2 * new_columns) {
    gain *= double(new_columns);
    for (ptrdiff_t x = 0; x < new_columns; ++x) sums[x] = sums[2 * x] + sums[2 * x + 1];
  } else {
    ptrdiff_t x = 0, used = 0;  // of old pixel x
    for (ptrdiff_t to = 0; to < new_columns; ++to) {
      ptrdiff_t wanted = columns - (new_columns - used);
      double sum = sums[x++] * double(new_columns - used);
      for (; wanted >= new_columns; wanted -= new_columns) sum += sums[x++] * double(new_columns);
      used = wanted;
      sums[to] = used ? sum + sums[x] * double(used) : sum;
    }
  }
  with_level(options.new_level_bytes, [=, divisor = options.divisor](auto level) {
    auto* __restrict to = static_cast<decltype(level)*>(out);
    for (ptrdiff_t x = 0; x < new_columns; ++x) {
      to[x] = decltype(level)(int32_t(sums[x] * gain / divisor + 0.5));
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
