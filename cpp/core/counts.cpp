#include "core/counts.hpp"

#include "simd/table.hpp"

namespace lbpkit {
namespace {

constexpr size_t kMaxCountersInCache = 8192;
constexpr size_t kPixelsPerCounter = 4;  // or clearing and adding up would cost more than is saved

int copies_for(const Operator& op, size_t rows, size_t pixels) {
  const size_t most =
      std::min(kMaxCountersInCache, pixels / kPixelsPerCounter / (rows + !rows)) / op.bins;
  return most >= kMaxCopies ? kMaxCopies : most >= 4 ? 4 : 1;
}

}  // namespace

Counts::Counts(const Task& task, const Regions& regions, size_t image, const Tiling& tiling,
               size_t first, size_t last)
    : op_(task.op),
      rows_(regions.rows()),
      copies_(copies_for(op_, rows_, (last - first) * tiling.rows() * tiling.columns())),
      plane_items_(op_.bins * copies_),
      row_items_(op_.planes.size() * plane_items_),
      // One more row takes the pixels that are not counted.
      memory_((rows_ + !regions.counts_every_pixel()) * row_items_ * sizeof(uint32_t),
              Content::zeros) {
  if (first == last) return;
  TileCoder coder(task, tiling);
  std::optional<Workspace<Regions>> rows;
  if (!regions.counts_every_pixel()) {
    rows.emplace(tiling.rows() * tiling.columns() * sizeof(uint32_t));
  }
  for (size_t index = first; index < last; ++index) {
    const Rect rect = tiling[index];
    coder.move_to(image, rect);
    if (rows) {
      uint32_t* found = rows->data<uint32_t>();
      regions.find_rows(image, rect, found);
      op_.code_bytes == 2 ? count_by_row<uint16_t>(coder, rect, found)
                          : count_by_row<uint32_t>(coder, rect, found);
    } else {
      op_.code_bytes == 2 ? count_all<uint16_t>(coder, rect) : count_all<uint32_t>(coder, rect);
    }
  }
}

// The kernel counts as it goes, gutters and all; the gutters are then taken back.
template <class Code>
void Counts::count_all(TileCoder& coder, const Rect& rect) {
  const ptrdiff_t pitch = coder.pitch();
  for (size_t plane = 0; plane < op_.planes.size(); ++plane) {
    uint32_t* counts = table() + plane * plane_items_;
    const auto* codes = reinterpret_cast<const Code*>(coder.code(plane, counts, copies_));
    for (ptrdiff_t y = 0; y + 1 < rect.rows; ++y, codes += pitch) {
      for (ptrdiff_t x = rect.columns; x < pitch; ++x) --counts[codes[x]];
    }
  }
}

template <class Code>
void Counts::count_by_row(TileCoder& coder, const Rect& rect, uint32_t* rows) {
  // Each pixel's row becomes the start of its table, so that counting needs no branch.
  const uint32_t dropped = uint32_t(rows_), row_items = uint32_t(row_items_);
  uint32_t any_counted = 0;
  for (uint32_t i = 0, end = uint32_t(rect.area()); i < end; ++i) {
    any_counted |= rows[i] ^ dropped;
    rows[i] *= row_items;
  }
  if (!any_counted) return coder.load(kGrey);

  for (size_t plane = 0; plane < op_.planes.size(); ++plane) {
    uint32_t* counts = table() + plane * plane_items_;
    const auto* codes = reinterpret_cast<const Code*>(coder.code(plane, nullptr, copies_));
    const uint32_t* starts = rows;
    for (ptrdiff_t y = 0; y < rect.rows; ++y, codes += coder.pitch(), starts += rect.columns) {
      for (ptrdiff_t x = 0; x < rect.columns; ++x) ++counts[size_t(starts[x]) + codes[x]];
    }
  }
}

void Counts::add_to(size_t row, bool first, double* totals) const {
  kernels().add_counts(table() + row * row_items_, row_items_ / copies_, copies_, first, totals);
}

}  // namespace lbpkit
