// Reads a row of any stride and byte order.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

constexpr ptrdiff_t kChunk = 512;  // values gathered at a time

// Returns `count` values as a contiguous native run, copied into `spare` if they are not one.
template <size_t Bytes>
LBPKIT_INLINE const uint8_t* contiguous(const uint8_t* from, ptrdiff_t stride, ptrdiff_t count,
                                        bool byte_swapped, uint8_t* __restrict spare) {
  const auto gather = [&](auto step, auto swap) LBPKIT_LAMBDA {
    for (ptrdiff_t i = 0; i < count; ++i) {
      if constexpr (swap) {
        for (size_t byte = 0; byte < Bytes; ++byte) {
          spare[i * Bytes + byte] = from[i * step + ptrdiff_t(Bytes - 1 - byte)];
        }
      } else {
        memcpy(spare + i * Bytes, from + i * step, Bytes);
      }
    }
  };
  // A constant step lets the compiler vectorise the usual cases.
  constexpr int kItem = Bytes;
  if (byte_swapped) {
    stride == kItem ? gather(Constant<kItem>{}, Constant<1>{}) : gather(stride, Constant<1>{});
  } else if (stride == kItem) {
    return from;
  } else if (stride == -kItem || stride == 2 * kItem || stride == 3 * kItem ||
             stride == 4 * kItem) {
    with_constant<-kItem, 2 * kItem, 3 * kItem, 4 * kItem>(
        int(stride), [&](auto step) LBPKIT_LAMBDA { gather(step, Constant<0>{}); });
  } else {
    gather(stride, Constant<0>{});
  }
  return spare;
}

}  // namespace lbpkit::LBPKIT_TARGET
