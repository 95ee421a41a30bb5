#include "core/tiles.hpp"

#include <cstring>

#include "core/parallel.hpp"

namespace lbpkit {
namespace {

constexpr ptrdiff_t kTilePixels = 49152;  // with its planes, a tile fits a 512 KiB cache
constexpr ptrdiff_t kTileColumns = 1024;
constexpr ptrdiff_t kColumnMajorTileColumns = 128;

// The size of the fewest equal pieces, each at most `most`, that cover `length`.
ptrdiff_t piece_size(ptrdiff_t length, ptrdiff_t most) {
  return length <= most ? length : ceil_divide(length, ceil_divide(length, most));
}

// Levels are followed by the kernel's scratch, where a column-major tile also waits to be turned.
size_t scratch_bytes(const Task& task) {
  return std::max(task.op.scratch_bytes, task.levels.bytes);
}

}  // namespace

Tiling::Tiling(const Task& task, const Rect& area) : area_(area) {
  if (area.area() == 0) return;
  const ptrdiff_t least = 6 * task.op.margin;  // or the margins would be most of the work
  const ptrdiff_t widest = task.images.column_major() ? kColumnMajorTileColumns : kTileColumns;
  columns_ = piece_size(area.columns, std::max(widest, least));
  rows_ = piece_size(
      area.rows,
      std::max(kTilePixels / (task.op.reads_values ? 4 : 1) / (columns_ + 2 * task.op.margin) + 1,
               least));
  across_ = ceil_divide(area.columns, columns_);
  down_ = ceil_divide(area.rows, rows_);
}

Rect Tiling::operator[](size_t index) const {
  const ptrdiff_t row = ptrdiff_t(index) / across_, column = ptrdiff_t(index) % across_;
  return Rect{area_.top + row * rows_, area_.left + column * columns_, rows_, columns_}.within(
      area_);
}

TileCoder::TileCoder(const Task& task, const Tiling& tiling)
    : task_(task),
      origin_(round_up<ptrdiff_t>(
          (task.op.margin + 1) * (tiling.columns() + 2 * task.op.margin + 1) + kTileSlack,
          kAlignment)),
      items_(
          2 * origin_ +
          round_up<ptrdiff_t>(tiling.rows() * (tiling.columns() + 2 * task.op.margin), kAlignment)),
      memory_(items_ * (task.levels.bytes + scratch_bytes(task) + task.op.code_bytes)),
      levels_(memory_.data() + origin_ * task.levels.bytes),
      codes_(memory_.data() + items_ * (task.levels.bytes + scratch_bytes(task))),
      scratch_(memory_.data() + items_ * task.levels.bytes) {}

void TileCoder::move_to(size_t image, const Rect& rect) {
  checkpoint();
  image_ = image;
  rect_ = rect;
  loaded_ = kNothing;
}

const uint8_t* TileCoder::code(size_t plane, uint32_t* table, int copies) {
  const Plane& chosen = task_.op.planes[plane];
  load(chosen.channel);
  const ptrdiff_t length = (rect_.rows - 1) * pitch() + rect_.columns;
  const Tile tile{levels_, task_.levels.bytes, pitch(),   length, scratch_, items_,
                  origin_, rect_.top,          rect_.left};
  if (chosen.view) return static_cast<const uint8_t*>(chosen.view(tile));
  chosen.kernel(tile, {codes_, table, copies});
  return codes_;
}

void TileCoder::load(int channel) {
  if (!task_.images.first.colour) channel = kGrey;
  if (channel == loaded_) return;
  const Rect window = rect_.grown(task_.op.margin);
  const Rect inside = window.within(task_.images.bounds());
  const ptrdiff_t bytes = task_.levels.bytes;
  load_levels(task_.images, image_, inside, channel, task_.levels,
              {level_at(inside.top, inside.left), pitch() * bytes}, scratch_);
  if (inside.area() != window.area())
    task_.op.reads_values ? zero_border(window, inside) : fill_border(window, inside);
  loaded_ = channel;
}

uint8_t* TileCoder::level_at(ptrdiff_t y, ptrdiff_t x) const {
  return levels_ + ((y - rect_.top) * pitch() + x - rect_.left) * ptrdiff_t(task_.levels.bytes);
}

void TileCoder::zero_border(const Rect& window, const Rect& inside) {
  for (ptrdiff_t y = window.top; y < window.bottom(); ++y) {
    const bool has_pixels = y >= inside.top && y < inside.bottom();
    std::fill(level_at(y, window.left), level_at(y, has_pixels ? inside.left : inside.right()), 0);
    std::fill(level_at(y, inside.right()), level_at(y, window.right()), 0);
  }
}

// Repeats the edge pixels outwards.
void TileCoder::fill_border(const Rect& window, const Rect& inside) {
  const auto repeat_columns = [&](auto* level) {
    const ptrdiff_t before = inside.left - window.left, after = window.right() - inside.right();
    for (ptrdiff_t y = 0; y < inside.rows; ++y, level += pitch()) {
      for (ptrdiff_t x = 0; x < before; ++x) level[-1 - x] = level[0];
      for (ptrdiff_t x = 0; x < after; ++x) level[inside.columns + x] = level[inside.columns - 1];
    }
  };
  uint8_t* corner = level_at(inside.top, inside.left);
  task_.levels.bytes == 1 ? repeat_columns(corner)
                          : repeat_columns(reinterpret_cast<uint16_t*>(corner));
  for (ptrdiff_t y = window.top; y < window.bottom(); ++y) {
    const ptrdiff_t nearest = std::clamp(y, inside.top, inside.bottom() - 1);
    if (nearest == y) continue;
    std::memcpy(level_at(y, window.left), level_at(nearest, window.left),
                window.columns * task_.levels.bytes);
  }
}

}  // namespace lbpkit
