// Counts the codes of some tiles, region by region.
#pragma once

#include "core/regions.hpp"
#include "core/tiles.hpp"

namespace lbpkit {

// Tables hold 32-bit counts, so one Counts takes at most this many pixels.
constexpr ptrdiff_t kMaxCountedPixels = ptrdiff_t(1) << 30;

class Counts {
 public:
  // Counts tiles `first` to `last`, exclusive, of one image.
  Counts(const Task& task, const Regions& regions, size_t image, const Tiling& tiling, size_t first,
         size_t last);

  // Adds one row's counts to `totals`, which has room for every plane; `first` overwrites it.
  void add_to(size_t row, bool first, double* totals) const;

 private:
  uint32_t* table() const { return memory_.data<uint32_t>(); }

  template <class Code>
  void count_all(TileCoder& coder, const Rect& rect);
  template <class Code>
  void count_by_row(TileCoder& coder, const Rect& rect, uint32_t* rows);

  const Operator& op_;
  size_t rows_;
  int copies_;
  size_t plane_items_, row_items_;
  Workspace<Counts> memory_;
};

}  // namespace lbpkit
