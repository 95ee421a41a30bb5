// What the morphology kernels are handed. Rows are reached through tables of pointers, so that a
// ring of rows looks like a plain block. Offsets are in bytes.
#pragma once

#include "kernels/arguments.hpp"

namespace lbpkit {

// Rows of the caller's array, each of columns * channels values.
struct ValueRows {
  PixelRows pixels;
  ptrdiff_t channels;
  ptrdiff_t plain_bytes;  // of a row, if it is values of the work type one after another; or 0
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
constexpr int kMaxSpreadTerms = kRowsAtOnce - 1;
constexpr int kLeastBareVectors = 3;

// A neighbour is shifted in from the next vector, so it must be less than the shortest vector away.
constexpr int most_spread(ptrdiff_t channels, ptrdiff_t value_bytes) {
  return channels == 1 ? kMaxSpread : channels == 3 && value_bytes <= 4 ? 1 : 0;
}

// The last step, given the original image.
enum class Finish { none, bound, difference };

// Each value becomes the largest or smallest among the operands. A span is empty or at least one
// vector long; its last vector overlaps the one before.
struct Extremes {
  bool largest;
  const Operand* operands;
  size_t count;
  const uint8_t** pointers;  // scratch, one for each operand
  bool is_column;            // the operands are consecutive rows of the first one
  // Takes in this many pixels to either side too. More than kMaxSpreadTerms operands can spread
  // only as a column of one channel.
  int spread, channels;
  bool with_heights;
  double unreached, empty;  // with heights, a value past `unreached` had no operand: give `empty`
  Finish finish;
  uint8_t* const* originals;
  bool upwards = false;  // with few operands: the last row first
  // If set, up to kMaxSpreadTerms operands are the caller's own rows: they start at 0, have at
  // least kLeastBareVectors, and end with the span. Receives whether `originals` hold NaN.
  bool* found_nan = nullptr;
};

}  // namespace lbpkit
