// Copies rows that are too short to be worth a call of memcpy each.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

constexpr ptrdiff_t kShortRowBytes = 128;

// Rows under kShortRowBytes, each as two moves that overlap.
template <class From, class To>
LBPKIT_INLINE void copy_short_rows(ptrdiff_t rows, ptrdiff_t bytes, From from, To to) {
  int size = 1;
  while (2 * size <= bytes) size *= 2;
  with_constant<1, 2, 4, 8, 16, 32, 64>(size, [=](auto move) LBPKIT_LAMBDA {
    for (ptrdiff_t y = 0; y < rows; ++y) {
      const uint8_t* source = from(y);
      uint8_t* target = to(y);
      memcpy(target, source, move);
      memcpy(target + bytes - move, source + bytes - move, move);
    }
  });
}

inline void copy_block(const Block& source, const Block& target, size_t item_bytes) {
  const auto from = [source](ptrdiff_t y) { return source.data + y * source.row_stride; };
  const auto to = [target](ptrdiff_t y) { return target.data + y * target.row_stride; };
  const ptrdiff_t rows = source.rows, bytes = source.columns * item_bytes;
  if (bytes > 0 && bytes < kShortRowBytes) return copy_short_rows(rows, bytes, from, to);
  for (ptrdiff_t y = 0; y < rows; ++y) memcpy(to(y), from(y), bytes);
}

}  // namespace lbpkit::LBPKIT_TARGET
