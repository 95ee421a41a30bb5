// Raw circular LBP codes, left in the plane kRawCodes.
#pragma once

#include "kernels/circle_samples.hpp"

namespace lbpkit::LBPKIT_TARGET {

inline void circle_bits(const Tile& tile, const Circle& circle, size_t word_bytes) {
  const CircleSamples samples(tile, circle);
  uint16_t* const short_codes = circle_plane<uint16_t>(tile, kRawCodes);
  uint32_t* const long_codes = circle_plane<uint32_t>(tile, kRawCodes);
  const int count = circle.count;

  for (ptrdiff_t i = 0, length = tile.length; i < length; i += CircleSamples::kStep) {
    const Vec<int16_t> centre = samples.centre(i);
    const EvenAndOdd weighted = CircleSamples::weighted(centre);
    // Each bit is pushed as one less than it is, and the ones are added at the end.
    const auto bits = [&](int first, int end) LBPKIT_LAMBDA {
      Vec<int16_t> code(0);
      for (int k = end - 1; k >= first; --k) {
        if (samples.is_pixel(k)) {
          code = step_where<-1>(centre > samples.pixel(k, i), code + code);
        } else {
          const EvenAndOdd sample = samples.interpolated(k, i);
          const Vec<uint32_t> even = as<uint32_t>(sample.even - weighted.even),
                              odd = as<uint32_t>(sample.odd - weighted.odd);
          code = code + code + (as<int16_t>((even >> 16) | (odd & 0xFFFF0000u)) >> 15);
        }
      }
      return as<uint16_t>(code) + uint16_t((1 << larger(end - first, 0)) - 1);
    };
    const Vec<uint16_t> low = bits(0, smaller(count, 16));
    if (word_bytes == 2) {
      store(short_codes + i, low);
    } else {
      const auto [low0, low1] = xsimd::widen(low);
      const auto [high0, high1] = xsimd::widen(bits(16, count));
      store(long_codes + i, low0 | (high0 << 16));
      store(long_codes + i + kLanes<uint32_t>, low1 | (high1 << 16));
    }
  }
}

}  // namespace lbpkit::LBPKIT_TARGET
