// What the morphology kernels are handed. Rows are reached through tables of pointers, so that a
// ring of rows looks like a plain block. Offsets are in bytes.
#pragma once

#include "kernels/arguments.hpp"

namespace lbpkit {

// Rows of the caller's array, each of columns * channels values.
struct ValueRows {
  PixelRows pixels;
  ptrdiff_t channels;
};

// The bytes from `begin` to `end` of some rows.
struct Span {
  uint8_t* const* rows;
  ptrdiff_t row_count, begin, end;
};

struct Operand {
  uint8_t* const* rows;
  ptrdiff_t offset;
  double height;  // added to its values
};

constexpr int kMaxSpread = 2;
constexpr int kRowsAtOnce = 4;  // a column at least this long is shared among so many rows

// The last step, given the original image.
enum class Finish { none, bound, difference };

// Each value becomes the largest or smallest among the operands. A span must be at least one vector
// long; its last vector overlaps the one before.
struct Extremes {
  bool largest;
  const Operand* operands;
  size_t count;
  const uint8_t** pointers;  // scratch, one for each operand
  bool is_column;            // the operands are consecutive rows of the first one
  int spread;  // for a column, or fewer operands than kRowsAtOnce: take in this many values to
               // either side too
  bool with_heights;
  double unreached, empty;  // with heights, a value past `unreached` had no operand: give `empty`
  Finish finish;
  uint8_t* const* originals;
  bool upwards = false;  // with few operands: the last row first
};

}  // namespace lbpkit
