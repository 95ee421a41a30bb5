// The driver for shrinking by area.
#pragma once

#include "core/images.hpp"

namespace lbpkit {

struct ShrinkTarget {
  uint8_t* planes;  // contiguous, one for each channel
  ptrdiff_t rows, columns;
  size_t level_bytes;
  int white, new_white;  // levels are scaled by their ratio
};

void write_shrunk(const Images& image, const Levels& levels, const ShrinkTarget& target,
                  int threads);

}  // namespace lbpkit
