// What the kernels of the pyramid are handed. Its planes hold 12-bit values.
#pragma once

#include "kernels/arguments.hpp"

namespace lbpkit {

constexpr int kPyramidWhite = 255 * 16;
constexpr int kMaxEdges = 31;

// Values with rows `pitch` apart, taken as one long row. A vector beyond either end may be touched.
struct Run {
  const uint16_t* values;
  ptrdiff_t pitch, length;
};

// Four samples are pixels on the axes, and four are mixed from the 2x2 pixels on each diagonal.
struct Ring {
  int radius, diagonal;
  uint16_t nearest, mixed, farthest;  // nearest + 2 * mixed + farthest is 16
};

// What a ring says of each pixel. A null map is not wanted.
struct RingMaps {
  uint16_t *contrast, *signs, *above, *below, *shape, *oriented_shape;
};

enum class DigitKind { code, u2, riu2, edges, ratio };

// Appends one digit to each pixel's index.
struct DigitOptions {
  DigitKind kind;
  uint16_t radix;
  uint16_t edges[kMaxEdges];  // for a ratio, in 2^-15 of the other map
};

}  // namespace lbpkit
