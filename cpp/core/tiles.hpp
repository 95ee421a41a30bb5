// Cuts an image into tiles that fit in cache, and codes them one at a time.
#pragma once

#include "core/levels.hpp"
#include "core/operator.hpp"
#include "core/workspace.hpp"

namespace lbpkit {

// An operator applied to a batch of images.
struct Task {
  const Operator& op;
  const Images& images;
  const Levels& levels;
};

// Equal tiles that cover a rectangle, numbered row by row.
class Tiling {
 public:
  Tiling(const Task& task, const Rect& area);

  size_t count() const { return size_t(across_ * down_); }
  Rect operator[](size_t index) const;

  ptrdiff_t rows() const { return rows_; }
  ptrdiff_t columns() const { return columns_; }

 private:
  Rect area_;
  ptrdiff_t rows_ = 0, columns_ = 0, down_ = 0, across_ = 0;
};

// One thread's buffers for the tiles of a Tiling.
class TileCoder {
 public:
  TileCoder(const Task& task, const Tiling& tiling);

  void move_to(size_t image, const Rect& rect);

  // Returns the tile's codes, with rows pitch() apart. Codes explains the other arguments.
  const uint8_t* code(size_t plane, uint32_t* table = nullptr, int copies = 1);

  // Converts the tile's pixels if code() has not, so that a bad value never goes unseen.
  void load(int channel);

  ptrdiff_t pitch() const { return rect_.columns + 2 * task_.op.margin; }

 private:
  static constexpr int kNothing = -2;

  uint8_t* level_at(ptrdiff_t y, ptrdiff_t x) const;
  void zero_border(const Rect& window, const Rect& inside);
  void fill_border(const Rect& window, const Rect& inside);

  const Task& task_;
  ptrdiff_t origin_, items_;  // of each plane
  Workspace<TileCoder> memory_;
  uint8_t *levels_, *codes_, *scratch_;
  size_t image_ = 0;
  Rect rect_{};
  int loaded_ = kNothing;
};

}  // namespace lbpkit
