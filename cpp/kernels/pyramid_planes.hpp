// Makes the pyramid's planes. Each value is rounded once, so that a quarter turn changes none.
#pragma once

#include "kernels/pyramid_arguments.hpp"
#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

inline void pyramid_values(const void* row, size_t level_bytes, ptrdiff_t count, float gain,
                           uint16_t* __restrict out) {
  with_level(level_bytes, [=](auto level) {
    const auto* __restrict levels = static_cast<const decltype(level)*>(row);
    for (ptrdiff_t i = 0; i < count; ++i) out[i] = uint16_t(int32_t(levels[i] * gain + 0.5f));
  });
}

// Red, green and blue become grey, red less green, and yellow less blue.
inline void opponent_colours(uint16_t* __restrict first, uint16_t* __restrict second,
                             uint16_t* __restrict third, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    const uint16_t red = first[i], green = second[i], blue = third[i];
    first[i] = uint16_t(red + 2 * green + blue) >> 2;
    second[i] = uint16_t(red - green + kPyramidWhite) >> 1;
    third[i] = uint16_t(red + green + 2 * (kPyramidWhite - blue)) >> 2;
  }
}

// Weights 1, 2, 1 along both axes, `step` pixels apart.
inline void smooth(const Run& run, ptrdiff_t step, uint16_t* out) {
  const ptrdiff_t down = step * run.pitch, length = run.length;
  const auto across = [step](const uint16_t* at) LBPKIT_LAMBDA {
    return load(at - step) + (load(at) << 1) + load(at + step);
  };
  const uint16_t* const values = run.values;
  for (ptrdiff_t i = 0; i < length; i += kLanes<uint16_t>) {
    const uint16_t* at = values + i;
    store(out + i, (across(at - down) + (across(at) << 1) + across(at + down) + uint16_t(8)) >> 4);
  }
}

// One row at half the size. An even axis has weights 1, 1 and an odd one 1, 2, 1, to stay centred.
inline void halve_row(const Run& run, bool odd_rows, bool odd_columns, uint16_t* __restrict out) {
  const uint16_t* __restrict top = run.values;
  const ptrdiff_t pitch = run.pitch, shift = odd_rows ? pitch : 0, length = run.length;
  const auto column = [=](ptrdiff_t x) LBPKIT_LAMBDA {
    return uint16_t(top[x] + top[x + shift] + top[x + pitch] + top[x + pitch + shift]);
  };
  with_constant<0, 1>(odd_columns, [=](auto odd) {
    for (ptrdiff_t x = 0; x < length; ++x) {
      const uint16_t sum =
          column(2 * x) + column(2 * x + odd) + column(2 * x + 1) + column(2 * x + 1 + odd);
      out[x] = uint16_t(sum + 8) >> 4;
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
