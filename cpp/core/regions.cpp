#include "core/regions.hpp"

#include <cstring>
#include <stdexcept>
#include <string>
#include <unordered_set>

#include "core/parallel.hpp"

namespace lbpkit {
namespace {

// Labels below this are looked up in an array, and the rest in a hash table.
constexpr uint64_t kSmallLabels = 1 << 20;

template <class Label, class Visit>
void visit_as(const PixelRows& labels, Visit visit) {
  for (ptrdiff_t y = 0; y < labels.rows; ++y) {
    const uint8_t* row = labels.data + y * labels.row_stride;
    for (ptrdiff_t x = 0; x < labels.columns; ++x) {
      Label label;
      std::memcpy(&label, row + x * labels.column_stride, sizeof label);
      if constexpr (std::is_signed_v<Label>) {
        if (label < 0) {
          throw std::invalid_argument(
              "labels holds " + std::to_string(label) +
              ": use 0 for the background and positive numbers for objects");
        }
      }
      visit(uint64_t(label));
    }
  }
}

// Calls visit(label) for each pixel, row by row.
template <class Visit>
void visit_labels(const PixelRows& labels, Visit visit) {
  // clang-format off
  switch (labels.type) {
    case PixelType::u8: return visit_as<uint8_t>(labels, visit);
    case PixelType::u16: return visit_as<uint16_t>(labels, visit);
    case PixelType::u32: return visit_as<uint32_t>(labels, visit);
    case PixelType::u64: return visit_as<uint64_t>(labels, visit);
    case PixelType::i8: return visit_as<int8_t>(labels, visit);
    case PixelType::i16: return visit_as<int16_t>(labels, visit);
    case PixelType::i32: return visit_as<int32_t>(labels, visit);
    case PixelType::i64: return visit_as<int64_t>(labels, visit);
    default: throw std::invalid_argument("labels must be integers");
  }
  // clang-format on
}

}  // namespace

std::vector<uint64_t> labels_present(const Images& labels, size_t most) {
  std::vector<uint64_t> ids;
  std::vector<uint8_t> small_seen(1, true);
  std::unordered_set<uint64_t> large_seen;
  const auto meet = [&](uint64_t label) {
    if (label < kSmallLabels) {
      if (label >= small_seen.size()) small_seen.resize(2 * label);
      small_seen[label] = true;
    } else if (!large_seen.insert(label).second) {
      return;
    }
    if (ids.size() == most) {
      throw std::invalid_argument("labels holds more than " + std::to_string(most) +
                                  " objects: pass label_ids= to take them in parts");
    }
    ids.push_back(label);
  };
  const Rect bounds = labels.bounds();
  parallel_for(labels.count() * bounds.rows, 1, [&](size_t index) {
    const Rect row{ptrdiff_t(index) % bounds.rows, 0, 1, bounds.columns};
    visit_labels(labels.crop(index / bounds.rows, row), [&](uint64_t label) {
      if (label >= small_seen.size() || !small_seen[label]) meet(label);
    });
  });
  std::sort(ids.begin(), ids.end());
  return ids;
}

LabelRows::LabelRows(const std::vector<uint64_t>& ids) : count_(uint32_t(ids.size())) {
  small_.resize(1, count_);
  for (uint32_t row = 0; row < count_; ++row) {
    if (ids[row] >= kSmallLabels) {
      large_[ids[row]] = row;
    } else {
      if (ids[row] >= small_.size()) small_.resize(ids[row] + 1, count_);
      small_[ids[row]] = row;
    }
  }
}

Rect Regions::cell(size_t index, const Rect& image) const {
  const ptrdiff_t row = ptrdiff_t(index) / cells_across, column = ptrdiff_t(index) % cells_across;
  const ptrdiff_t top = row * image.rows / cells_down, left = column * image.columns / cells_across;
  return {top, left, (row + 1) * image.rows / cells_down - top,
          (column + 1) * image.columns / cells_across - left};
}

void Regions::find_rows(size_t image, const Rect& rect, uint32_t* out) const {
  if (labels) {
    uint32_t* next = out;
    visit_labels(labels->crop(image, rect),
                 [&](uint64_t label) { *next++ = (*label_rows)[label]; });
  } else {
    std::fill_n(out, rect.area(), 0);
  }
  if (!mask) return;
  const PixelRows keep = mask->crop(image, rect);
  const uint32_t dropped = uint32_t(rows());
  for (ptrdiff_t y = 0; y < rect.rows; ++y, out += rect.columns) {
    const uint8_t* row = keep.data + y * keep.row_stride;
    for (ptrdiff_t x = 0; x < keep.columns; ++x) {
      const uint32_t found = out[x];
      out[x] = row[x * keep.column_stride] ? found : dropped;
    }
  }
}

}  // namespace lbpkit
