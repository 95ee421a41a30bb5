// Breaks a footprint into a few cheap steps. Plane 0 is the image, and step i makes plane i + 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace lbpkit {

struct Footprint {
  int rows, columns;
  int origin_row, origin_column;
  const uint8_t* members;  // row by row
  int most_spread;         // that the kernel has for the image's pixels
  const double* heights;   // null if flat
};

// A plane, read at an offset.
struct Term {
  int plane, dy, dx;
  double height = 0;
};

// Van Herk's method cuts a column into blocks of `block` rows. Any window of that length is then
// the tail of one block with the head of the next.
enum class StepKind { terms, block_heads, block_tails };

// The extreme of its terms.
struct Step {
  std::vector<Term> terms;
  StepKind kind = StepKind::terms;
  int block = 0;
  bool with_heights = false;
  bool is_column = false;  // the terms are consecutive rows, from the top
  int spread = 0;          // the result then takes in this many columns to either side
};

// The rows `top` to `bottom` of plane 0.
Step column_step(int top, int bottom);

// Roughly, in aligned vector loads for each vector of output.
size_t loads_of(const std::vector<Step>& steps);

// For an erosion. A dilation is the same plan, mirrored.
struct Plan {
  std::vector<Step> steps;
  bool with_heights = false;
  int top, bottom, left, right;  // the footprint's extreme offsets
};

// The footprint must have a member.
Plan plan_footprint(const Footprint& footprint);

}  // namespace lbpkit
