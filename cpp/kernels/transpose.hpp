// Transposes a block, so that column-major input is still read along its memory.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

// log2(N) perfect shuffles of its N rows transpose a square.
template <class T>
LBPKIT_INLINE void transpose_square(const uint8_t* from, ptrdiff_t from_stride, uint8_t* to,
                                    ptrdiff_t to_stride) {
  constexpr int kSide = 16 / sizeof(T);
  using Row = xsimd::make_sized_batch_t<T, kSide>;
  Row rows[kSide], shuffled[kSide];
  LBPKIT_UNROLL
  for (int i = 0; i < kSide; ++i) rows[i] = read<Row>(from + i * from_stride);
  LBPKIT_UNROLL
  for (int round = 1; round < kSide; round *= 2) {
    LBPKIT_UNROLL
    for (int i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = xsimd::zip_lo(rows[i], rows[i + kSide / 2]);
      shuffled[2 * i + 1] = xsimd::zip_hi(rows[i], rows[i + kSide / 2]);
    }
    LBPKIT_UNROLL
    for (int i = 0; i < kSide; ++i) rows[i] = shuffled[i];
  }
  LBPKIT_UNROLL
  for (int i = 0; i < kSide; ++i) memcpy(to + i * to_stride, &rows[i], 16);
}

inline void transpose(const Block& source, const Block& target, size_t item_bytes) {
  with_unsigned(item_bytes, [from = source, to = target](auto item) {
    constexpr ptrdiff_t kBytes = sizeof item, kSide = 16 / kBytes;
    const auto at = [](const Block& block, ptrdiff_t row, ptrdiff_t column) LBPKIT_LAMBDA {
      return block.data + row * block.row_stride + column * kBytes;
    };
    if (from.rows < kSide || from.columns < kSide) {
      for (ptrdiff_t y = 0; y < from.rows; ++y) {
        for (ptrdiff_t x = 0; x < from.columns; ++x) memcpy(at(to, x, y), at(from, y, x), kBytes);
      }
      return;
    }
    // The last square of each row and column overlaps the one before it.
    for (ptrdiff_t row = 0; row < from.rows; row += kSide) {
      for (ptrdiff_t column = 0; column < from.columns; column += kSide) {
        const ptrdiff_t y = smaller(row, from.rows - kSide);
        const ptrdiff_t x = smaller(column, from.columns - kSide);
        transpose_square<decltype(item)>(at(from, y, x), from.row_stride, at(to, x, y),
                                         to.row_stride);
      }
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
