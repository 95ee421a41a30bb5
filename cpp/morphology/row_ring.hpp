// The few rows of a plane that are in use at one time.
#pragma once

#include "kernels/morphology_arguments.hpp"

namespace lbpkit {

struct RowRing {
  uint8_t** table;  // every row, twice over, so that a run of rows never wraps
  ptrdiff_t size;
  uint8_t* storage;  // has one more row, which stands for all those outside the image
  ptrdiff_t pitch;
  ptrdiff_t first_row, end_row;            // what is needed
  ptrdiff_t begin, end;                    // bytes from the piece's first column
  ptrdiff_t computed_begin, computed_end;  // those in vectors that are not constant
  ptrdiff_t base_row, base;                // table[base] is row base_row, which is the oldest

  ptrdiff_t slot(ptrdiff_t row) const {
    const ptrdiff_t index = base + row - base_row;
    return index >= size ? index - size : index;
  }
  uint8_t* const* from(ptrdiff_t row) const { return table + slot(row); }
  uint8_t* stored(ptrdiff_t index) const { return storage + index * pitch; }
  void point(ptrdiff_t index, uint8_t* row) const { table[index] = table[index + size] = row; }
  uint8_t* outside() const { return stored(size); }

  void advance(ptrdiff_t rows) {
    base_row += rows;
    base += base + rows >= size ? rows - size : rows;
  }

  Span computed(ptrdiff_t first, ptrdiff_t last) const {
    return {from(first), last - first, computed_begin, computed_end};
  }
};

}  // namespace lbpkit
