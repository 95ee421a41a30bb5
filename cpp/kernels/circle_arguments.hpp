// What the kernels of the circle are handed.
#pragma once

#include "kernels/arguments.hpp"

namespace lbpkit {

constexpr int kMaxPoints = 32;
constexpr int kWeightBits = 14;

struct CirclePoint {
  double row, column;  // from the centre
  int top, left;       // their floors
  int weights[2][2];   // of the 2x2 pixels from there; they add up to 2^kWeightBits
};

struct Circle {
  int count;
  CirclePoint points[kMaxPoints];
};

enum class Mapping { raw, ri, u2, riut };

struct PatternOptions {
  Mapping mapping;
  int uniformity;          // for riut
  const uint16_t* lookup;  // if set, this gives the bin of each raw code, in place of the mapping
  size_t word_bytes;       // of a raw code and of a counted one: 2 or 4
  size_t map_bytes;        // 0 for counting; 1, 2 or 4 for integers; 8 for float64
  int variance_bins;       // if above 0, the code is joined with the pixel's variance bin
};

// The variance kernel works with count^2 * 2^(2 * kWeightBits) times the variance of the levels.
struct VarianceOptions {
  double scale;         // from that to a map's value
  const double* edges;  // of the bins, in the same measure, ascending
  int edge_count;       // 0 for a map
};

}  // namespace lbpkit
