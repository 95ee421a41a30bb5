// What kernels are handed. Plain data only, since every instruction set includes this file.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lbpkit {

using std::ptrdiff_t;
using std::size_t;

enum class PixelType { boolean, u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64 };

// How pixel values become levels.
struct Levels {
  size_t bytes;  // of one level: 1 or 2; or 8 for the values themselves, as float64
  bool scaled;   // low..high is stretched over 0..65535; otherwise `offset` is subtracted
  double low, high;
  uint64_t offset;  // modulo 2^64
  uint64_t top;     // the largest level allowed when not scaled
};

// A rectangle of the caller's array. Strides are in bytes.
struct PixelRows {
  const uint8_t* data;
  PixelType type;
  bool byte_swapped;
  bool colour;  // `data` is red, and green and blue follow at `channel_stride`
  ptrdiff_t rows, columns;
  ptrdiff_t row_stride, column_stride, channel_stride;
};

// Where the levels of a PixelRows go.
struct LevelRows {
  uint8_t* data;
  ptrdiff_t row_stride;
};

// A rectangle whose rows are contiguous.
struct Block {
  uint8_t* data;
  ptrdiff_t rows, columns, row_stride;
};

// A kernel may overrun either end of a tile's planes by one row and this many items.
constexpr ptrdiff_t kTileSlack = 512;

// A piece of an image and its margin, as one run of levels with rows `pitch` apart. Kernels treat
// the run as a single long row, so that narrow images still fill the vectors; the codes that land
// in the gutter between rows are dropped afterwards.
struct Tile {
  const void* levels;  // at the first centre
  size_t level_bytes;
  ptrdiff_t pitch;
  ptrdiff_t length;  // from the first centre to the last
  uint8_t* scratch;  // planes shaped like that of the levels, for the kernel's own use
  ptrdiff_t plane_items, plane_origin;
  ptrdiff_t top, left;  // of the first centre, in the image
};

// Runs of one code would wait on one counter, so neighbours take turns among several.
constexpr int kMaxCopies = 8;

// Where a kernel leaves one code for each position in a tile.
struct Codes {
  void* values;
  uint32_t* table;  // if set, every code is also counted here
  int copies;       // 1, 4 or 8: a code is given as code * copies + the lane's turn
};

enum class SquareCode { ring, joint, cross, corner };

struct SquareOptions {
  SquareCode code;
  int scale;
  int threshold;  // in levels; 0 for binary digits
  int offset;     // added to ring and joint codes
};

struct ShrinkOptions {
  ptrdiff_t columns, new_columns;
  size_t new_level_bytes;
  double gain, divisor;  // whole numbers
};

struct MeanOptions {
  int scale, block;   // blocks are numbered row by row
  double zero, unit;  // a level stands for zero + level * unit
};

}  // namespace lbpkit
